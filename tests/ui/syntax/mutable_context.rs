fsm_core::state_machine! {
    machine Door(mut tries: u32) {
        events { Open }
        state Closed { on Open if tries > 0 => Closed }
    }
}

fn main() {
    let _ = Door::state;
}
