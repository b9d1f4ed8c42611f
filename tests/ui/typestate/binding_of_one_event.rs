fsm_core::state_machine! {
    machine Inbox {
        events { Text(text: String) }
        state Open { on event @ Text(_) do { drop(event) } }
    }
}

fn main() {}
