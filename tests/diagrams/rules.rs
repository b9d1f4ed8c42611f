//! Machines whose rules are not SCXML's. Each is run on random events, and `readers.sh` holds an
//! SCXML interpreter to the same leaves.

use expect_test::expect_file;

fsm_core::state_machine! {
    /// An arm's raise comes before that of an `exit`, and `done` before both.
    #[fsm(diagram)]
    pub machine Order(yes: bool) {
        events { Next, Sent, Closed }

        state Sending {
            done if yes => Waiting,
            state Open { exit raise Closed, on Next raise Sent => Shut }
            final state Shut
        }
        state Waiting { on Sent => Confirmed, on Closed => Lost }
        state Confirmed { on Next => Sending }
        state Lost { on Next => Sending }
    }

    /// `done` holds for as long as the states are final, however deep the regions.
    #[fsm(diagram)]
    pub machine Finishing(yes: bool) {
        events { Pack, Label, Bill, Flip }

        parallel state Depot {
            state Job {
                parallel state Work {
                    done in Green if yes => Shipped,
                    state Billing {
                        state Unpaid { on Bill => Paid, on Pack => Waived }
                        final state Paid,
                        final state Waived
                    }
                    parallel state Goods {
                        state Crate { state Loose { on Pack => Packed } final state Packed }
                        state Tag { state Blank { on Label => Tagged } final state Tagged }
                    }
                }
                state Shipped { on Pack => Work }
            }
            state Light { state Red { on Flip => Green } state Green { on Flip => Red } }
        }
    }

    /// History passes over interrupts, works from inside, and can start at any depth.
    #[fsm(diagram)]
    pub machine Memory(yes: bool) {
        events { Next, Ring, Leave, Shallow, Deep }

        state Away { on Shallow => history Desk else Reading, on Deep if yes => deep history Desk }
        state Desk {
            on Leave => Away,

            state Tidying { on Next => Mail, on Ring => push Phone }
            state Mail {
                state Sorting { on Next => Reading }
                state Reading { on Next => Tidying, on Ring => push Phone, on Shallow => history Desk }
            }
            state Phone { on Next => pop }
        }
    }

    /// Outer `when` arms go first, each state moves once, and an arm that stays fires once.
    #[fsm(diagram)]
    pub machine Settling(yes: bool) {
        events { Next, Tick }

        parallel state Both {
            state Swing {
                state Low { when yes => High }
                state High { when yes => Low, on Next do {} }
            }
            state Lamp {
                state Lit {
                    when yes => Bright,
                    state Dim { when yes => Dark }
                    state Bright { on Next => Dark }
                }
                state Dark { when yes raise Tick, on Tick in High => Glowing, on Next => Lit }
                state Glowing { on Next => Lit, every 1s do {} }
            }
        }
    }

    /// A parallel state has an `initial`, and its history is that of its regions.
    #[fsm(diagram)]
    pub machine Regions(yes: bool) {
        events { Left, Right, Again, Leave }

        parallel state Pair {
            initial L2,
            on Leave => Out,

            state L { state L1 { on Left => L2, on Again => Pair } state L2 { on Left => L1 } }
            state R { state R1 { on Right => R2 } state R2 { on Right if yes => R1 } }
        }
        state Out { on Left => Pair, on Right => deep history Pair }
    }
}

macro_rules! runs_are_current {
    ($($test:ident: $machine:ident, $state:ident, $event:ident [$($name:ident)*];)*) => {$(
        #[test]
        fn $test() {
            let events = [$(|| $event::$name),*];
            let is_leaf = |state: &&$state| $state::ALL.iter().all(|it| it.parent() != Some(**state));
            let mut random = fastrand::Rng::with_seed(1);
            let mut machine = $machine::new(true);
            let mut step = || {
                let event = events[random.usize(..events.len())]();
                let name = event.name();
                let _ = machine.handle(event, true);
                let active = $state::ALL.iter().filter(is_leaf).filter(|it| machine.is(**it));
                let mut leaves: Vec<_> = active.map(|it| it.name()).collect();
                leaves.sort();
                format!("{name}: {}", leaves.join(" "))
            };
            let lines = [(); 30].map(|()| [(); 5].map(|()| step()).join(", "));
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagrams/expected/rules/", stringify!($test));
            expect_file![format!("{path}.run")].assert_eq(&(lines.join(",\n") + "\n"));
            expect_file![format!("{path}.scxml")].assert_eq($machine::SCXML);
        }
    )*};
}

runs_are_current! {
    order: Order, OrderState, OrderEvent [Next Sent];
    finishing: Finishing, FinishingState, FinishingEvent [Pack Label Bill Flip];
    memory: Memory, MemoryState, MemoryEvent [Next Next Ring Leave Shallow Deep];
    settling: Settling, SettlingState, SettlingEvent [Next Tick];
    regions: Regions, RegionsState, RegionsEvent [Left Right Again Leave];
}
