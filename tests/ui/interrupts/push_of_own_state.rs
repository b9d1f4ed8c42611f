fsm_core::state_machine! {
    machine Game {
        events { Pause, Resume }
        state Playing { on Pause => push Paused }
        state Paused { on Resume => pop, on Pause => push Paused }
    }
}

fn main() {
    let _ = Game::state;
}
