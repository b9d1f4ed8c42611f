//! A bare `return` ends its block, and the step goes on.

use fsm_core::state_machine;
use std::time::Duration;

type Span = Duration;

state_machine! {
    machine Early(log: &mut Vec<&'static str>) {
        events { Go(skip: bool), Ping, Pong }

        on Ping do { log.push("ping") }
        on Pong do { log.push("pong") }

        state Waiting {
            on Go(skip) if log.is_empty() do {
                let note = |log: &mut Vec<_>, text| {
                    if skip {
                        return;
                    }
                    log.push(text);
                };
                note(log, "closure");
                log.push("block");
                match skip || log.len() > 9 {
                    true => return,
                    false => log.push("rest"),
                }
            } raise Ping => Going { left: Duration::from_secs(1) },
        }
        state Going {
            left: Span,
            enter { if !log.is_empty() { return } log.push("unreached") } raise Pong,
            after left => Waiting,
        }
    }
}

#[test]
fn raises_and_the_target_follow_a_return() {
    for (skip, expected) in [
        (true, &["block", "ping", "pong"][..]),
        (false, &["closure", "block", "rest", "ping", "pong"]),
    ] {
        let log = &mut Vec::new();
        let mut machine = Early::new(log);
        machine.handle(EarlyEvent::Go(skip), log).unwrap();
        assert_eq!(machine.state(), EarlyState::Going);
        assert_eq!(log, expected);
    }
}

#[test]
fn a_timer_field_may_have_an_alias_for_its_type() {
    let log = &mut Vec::new();
    let mut machine = Early::from(Early::in_going(Duration::from_secs(2), log));
    machine.update(Duration::from_millis(500), log);
    assert_eq!(machine.next_deadline(), Some(Duration::from_millis(1500)));
}
