//! `start` and `new` as `const fn`.

use fsm_core::state_machine;
use std::sync::Mutex;
use std::time::Duration;

state_machine! {
    machine Lamp<T>(_limit: &u8) {
        type Error = ();
        events { Press, Dim, Resume }

        #[fsm(get)] owner: T,
        #[fsm(get)] presses: u32 = 2 * 3,
        pattern: [Option<i8>; 2] = [Some(-1), None],
        grace: Duration = 2s,

        state On {
            defer Resume,
            on Dim => push Dimmed,
            state Steady { after 1s => Blinking }
            state Blinking { every 100ms do { pattern.reverse(); *grace *= 2 } on Press => Off }
        }
        state Dimmed { on Resume => pop }
        state Off { on Press => history On }
    }

    machine Pair {
        events { Next }
        parallel state Both { state Left { state A { on Next => B } state B { on Next => A } } state Right }
    }
}

static LAMP: Mutex<Lamp<String>> = Mutex::new(Lamp::new(String::new(), &0));
const STEADY: LampSteady<char> = Lamp::start('x', &0);
const PAIR: Pair = Pair::new();

#[test]
fn a_machine_that_runs_no_code_to_start_can_be_a_static() {
    let mut lamp = LAMP.lock().unwrap();
    lamp.update(Duration::from_secs(1), &0).unwrap();
    assert_eq!((lamp.state(), lamp.presses()), (LampState::Blinking, &6));
    assert_eq!(STEADY.owner(), &'x');
    assert!(PAIR.is(PairState::A));
}
