fsm_core::state_machine! {
    machine Game {
        events { Pause, Save }
        state Playing { on Pause => push Menu }
        state Menu {
            state Asking { on Save => move Saved else Crashed }
            state Saved { after 1s => pop }
        }
        final state Crashed
    }
}

fn main() {
    let _ = Game::state;
}
