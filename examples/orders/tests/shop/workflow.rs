use std::thread;

use anyhow::Result;
use orders::order::OrderEvent::{Approve, Cancel, Charge, Decline, Ship};
use orders::order::OrderState::{Authorizing, Cancelled, Expired, Paid, Shipped, Unpaid};

use crate::support::{DAY, MINUTE, Outbox, Shop};

const REMINDER: &str = "ada: Order 1 is waiting for payment.";
const EXPIRY: &str = "ada: Order 1 has expired.";

#[test]
fn an_order_is_paid_and_shipped() -> Result<()> {
    let mut shop = Shop::with_order();
    assert_eq!(shop.at(MINUTE, Charge)?, Authorizing);
    assert_eq!(shop.at(2 * MINUTE, Approve("R-17".into()))?, Paid);
    assert!(shop.due(100 * DAY).is_empty());
    assert_eq!(shop.at(5 * DAY, Ship("P-4".into()))?, Shipped);

    let order = shop.store().advance(1, None, 6 * DAY, &mut shop.mail)?;
    assert_eq!(order.reference().unwrap(), "R-17");
    assert_eq!(shop.mail.sent, ["ada: Order 1 is on its way, as P-4."]);
    Ok(())
}

#[test]
fn three_declines_cancel_it() -> Result<()> {
    let mut shop = Shop::with_order();
    for state in [Unpaid, Unpaid, Cancelled] {
        shop.at(0, Charge)?;
        assert_eq!(shop.at(0, Decline)?, state);
    }
    Ok(())
}

#[test]
fn the_wait_for_the_bank_ends_but_a_late_approval_counts() -> Result<()> {
    let mut shop = Shop::with_order();
    shop.at(0, Charge)?;
    assert_eq!(shop.at(15 * MINUTE - 1, None)?, Authorizing);
    assert_eq!(shop.at(15 * MINUTE, None)?, Unpaid);
    assert_eq!(shop.at(20 * MINUTE, Approve("R-17".into()))?, Paid);
    Ok(())
}

#[test]
fn it_expires_while_no_process_runs_and_before_the_next_event() -> Result<()> {
    let mut shop = Shop::with_order();
    let refusal = shop.at(30 * DAY, Charge).unwrap_err().to_string();
    assert!(refusal.contains("Expired") && refusal.contains("Charge"), "{refusal}");
    assert_eq!(shop.at(30 * DAY, None)?, Expired);
    assert_eq!(shop.mail.sent, [REMINDER, EXPIRY]);
    Ok(())
}

#[test]
fn a_row_is_due_when_its_next_timer_is() -> Result<()> {
    let mut shop = Shop::with_order();
    for deadline in [DAY, 3 * DAY] {
        assert_eq!((shop.due(deadline - 1), shop.due(deadline)), (vec![], vec![1]));
        shop.at(deadline + MINUTE, None)?;
    }
    assert!(shop.due(100 * DAY).is_empty());
    Ok(())
}

#[test]
fn a_failing_mailer_loses_no_mail_and_no_time() -> Result<()> {
    let mut shop = Shop::with_order();
    shop.mail.limit = Some(0);
    for now in [2 * DAY, 3 * DAY - 2] {
        assert!(shop.at(now, None).is_err());
        assert_eq!(shop.due(now), [1]);
    }

    shop.mail.limit = None;
    assert_eq!(shop.at(3 * DAY - 1, None)?, Unpaid);
    assert_eq!(shop.at(3 * DAY, None)?, Expired);
    assert_eq!(shop.mail.sent, [REMINDER, EXPIRY]);
    Ok(())
}

#[test]
fn a_failing_mailer_repeats_no_mail_and_lets_no_event_overtake_the_expiry() -> Result<()> {
    let mut shop = Shop::with_order();
    shop.mail.limit = Some(1);
    assert!(shop.at(4 * DAY, Approve("R-17".into())).is_err());

    shop.mail.limit = None;
    assert_eq!(shop.at(4 * DAY, None)?, Expired);
    assert_eq!(shop.mail.sent, [REMINDER, EXPIRY]);
    Ok(())
}

#[test]
fn an_event_whose_mail_failed_can_be_given_again() -> Result<()> {
    let mut shop = Shop::with_order();
    shop.at(0, Approve("R-17".into()))?;
    shop.mail.limit = Some(0);
    assert!(shop.at(0, Ship("P-4".into())).is_err());

    shop.mail.limit = None;
    assert_eq!(shop.at(0, Ship("P-4".into()))?, Shipped);
    Ok(())
}

#[test]
fn a_clock_that_is_set_back_counts_no_time_twice() -> Result<()> {
    let mut shop = Shop::with_order();
    for now in [2 * DAY, 0, 3 * DAY - 1] {
        assert_eq!(shop.at(now, None)?, Unpaid);
    }
    assert_eq!(shop.at(3 * DAY, None)?, Expired);
    Ok(())
}

#[test]
fn of_commands_that_race_only_one_sees_the_open_order() {
    let shop = Shop::with_order();
    let cancel = || shop.store().advance(1, Some(Cancel), 0, &mut Outbox::default());
    let outcomes = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(cancel)).map(|racer| racer.join().unwrap())
    });
    let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert_eq!(errors.len(), 3);
    assert!(errors.iter().all(|error| error.to_string().contains("Cancelled")), "{errors:?}");
}
