fsm_core::state_machine! {
    machine Door {
        events { Push }

        on Push => Broken,

        state Closed { on Push => Opened }
        state Opened { on Push => Closed }
        final state Broken
    }
}

fn main() {}
