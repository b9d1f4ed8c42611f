fsm_core::state_machine! {
    machine Lamp {
        events { Press }
    }
}

fn main() {
    let _ = (Lamp::state, LampEvent::Press);
}
