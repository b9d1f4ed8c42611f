fsm_core::state_machine! {
    machine Door(log: &mut Vec<String>) {
        events { Open }
        state Closed { trace(step) { log.push(step.to_string()) } on Open => Opened }
        final state Opened
    }
}

fn main() {
    let _ = Door::new(&mut Vec::new());
}
