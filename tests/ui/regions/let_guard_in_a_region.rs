fsm_core::state_machine! {
    machine Editor {
        events { Key(text: String) }

        parallel state Editing {
            state Buffer {
                on Key(text) if let Some(letter) = text.chars().next() do { print!("{letter}") }
            }
            state Cursor { every 500ms => Cursor }
        }
    }
}

fn main() {}
