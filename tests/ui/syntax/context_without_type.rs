fsm_core::state_machine! {
    machine Lamp(power) {
        final state Off
    }
}

fn main() {
    Lamp::start(1);
}
