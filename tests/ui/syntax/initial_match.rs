fsm_core::state_machine! {
    machine Door(is_night: bool) {
        events { Open, Lock(code: u32) }

        initial match is_night { true => Locked { code: 0 }, false => Closed },
        state Closed { on Lock(code) => Locked { code } }
        state Locked { code: u32, on Open => Closed }
    }
}

fn main() {}
