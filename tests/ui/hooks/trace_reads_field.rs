fsm_core::state_machine! {
    machine Door(log: &mut Vec<String>) {
        events { Open }
        number: u32 = 7,
        trace(step) { log.push(format!("{}: {step}", *number)) }
        state Closed { on Open => Opened }
        final state Opened
    }
}

fn main() {
    let _ = Door::new(&mut Vec::new());
}
