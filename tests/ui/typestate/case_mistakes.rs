fsm_core::state_machine! {
    machine Till {
        events { Pay(cents: u32), Stop }
        state Open {
            cash: Vec<u32>,
            on Pay(cents) => match cents { 0 do { cash.clear() }, _ => stay },
            on Stop => move match cash.len() { 0 raise Stop => Shut, _ => Shut } else abort,
        }
        final state Shut
    }
}

fn main() {}
