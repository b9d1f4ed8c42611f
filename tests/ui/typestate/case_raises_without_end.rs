fsm_core::state_machine! {
    machine Echo {
        events { Ping(again: bool) }
        state Open { on Ping(again) => match again { true raise Ping(again) => stay, false => stay } }
    }
}

fn main() {}
