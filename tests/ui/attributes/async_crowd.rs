fsm_core::state_machine! {
    #[fsm(crowd)]
    async machine Bee(me: &mut u8) {
        final state Resting
    }
}

fn main() {
    let _ = Bee::state;
}
