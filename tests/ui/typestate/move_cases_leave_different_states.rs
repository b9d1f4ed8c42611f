fsm_core::state_machine! {
    machine Driver {
        events { Stop }
        state On {
            state Busy { job: Option<u8>, on Stop => move match job { Some(_) => Idle, None => Off } else abort }
            state Idle { on Stop => Off }
        }
        final state Off
    }
}

fn main() {}
