fsm_core::state_machine! {
    machine Lamp { final state Off }
    machine Lamp { final state On }
}

fn main() {
    let _: LampOff = Lamp::start();
}
