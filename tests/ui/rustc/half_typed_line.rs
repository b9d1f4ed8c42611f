fsm_core::state_machine! {
    machine Guard(name: &str) {
        events { Hit }
        state Patrol {
            when name.
            on Hit => Chase,
        }
        final state Chase
    }
}

fn main() {
    let _ = Guard::state;
}
