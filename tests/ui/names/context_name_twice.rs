fsm_core::state_machine! {
    machine Lamp(power: u8, power: u8) {
        final state Off
    }
}

fn main() {
    Lamp::start(1, 2);
}
