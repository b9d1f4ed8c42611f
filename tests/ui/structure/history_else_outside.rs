fsm_core::state_machine! {
    machine Fan {
        events { Press }
        state Off { on Press => history On else Off }
        state On {
            state Low { on Press => High }
            state High { on Press => Off }
        }
    }
}

fn main() {
    let _ = Fan::state;
}
