//! Keeps the files in `expected/` current. `readers.sh` gives them to each format's own reader.
//!
//! After a change, `UPDATE_EXPECT=1 cargo test --test diagrams` rewrites them.

pub mod machines;
pub mod rules;

use expect_test::expect_file;
use machines::{Awkward, Door, Guard, Washer};

macro_rules! diagrams_are_current {
    ($($test:ident: $machine:ident),*) => {$(
        #[test]
        fn $test() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagrams/expected/", stringify!($test));
            expect_file![format!("{path}.mmd")].assert_eq($machine::MERMAID);
            expect_file![format!("{path}.dot")].assert_eq($machine::DOT);
            expect_file![format!("{path}.scxml")].assert_eq($machine::SCXML);
        }
    )*};
}

diagrams_are_current!(door: Door, guard: Guard, washer: Washer, awkward: Awkward);
