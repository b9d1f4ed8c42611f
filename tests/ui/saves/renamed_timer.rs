fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Lamp {
        state Lit {
            #[serde(rename = "blink")]
            after 1s => Lit,
        }
    }
}

fn main() {}
