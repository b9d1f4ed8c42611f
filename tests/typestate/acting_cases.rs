//! The cases of a `match` target that act and raise.

use fsm_core::{Failed, state_machine};

state_machine! {
    machine Till(log: &mut Vec<String>) {
        type Error = u32;
        events { Pay(cents: u32), Refund(cents: u32), Thank, Next }

        state Waiting {
            exit { log.push("exit".into()) }
            on Pay(cents) do { log.push("arm".into()) } => match cents.checked_sub(100) {
                Some(0) raise Thank => Paid,
                Some(extra) if extra < 50 do { log.push(format!("{extra} over")) } raise Thank => match extra {
                    1 do { if extra == 1 { return } log.push("unseen".into()) } raise Thank => Paid,
                    _ raise Refund(extra) => Paid,
                },
                Some(extra) do { Err(extra)? } raise Thank => Paid,
                None do { log.push("too little".into()) } => stay,
            }
        }
        state Paid {
            on Thank do { log.push("thanks".into()) }
            on Refund(cents) do { log.push(format!("{cents} back")) }
            on Next => Waiting,
        }
    }
}

fn paying(cents: u32) -> String {
    let log = &mut Vec::new();
    Till::new(log).handle(TillEvent::Pay(cents), log).unwrap();
    log.join(", ")
}

#[test]
fn only_the_chosen_cases_act_from_the_outside_in_and_before_the_exits() {
    assert_eq!(paying(5), "arm, too little");
    assert_eq!(paying(100), "arm, exit, thanks");
    assert_eq!(paying(120), "arm, 20 over, exit, thanks, 20 back");
}

#[test]
fn a_return_ends_only_the_block_of_its_case() {
    assert_eq!(paying(101), "arm, 1 over, exit, thanks, thanks");
}

#[test]
fn an_error_in_a_case_leaves_nothing() {
    let log = &mut Vec::new();
    let failure = Till::new(log).handle(TillEvent::Pay(900), log);
    assert!(matches!(failure, Err(Failed::Error { state: TillState::Waiting, error: 800 })));
    assert_eq!(*log, ["arm"]);
}

state_machine! {
    // Only the case that leaves raises, so there is no cycle.
    machine Retry {
        events { Try(is_last: bool) }
        state Trying { on Try(is_last) => match is_last { false => stay, true raise Try(true) => Over } }
        state Over { on Try => Reported }
        final state Reported
    }
}

#[test]
fn the_checks_know_which_case_raises() {
    assert_eq!(Retry::start().r#try(false).state(), RetryState::Trying);
    assert_eq!(Retry::start().r#try(true).state(), RetryState::Reported);
}
