fsm_core::state_machine! {
    machine Door(log: &mut Vec<u8>) {
        events { Open, Lock(code: u32) }

        state Closed { on Lock(code) => Locked { code } }
        state Locked { code: u32, on Open do { self.log.push(1) } => Closed }
    }
}

fn main() {}
