fsm_core::state_machine! {
    machine Zombie(distance: f32) {
        state Idle { every 500ms if distance < 10.0 => Chase }
        state Chase { every 500ms if distance >= 10.0 => Idle }
        state Attack { every 500ms if distance > 2.0 => Chase }
    }
}

fn main() {}
