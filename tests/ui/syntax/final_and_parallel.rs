fsm_core::state_machine! {
    machine Lamp {
        final parallel state Off
    }
}

fn main() {
    let _ = Lamp::state;
}
