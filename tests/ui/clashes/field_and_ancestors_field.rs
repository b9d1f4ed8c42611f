fsm_core::state_machine! {
    machine Lamp {
        events { Press }
        state Off { on Press => Bright { level: 3 } }
        state On {
            level: u8,
            on Press => Off,
            state Bright { level: u8 }
        }
    }
}

fn main() {
    Lamp::start().press();
}
