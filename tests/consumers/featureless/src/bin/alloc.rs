fsm_core::state_machine! {
    #[fsm(crowd)]
    machine Lamp(flashes: &mut u32) {
        state Lit { every 1s do { *flashes += 1 } }
    }
}

fn main() {
    let _ = LampCrowd::new().spawn(0);
}
