fsm_core::state_machine! {
    machine Lamp {
        events { Dim(level: u8) }
        state Lit { on Dim(0) => LitOnDim, on Dim => Lit }
        final state LitOnDim
    }
}

fn main() {
    let _ = Lamp::state;
}
