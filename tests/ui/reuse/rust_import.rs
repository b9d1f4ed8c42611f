fsm_core::state_machine! {
    machine Archer(arrows: &mut u8) {
        use std::time::Duration;
        state Idle { after 1s => Idle }
    }
}

fn main() {
    let _ = Archer::state;
}
