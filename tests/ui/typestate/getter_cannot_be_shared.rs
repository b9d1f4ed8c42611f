fsm_core::state_machine! {
    machine Unit {
        events { Next, Stun }
        state Walk { #[fsm(get)] left: u8 = 0, #[fsm(get)] goal: u8 = 0, on Next => Run, on Stun => push Stunned }
        state Run { #[fsm(get)] goal: i64 = 0, on Next => Walk }
        state Stunned { #[fsm(get)] left: u8 = 0, on Next => pop }
    }
}

fn main() {}
