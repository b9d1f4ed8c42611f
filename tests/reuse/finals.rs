//! `done Final { fields }`.

use fsm_core::state_machine;

state_machine! {
    machine Order(log: &mut Vec<String>) {
        events { Pay(receipt: String), Decline(tries: u32) }

        state Paying {
            state Asking {
                note: String = String::new(),
                on Pay(receipt) => Paid { receipt },
                on Decline(tries) => Declined { tries },
            }
            final state Paid { receipt: String, stamp: String = "!".into(), exit { log.push(receipt.clone()) } }
            final state Declined { tries: u32 }

            done Declined { tries } if *tries < 2 => Asking { note: tries.to_string() },
            done Paid { receipt: paper, .. } do { paper.push('.') } => Shipped { paper },
            done => Lost,
        }
        final state Shipped { paper: String }
        final state Lost
    }

    machine Quote {
        events { Cost(cents: Box<u32>), Wait(days: Box<u32>), Refuse }

        parallel state Asking {
            state Price {
                state NoCost { on Cost(value) => HasCost { value }, on Refuse => Refused }
                final state HasCost { value: Box<u32> }
                final state Refused
            }
            state Date {
                state NoWait { on Wait(value) => HasWait { value } }
                final state HasWait { value: Box<u32> }
            }
            done HasCost { value: cents } & HasWait { value: days } if **cents > **days => Quoted { cents, days },
            done HasCost { value } => move Cheap { cents: *value } else Void,
            done Refused => Void,
        }
        final state Quoted { cents: Box<u32>, days: Box<u32> }
        final state Cheap { cents: u32 }
        final state Void
    }
}

#[test]
fn a_field_of_the_final_state_is_moved_after_its_exit() {
    let log = &mut Vec::new();
    let mut order = Order::new(log);
    order.handle(OrderEvent::Pay("r1".into()), log).unwrap();
    assert!(matches!(order, Order::Shipped(shipped) if shipped.paper == "r1."));
    assert_eq!(*log, ["r1."]);
}

#[test]
fn arms_are_tried_in_order_and_only_in_their_final_state() {
    let log = &mut Vec::new();
    let mut order = Order::new(log);
    order.handle(OrderEvent::Decline(1), log).unwrap();
    assert!(matches!(&order, Order::Asking(asking) if asking.note == "1"));
    order.handle(OrderEvent::Decline(2), log).unwrap();
    assert_eq!(order.state(), OrderState::Lost);
}

fn quote(first: QuoteEvent, days: u32) -> Quote {
    let mut quote = Quote::new();
    quote.handle(first).unwrap();
    assert_eq!(quote.state(), QuoteState::Asking, "one region is not done");
    quote.handle(QuoteEvent::Wait(days.into())).unwrap();
    quote
}

#[test]
fn each_region_gives_its_fields() {
    let cost = |cents: u32| QuoteEvent::Cost(cents.into());
    assert!(matches!(quote(cost(9), 3), Quote::Quoted(it) if (*it.cents, *it.days) == (9, 3)));
    assert!(matches!(quote(cost(2), 3), Quote::Cheap(it) if it.cents == 2));
    assert_eq!(quote(QuoteEvent::Refuse, 3).state(), QuoteState::Void);
}
