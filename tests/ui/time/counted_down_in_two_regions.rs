fsm_core::state_machine! {
    machine Race {
        parallel state Running {
            left: core::time::Duration,
            state Hare { after left => Over }
            state Tortoise { after left => Over }
        }
        final state Over
    }
}

fn main() {
    let _ = Race::state;
}
