fsm_core::state_machine! {
    async machine Door(is_stuck: bool) {
        state Closed { task { if is_stuck { return; } async {} } done => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
