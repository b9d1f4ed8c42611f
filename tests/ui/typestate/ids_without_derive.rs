fsm_core::state_machine! {
    #[fsm(ids(Serialize))]
    machine Lamp {
        #[fsm(drive)]
        final state Off
    }
}

fn main() {}
