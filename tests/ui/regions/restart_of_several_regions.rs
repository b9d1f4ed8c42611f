fsm_core::state_machine! {
    machine Player {
        events { Jump, Fire, Hit }

        parallel state Playing {
            on Hit => Ground & Reloading,
            state Legs {
                state Ground { on Jump => Air }
                state Air { after 1s => Ground }
            }
            state Weapon {
                state Ready { on Fire => Reloading }
                state Reloading { after 1s => Ready }
            }
        }
    }
}

fn main() {}
