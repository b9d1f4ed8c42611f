fsm_core::state_machine! {
    #[fsm(trait)]
    machine Player {
        events { Next }
        #[fsm(trait)]
        state Title { on Next => Playing }
        parallel state Playing {
            #[fsm(trait)]
            state Legs { state Ground { on Next => Ground } }
        }
    }
}

fn main() {}
