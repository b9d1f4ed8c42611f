fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }

        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        state Opened { on Close => Closed }
        state Locked { code: u32, tries: Vec<u32 = Vec::new(), on Unlock(attempt) if attempt == *code => Closed }
    }
}

fn main() {
    let _: Option<(Door, DoorClosed, DoorEvent, DoorState)> = None;
}
