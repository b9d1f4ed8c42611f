fsm_core::state_machine! {
    machine Door {
        events { Push }

        state Moving {
            done => Opened,

            state Slow { on Push => Slow }
            final state Arrived
        }
        final state Opened
    }
}

fn main() {}
