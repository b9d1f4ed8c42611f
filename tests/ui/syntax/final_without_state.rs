fsm_core::state_machine! {
    machine Fuse {
        state Lit { after 3s => Burnt }
        final Burnt
    }
}

fn main() {
    let _ = Fuse::state;
}
