fsm_core::state_machine! {
    machine Fan {
        events { Press }
        state Off { on Press => On }
        state On {
            done Ok(_) => Off,
            state Low { on Press => High }
            state High { on Press => Off }
        }
    }
}

fn main() {
    let _ = Fan::state;
}
