fsm_core::state_machine! {
    async machine Door(log: &mut Vec<String>) {
        events { Open }
        trace(step) { log.push(std::future::ready(step.to_string()).await) }
        state Closed { on Open => Opened }
        final state Opened
    }
}

fn main() {
    let _ = Door::new(&mut Vec::new());
}
