//! What an editor's completion relies on.

use super::{expand, lex};

/// rust-analyzer finds the code at the cursor by its offset in a second expansion, with a marker.
#[test]
fn typing_at_the_cursor_moves_nothing_before_it() {
    for items in [
        "on E if probe.| => S",
        "on E if probe.h| > 0 => S",
        "on E do { probe.| }",
        "after probe.t| => S, on E => S",
        "when probe.| on E => S",
    ] {
        let before_cursor = |marker| {
            let items = items.replace('|', marker);
            let declaration = format!("machine M {{ events {{ E }} state S {{ {items} }} }}");
            let output = expand(&lex(&declaration)).to_string();
            output.split_once("probe .").unwrap().0.to_owned()
        };
        assert_eq!(before_cursor(""), before_cursor("raCompletionMarker"), "{items}");
    }
}
