fsm_core::state_machine! {
    machine Lamp(power: mut u8) {
        final state Off { enter { *power = 0 } }
    }
}

fn main() {
    Lamp::start(&mut 1);
}
