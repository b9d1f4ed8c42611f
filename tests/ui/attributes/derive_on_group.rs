fsm_core::state_machine! {
    machine Door {
        events { Open }
        #[derive(Debug)]
        state Shut {
            state Closed { on Open => Closed }
        }
    }
}

fn main() {
    let _ = Door::state;
}
