fsm_core::state_machine! {
    machine Lamp(&mut self) {
        final state Off
    }
}

fn main() {
    Lamp::start();
}
