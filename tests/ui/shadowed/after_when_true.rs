fsm_core::state_machine! {
    machine Door(is_clear: bool) {
        state Checking {
            when true => Closed,
            when is_clear => Opened,
        }
        final state Closed,
        final state Opened,
    }
}

fn main() {}
