fsm_core::state_machine! {
    machine Player {
        events { Tick }
        parallel state Alive {
            weapon: u8 = 0,
            on Tick => stay,
            state Legs,
            state Weapon,
        }
    }
}

fn main() {
    let _ = Player::state;
}
