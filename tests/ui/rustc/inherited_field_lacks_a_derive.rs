use serde::Serialize;

#[derive(Clone, Serialize)]
struct Keys(u8);

fsm_core::state_machine! {
    #[derive(Clone, Debug, Serialize)]
    machine Door {
        events { Push }
        keys: Keys = Keys(0),
        state Closed { on Push => Ajar }
        state Ajar { on Push => Open }
        state Open { on Push => Closed }
    }
}

fn main() {}
