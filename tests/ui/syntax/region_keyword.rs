fsm_core::state_machine! {
    machine Door {
        events { Open }
        parallel state Both {
            region Lock { on Open => stay }
            state Light
        }
    }
}

fn main() {
    let _ = Door::state;
}
