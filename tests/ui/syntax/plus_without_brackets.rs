fsm_core::state_machine! {
    machine Lamp(log: &mut impl core::fmt::Write + Send) {
        final state Off
    }
}

fn main() {
    Lamp::start(&mut String::new());
}
