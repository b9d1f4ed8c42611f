fsm_core::state_machine! {
    machine Game {
        events { Escape }

        on Escape => push Menu,

        state Playing,
        state Menu
    }
}

fn main() {}
