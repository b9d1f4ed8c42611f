fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Guard {
        #[serde(alias = "Idle")]
        state Rest { after 1s => Idle }
        state Idle { after 1s => Rest }
    }
}

fn main() {}
