fsm_core::state_machine! {
    machine Pair {
        parallel state Both {
            state Left { state A { when in C => B } state B { when true => A } }
            state Right { state C }
        }
    }
}

fn main() {}
