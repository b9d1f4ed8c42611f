fsm_core::state_machine! {
    machine Driver {
        events { Stop }
        state Busy { job: Option<u8>, on Stop => move match job { Some(_) => stay, None => Off } else abort }
        final state Off
    }
}

fn main() {}
