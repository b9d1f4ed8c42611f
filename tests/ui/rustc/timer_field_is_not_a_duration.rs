fsm_core::state_machine! {
    machine Bomb {
        state Ticking { left: f32 = 3.0, after left => Exploded }
        final state Exploded
    }
}

fn main() {}
