fsm_core::state_machine! {
    machine Fan {
        events { Press }
        state Off { on Press => On { speed: 1 } }
        state On {
            state Low { on Press => High { speed: 2 } }
            state High { speed: u8, on Press => Off }
        }
    }
}

fn main() {
    let _ = Fan::state;
}
