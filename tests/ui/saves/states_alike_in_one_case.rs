fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    machine Wizard {
        state SetUp { after 1s => Setup }
        final state Setup
    }
}

fn main() {}
