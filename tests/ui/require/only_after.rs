fsm_core::state_machine! {
    machine Session {
        events { Connect, Login, Resume, Accept }

        require Open only after Authenticated,

        state Closed { on Connect => Greeting }
        state Greeting { on Login => Authenticated, on Resume => Resuming }
        state Authenticated { on Accept => Open }
        state Resuming { after 1s => Open }
        final state Open
    }
}

fn main() {}
