fsm_core::state_machine! {
    machine Game {
        events { Pause, Resume }
        on Resume => pop,
        state Playing { on Pause => push Paused }
        state Paused
    }
}

fn main() {
    let _ = Game::state;
}
