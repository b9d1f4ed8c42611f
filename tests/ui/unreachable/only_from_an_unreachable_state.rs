fsm_core::state_machine! {
    machine Door {
        events { Push }

        state Closed { on Push => Closed }
        state Ajar { on Push => Opened }
        state Opened { on Push => Closed }
    }
}

fn main() {}
