fsm_core::state_machine! {
    machine Printer {
        events { Page, Print, Ready }

        state Busy { on Page raise Print, defer Print, on Ready => Idle }
        state Idle { on Print => Busy }
    }
}

fn main() {}
