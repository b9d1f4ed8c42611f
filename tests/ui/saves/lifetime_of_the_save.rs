fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Sign<'de> {
        state Lit { text: &'de str, every 1s }
    }
}

fn main() {}
