fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(tag = "state")]
    machine Lamp {
        state Lit { after 1s => Lit }
    }
}

fn main() {}
