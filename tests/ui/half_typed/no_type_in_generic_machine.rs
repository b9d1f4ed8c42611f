fsm_core::state_machine! {
    #[derive(Debug, Clone)]
    machine Door<T> {
        events { Open }
        state Closed { key: T, code: , on Open => stay }
    }
}

fn main() {
    let _ = Door::<u8>::clone;
}
