use serde::{Deserialize, Serialize};

fsm_core::state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Lamp {
        state Lit { after 1s => Lit }
    }
}

#[derive(Serialize, Deserialize)]
struct Save(Lamp);

fn main() {
    let _ = Save(Lamp::new());
}
