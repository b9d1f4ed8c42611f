fsm_core::state_machine! {
    machine Guard {
        events { Doze, Noise }

        state Watching { on Doze => push Dozing, on Noise => stay }
        state Dozing { on Noise raise Noise => pop }
    }
}

fn main() {}
