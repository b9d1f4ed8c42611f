fsm_core::state_machine! {
    machine Door {
        state Closed { timeout 2s => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
