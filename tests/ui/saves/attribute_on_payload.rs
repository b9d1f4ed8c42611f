fsm_core::state_machine! {
    #[derive(serde::Serialize)]
    machine Door {
        events { Open(#[serde(skip)] key: u32), Wake }
        state Asleep { defer Open, on Wake => Awake }
        state Awake { on Open => Asleep }
    }
}

fn main() {
    let _ = Door::state;
}
