fsm_core::state_machine! {
    machine Door {
        events { #[deprecated = "push it"] Open }
        state Closed { on Open => Closed }
    }
}

fn main() {
    #[deny(deprecated)]
    let _ = Door::start().open();
}
