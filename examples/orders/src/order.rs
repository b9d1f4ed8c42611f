//! The life of an order. Its aliases, and the payment's, open the rows of `tests/shop/earlier.rs`.

use std::io;

use serde::{Deserialize, Serialize};

use crate::payment::Payment;

pub trait Mailer {
    fn send(&mut self, to: &str, text: &str) -> io::Result<()>;
}

fsm_core::state_machine! {
    #[derive(Debug, Serialize, Deserialize)]
    pub machine Order(id: i64, mailer: &mut impl Mailer) {
        type Error = io::Error;
        #[derive(Debug)]
        events { Cancel, Ship(parcel: String) }

        trace(step) { tracing::info!(order = id, "{step}") }

        customer: String,

        state Open {
            use Payment(3),
            done Captured { reference } => Paid { reference },
            done Rejected => Cancelled,
            on Cancel => Cancelled,

            after 1d do { mailer.send(customer, &format!("Order {id} is waiting for payment."))? }
            #[serde(alias = "AwaitingPayment: after 7d => Expired")]
            after 3d do { mailer.send(customer, &format!("Order {id} has expired."))? } => Expired,
        }
        state Paid {
            #[fsm(get)]
            reference: String,
            on Ship(parcel) do {
                mailer.send(customer, &format!("Order {id} is on its way, as {parcel}."))?
            } => Shipped { reference, parcel },
        }
        #[serde(alias = "Sent")]
        final state Shipped {
            #[fsm(get)]
            reference: String,
            #[fsm(get)]
            parcel: String,
        }
        final state Cancelled,
        final state Expired
    }
}
