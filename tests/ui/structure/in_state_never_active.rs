fsm_core::state_machine! {
    machine Fan {
        events { Press }
        state Off { on Press => On }
        state On {
            state Low { on Press in Off => High }
            state High { on Press => Off }
        }
    }
}

fn main() {
    let _ = Fan::state;
}
