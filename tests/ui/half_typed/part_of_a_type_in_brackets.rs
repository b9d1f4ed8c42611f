fsm_core::state_machine! {
    machine Door {
        events { Open, Lock(code: u32) }

        state Closed { on Lock(code) => Locked { code } }
        state Locked { code: Option<(u32, &)>, on Open => Closed }
    }
}

fn main() {}
