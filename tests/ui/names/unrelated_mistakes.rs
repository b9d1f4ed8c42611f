fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Knock }
        state Closed { on Open => Opend, on Close => Ajar }
        state Opened { on Close -> Jammed }
        state Jammed
    }
}

fn main() {
    let _ = Door::state;
}
