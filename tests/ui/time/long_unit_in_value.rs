fsm_core::state_machine! {
    machine Door {
        state Closed { left: core::time::Duration = 2sec, after left => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
