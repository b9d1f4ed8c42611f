fsm_core::state_machine! {
    machine Lamp(level: u8) {
        events { Press }
        state Off { on Press => On { level: 3 } }
        state On { level: u8, on Press => Off }
    }
}

fn main() {
    Lamp::start(1).press(1);
}
