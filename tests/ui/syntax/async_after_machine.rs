fsm_core::state_machine! {
    machine async Door {
        state Closed { after 1s do { async {}.await } => Closed }
    }
}

fn main() {
    let _ = async { Door::new().await };
}
