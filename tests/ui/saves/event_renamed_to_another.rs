fsm_core::state_machine! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Inbox {
        events { Mail, #[serde(rename = "Mail")] Parcel }
        state Shut { defer Mail | Parcel, after 1s => Open }
        state Open { on Mail | Parcel }
    }
}

fn main() {}
