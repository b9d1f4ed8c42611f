//! Rows from a declaration with no payment machine and no reminder, and a week to pay.

use std::time::Duration;

use anyhow::Result;
use orders::order::OrderEvent::{Charge, Decline, Ship};
use orders::order::OrderState::{Expired, Shipped, Unpaid};
use rusqlite::Connection;
use serde::Serialize;

use crate::support::{DAY, Shop};

fsm_core::state_machine! {
    #[derive(Serialize)]
    machine Order {
        events { Pay(reference: String), Send(parcel: String) }

        customer: String,

        state AwaitingPayment {
            on Pay(reference) => Paid { reference },
            after 7d => Expired,
        }
        state Paid {
            reference: String,
            on Send(parcel) => Sent { reference, parcel },
        }
        final state Sent {
            reference: String,
            parcel: String,
        }
        final state Expired
    }
}

/// A database as the earlier program left it, at time zero.
fn shop_with(order: impl Into<Order>) -> Result<Shop> {
    let (shop, order) = (Shop::empty(), order.into());
    let due_at = order.next_deadline().map(|left| left.as_millis() as i64);
    let db = Connection::open(shop.path())?;
    db.execute_batch(
        "PRAGMA user_version = 1;
         CREATE TABLE orders (id INTEGER PRIMARY KEY, machine TEXT, saved_at INTEGER, due_at INTEGER)",
    )?;
    db.execute(
        "INSERT INTO orders VALUES (1, ?1, 0, ?2)",
        (serde_json::to_string(&order)?, due_at),
    )?;
    Ok(shop)
}

#[test]
fn an_unpaid_order_keeps_its_deadline_and_gains_the_reminder() -> Result<()> {
    let mut order = Order::new("ada".into());
    order.update(Duration::from_secs(2 * 86_400));
    let mut shop = shop_with(order)?;

    assert_eq!(shop.due(DAY), [1]);
    shop.at(DAY, Charge)?;
    assert_eq!(shop.mail.sent, ["ada: Order 1 is waiting for payment."]);
    assert_eq!(shop.at(DAY, Decline)?, Unpaid);
    assert_eq!(shop.at(5 * DAY - 1, None)?, Unpaid);
    assert_eq!(shop.at(5 * DAY, None)?, Expired);
    Ok(())
}

#[test]
fn a_paid_order_ships() -> Result<()> {
    let mut shop = shop_with(Order::start("ada".into()).pay("R-17".into()))?;
    assert_eq!(shop.at(DAY, Ship("P-4".into()))?, Shipped);
    Ok(())
}

#[test]
fn a_sent_order_is_shipped_and_has_its_data() -> Result<()> {
    let mut shop = shop_with(Order::start("ada".into()).pay("R-17".into()).send("P-4".into()))?;
    let order = shop.store().advance(1, None, DAY, &mut shop.mail)?;
    assert_eq!(order.state(), Shipped);
    assert_eq!([order.reference().unwrap(), order.parcel().unwrap()], ["R-17", "P-4"]);
    Ok(())
}
