fsm_core::state_machine! {
    machine Archer(arrows: &mut u8) {
        state Combat { use Wepon(arrows) }
    }
}

fn main() {}
