fsm_core::state_machine! {
    machine Door { final state Lock }
    machine DoorLock { final state Shut }
}

fn main() {
    let _: DoorLockShut = DoorLock::start();
}
