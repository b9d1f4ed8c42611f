fsm_core::state_machine! {
    async machine Door {
        state Closed {
            name: String,
            task { async { name.len() } }
            done => stay,
            after 1s => stay,
        }
    }
}

fn main() {
    let _ = Door::state;
}
