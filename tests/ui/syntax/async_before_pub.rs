fsm_core::state_machine! {
    async pub machine Door {
        state Closed { after 1s do { async {}.await } => Closed }
    }
}

fn main() {
    let _ = async { Door::new().await };
}
