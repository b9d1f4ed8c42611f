fsm_core::state_machine! {
    machine Door {
        events { Open, Lock(code: u32) }

        state Closed { on Lock(code) => Locked { code } }
        state Locked { code: u32, on Open => Closed, on after 5s => Closed }
    }
}

fn main() {}
