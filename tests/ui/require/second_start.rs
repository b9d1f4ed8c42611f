fsm_core::state_machine! {
    machine Session {
        events { Login, Accept }

        require Open only after Known,

        state Guest { on Login => Known }
        state Known { on Accept => Open }
        final state Open,
        #[fsm(allow(unreachable))]
        state Restored { on Accept => Open }
    }
}

fn main() {}
