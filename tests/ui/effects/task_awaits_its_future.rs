fsm_core::state_machine! {
    async machine Door {
        state Closed { task { core::future::ready(()).await } done => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
