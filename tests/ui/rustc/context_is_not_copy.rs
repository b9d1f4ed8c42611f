fsm_core::state_machine! {
    machine Door(name: String) {
        events { Open }
        state Closed {
            exit { println!("{name}") }
            on Open if name.is_empty() => Closed,
        }
    }
}

fn main() {
    let _ = Door::state;
}
