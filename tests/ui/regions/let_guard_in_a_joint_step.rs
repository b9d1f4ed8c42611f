fsm_core::state_machine! {
    machine Editor {
        events { Key(text: String) }

        on Key(text) if let Some(letter) = text.chars().next() do { print!("{letter}") }

        parallel state Editing {
            state Buffer { on Key(text) if text.is_empty() => stay }
            state Cursor { every 500ms => Cursor }
        }
    }
}

fn main() {}
