fsm_core::state_machine! {
    machine Door {
        events { Open }
        state Closed { on Open [true] => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
