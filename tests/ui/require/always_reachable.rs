fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Kick }

        require Closed always reachable,

        state Closed { on Open => Opened }
        state Opened { on Close => Closed, on Kick => Jammed }
        state Jammed { on Kick => stay }
    }
}

fn main() {}
