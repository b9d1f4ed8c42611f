fsm_core::state_machine! {
    machine Door {
        events { Open }
        state Closed { inner: Option<Box<Self>> = None, on Open => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
