fsm_core::state_machine! {
    machine Lamp {
        state Lit {
            #[serde(alias = "Lit: after 2s => Lit")]
            after 1s => Lit,
        }
    }
}

fn main() {}
