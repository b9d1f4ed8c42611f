fsm_core::state_machine! {
    machine Game {
        events { Pause, Resume }
        state Playing { on Pause => push Paused, after 60s => Paused }
        state Paused { on Resume => pop }
    }
}

fn main() {
    let _ = Game::state;
}
