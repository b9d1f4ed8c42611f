fsm_core::state_machine! {
    machine Spy {
        events { Ping }
        state Listening { on event @ _ do { drop(event) } }
    }

    machine Host {
        state Spying { use Spy }
    }
}

fn main() {}
