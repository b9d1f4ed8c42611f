//! `#[cfg]` on every kind of item. What it turns off would not compile, or would show.

use fsm_core::state_machine;

state_machine! {
    #[cfg(not(test))]
    machine Lamp { state Missing { on Unknown => Nowhere } }

    #[cfg(test)]
    #[cfg_attr(test, derive(Clone), cfg_attr(all(), derive(PartialEq), derive(Debug)))]
    #[cfg_attr(not(test), derive(Missing))]
    machine Lamp(log: &mut Vec<u8>, #[cfg(not(test))] missing: Missing) {
        #[cfg(not(test))] type Error = Missing;
        #[cfg(not(test))] require Missing always reachable,
        #[cfg(not(test))] events { Press }
        events { Press(level: u8, #[cfg(not(test))] missing: Missing), #[cfg(not(test))] Smash }
        #[cfg(not(test))] initial Broken,

        #[cfg(not(test))] state Broken { on Smash => Off }
        state Off {
            #[cfg(not(test))] enter { log.push(0) }
            #[cfg(test)] enter { log.push(1) }
            #[cfg(not(test))] defer Press,
            #[cfg(not(test))] on Press => Broken,
            on Press(level) => match level {
                #[cfg(not(test))] 7 => Broken,
                _ => On { level, #[cfg(not(test))] missing: Missing },
            }
        }
        #[cfg(test)]
        final state On { level: u8, #[cfg(not(test))] missing: Missing }
    }
}

#[test]
fn items_that_are_turned_off_are_gone() {
    let log = &mut Vec::new();
    let on: LampOn = Lamp::start(log).press(7, log);
    assert_eq!(on.clone(), on);
    assert_eq!((on.level, &log[..]), (7, &[1][..]));
    assert_eq!(LampState::ALL, [LampState::Off, LampState::On]);
}

#[test]
fn more_conditions_than_macros_can_recurse() {
    macro_rules! declare {
        ($($row:literal)*) => { declare!(@ $([$row: "a" "b" "c" "d" "e" "f" "g" "h" "i" "j"])*); };
        (@ $([$row:literal: $($column:literal)*])*) => {
            state_machine! {
                machine Count(count: &mut u8) {
                    events { Tick }
                    state Only {
                        $($(
                            #[cfg(all(row = $row, column = $column))]
                            on Tick => Missing,
                        )*)*
                        on Tick do { *count += 1 }
                    }
                }
            }
        };
    }
    #[allow(unexpected_cfgs)]
    mod many {
        use super::state_machine;
        declare!("a" "b" "c" "d" "e" "f" "g" "h" "i" "j" "k" "l" "m" "n" "o");

        pub fn tick(count: &mut u8) {
            Count::start(count).tick(count);
        }
    }

    let count = &mut 0;
    many::tick(count);
    assert_eq!(*count, 1);
}
