fsm_core::state_machine! {
    machine Door(is_clear: bool) {
        events { Open }

        state Closed { on Open => Opened }
        state Opened { after 5s if is_clear => Closed }
    }
}

fn main() {}
