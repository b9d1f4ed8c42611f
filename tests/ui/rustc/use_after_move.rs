fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }

        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        state Opened { on Close => Closed }
        state Locked { code: u32, on Unlock(attempt) if attempt == *code => Closed }
    }
}

fn main() {
    let closed = Door::start();
    let _opened = closed.open();
    let _locked = closed.lock(7);
}
