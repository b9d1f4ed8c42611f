fsm_core::state_machine! {
    machine Slot<T, T> {
        final state Full { item: T }
    }
}

fn main() {
    Slot::start(1);
}
