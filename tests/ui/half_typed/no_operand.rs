fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }

        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        state Opened { on Close => Closed }
        state Locked { code: u32, on Unlock(attempt) if attempt == => Closed }
    }
}

fn main() {
    let closed: DoorClosed = Door::start().open().close();
    let _ = Door::from(closed).handle(DoorEvent::Open);
}
