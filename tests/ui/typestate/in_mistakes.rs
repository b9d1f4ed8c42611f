fsm_core::state_machine! {
    machine Player {
        events { Next, Fire }
        state Title { on Next in !Air => Playing }
        parallel state Playing {
            state Legs { state Ground { on Next => Air } state Air { on Next => Ground } }
            state Arms {
                on Fire in !Playing,
                on Fire in Ground || Air,
                on Fire in !(Ground | Air),
            }
        }
    }
}

fn main() {}
