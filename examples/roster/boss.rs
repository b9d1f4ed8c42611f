//! The boss has one set of attacks, faster and harder in each of three phases.

use std::time::Duration;

use crate::attacks::Attacks;
use crate::body::Body;
use crate::grunt::Grunt;

const BEAT: Duration = Duration::from_millis(100);

fsm_core::state_machine! {
    pub machine Boss(me: &mut Body) {
        use Grunt(me) {
            state Combat {
                state Calm {
                    use Attacks(BEAT * 6, 2, &mut me.deeds) as Calm,
                    when me.health_percent() < 66 => Angry,
                }
                state Angry {
                    use Attacks(BEAT * 4, 4, &mut me.deeds) as Angry,
                    when me.health_percent() < 33 => Desperate,
                }
                state Desperate { use Attacks(BEAT * 2, 6, &mut me.deeds) as Desperate }
            }
        }
    }
}
