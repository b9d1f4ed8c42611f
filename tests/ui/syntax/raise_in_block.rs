fsm_core::state_machine! {
    machine Door {
        events { Open, Ring }
        state Closed { on Open do { raise Ring }, on Ring => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
