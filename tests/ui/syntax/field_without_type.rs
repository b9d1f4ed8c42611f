fsm_core::state_machine! {
    machine Door {
        events { Open }
        state Closed { n = 0, on Open => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
