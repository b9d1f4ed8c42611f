fsm_core::state_machine! {
    machine Door(log: &mut Vec<String>) {
        events { Open }
        trace { log.push(step.to_string()) }
        state Closed { on Open => Opened }
        final state Opened
    }
}

fn main() {
    let _ = Door::new(&mut Vec::new());
}
