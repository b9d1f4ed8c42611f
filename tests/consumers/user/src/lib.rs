//! An edition 2021 crate that has the macro only through another crate.
#![deny(warnings, missing_docs, clippy::pedantic, clippy::nursery)]
#![forbid(unsafe_code, unused)]

use facade::state_machine;

include!("../../declarations.rs");

#[test]
fn machines_of_both_crates_run() {
    assert!(Door::start().lock(7).unlock(7).is_ok());
    assert!(facade::Door::start().lock(7).unlock(8).is_err());
}

#[test]
fn a_name_that_later_editions_reserve() {
    state_machine! {
        machine Colony {
            events { Gen }
            state Growing { gen: u8 = 0, on Gen do { *gen += 1 } }
        }
    }
    let mut colony = Colony::start();
    colony.gen();
    assert_eq!(colony.gen, 1);
}
