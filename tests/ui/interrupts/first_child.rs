fsm_core::state_machine! {
    machine Game {
        events { Pause, Resume }
        state Paused { on Resume => pop }
        state Playing { on Pause => push Paused }
    }
}

fn main() {
    let _ = Game::state;
}
