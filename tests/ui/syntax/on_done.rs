fsm_core::state_machine! {
    machine Door {
        events { Open }

        state Closed {
            on done => Opened,
            state Latched { on Open => Free }
            final state Free
        }
        final state Opened
    }
}

fn main() {}
