fsm_core::state_machine! {
    machine Archer(arrows: &mut u8) {
        state Combat { use Guard(arrows) }
    }

    machine Guard(arrows: &mut u8) {
        state Watching { use Archer(arrows) }
    }
}

fn main() {
    let _ = Archer::state;
}
