//! A machine with a `use`, an interrupt, a `cfg`, and text that looks like markup.

use super::weapon::Weapon as Bow;
use fsm_core::trace::Step;

fsm_core::state_machine! {
    #[fsm(diagram)]
    pub machine Sentry(ammo: &mut u8, word: &str, log: &mut Vec<Step<SentryState>>) {
        events { See, Stun, Wake }

        trace(step) { log.push(step) }

        state Awake {
            on Stun => push Stunned,

            state Watching {
                when word == "</script><img src=x onerror=alert(1)><!--" => Fighting,
                on See => Fighting,
            }
            state Fighting { use Bow(ammo) }
        }
        state Stunned {
            on Wake => pop,
            #[cfg(test)]
            on See => Watching,
        }
    }
}
