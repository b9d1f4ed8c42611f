fsm_core::state_machine! {
    machine Lamp((x, y): (u8, u8)) {
        final state Off
    }
}

fn main() {
    Lamp::start((1, 2));
}
