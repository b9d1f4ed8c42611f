//! A brawler punches.

use crate::body::Body;
use crate::grunt::Grunt;

fsm_core::state_machine! {
    pub machine Brawler(me: &mut Body) {
        use Grunt(me) {
            state Combat { every 800ms do { me.deeds.strike("punch", 3) } }
        }
    }
}
