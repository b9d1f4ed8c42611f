//! Machines that between them use everything that a diagram can show.

use std::time::Duration;

fsm_core::state_machine! {
    /// A flat machine with a payload and a guard.
    #[fsm(diagram)]
    pub machine Door {
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }

        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        state Opened { on Close => Closed }
        state Locked { code: u32, on Unlock(attempt) if attempt == *code => Closed }
    }

    /// Groups, timers and an interrupt.
    #[fsm(diagram)]
    pub machine Guard(hp: &mut u32, distance: f32) {
        events { Hit(damage: u32), Stun(time: Duration) }

        state Alive {
            on Hit(damage) do { *hp = hp.saturating_sub(damage) }
            when *hp == 0 => Dead,

            state Active {
                on Stun(time) => push Stunned { left: time },

                state Patrol {
                    when distance <= 5.0 => Attack,

                    state Rest { after 2s => Walk }
                    state Walk { after 3s => Rest }
                }
                state Attack { when distance > 5.0 => Patrol, every 1.2s raise Hit(1) }
            }
            state Stunned { left: Duration, after left => pop }
        }
        state Dead { after 1s => Gone }
        final state Gone
    }

    /// Regions, history, completion, deferral and the machine's own arms.
    #[fsm(diagram)]
    pub machine Washer {
        events { Start, Quick, Full, Hot, Next, Open, Shut, Help, Select(programme: u8), Unplug }

        on Unplug => Off,
        on Help => push Manual,

        state Idle {
            on Start => Prepare,
            on Quick => Filled & Heating,
            on Select(programme) => match programme { 0 => stay, 1 | 2 => Rinse, _ => Spin },
        }
        parallel state Prepare {
            defer Open,
            done => Cycle,

            state Water { state Filling { on Full => Filled } final state Filled }
            state Heater { state Heating { on Hot in Filled => Warm } final state Warm }
        }
        state Cycle {
            on Open => Ajar,
            on Start => Wash,

            state Wash { on Next => Rinse }
            state Rinse { on Next => Spin }
            state Spin { on Next => Idle, on Quick => Cycle }
        }
        state Ajar { on Shut => history Cycle else Rinse }
        state Manual { on Shut => pop }
        final state Off
    }

    /// Names and guards that mean something to one of the formats.
    #[fsm(diagram)]
    pub machine Awkward(text: &str, n: &u32) {
        events { Key(key: char), Señal, Move }

        state Note {
            on Key('"' | ';' | '#' | '\\') => Persecución,
            on Move if text == "<b>x</b> &amp; {y} \"z\" --> :::w %% #35; $$a$$" => Default,
        }
        state Persecución {
            on Señal if *n < 3 && *n * 2 > 1 || [1, 2].iter().any(|m| { m == n }) => 待機,
            on Move if text.contains("`` [a](b) **c** _d_ ~~e~~ \\| <<fork>> [[choice]]") => Direction,
        }
        state Default { on _ if text == "direction LR fa:fa-car style x:#f;" => Note }
        state Direction { on Move => Default, on Señal => Direction, on Key if text == "a
```
panic!()
```" }
        state 待機 {
            state Class { on Señal if text != "ñ 待機 ]]>" => End }
            state End { on Move => Note }
        }
    }
}
