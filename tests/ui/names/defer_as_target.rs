fsm_core::state_machine! {
    machine Printer {
        events { Print, Finish }

        state Idle { on Print => Busy }
        state Busy { on Print => defer, on Finish => Idle }
    }
}

fn main() {}
