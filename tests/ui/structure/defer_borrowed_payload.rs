fsm_core::state_machine! {
    machine Port {
        events { Data(bytes: &[u8]) }
        state Busy { defer Data, after 1s => Ready }
        state Ready { on Data => Busy }
    }
}

fn main() {
    let _ = Port::state;
}
