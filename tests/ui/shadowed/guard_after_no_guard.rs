fsm_core::state_machine! {
    machine Door {
        events { Open(code: u32), Close }

        state Closed {
            on Open => Opened,
            on Open(code) if code == 0 => Alarm,
        }
        state Opened { on Close => Closed }
        final state Alarm
    }
}

fn main() {}
