//! Inputs on which fuzzing once broke the macro.

use super::invariants::assert_sound;
use super::lex;

#[test]
fn a_forced_keyword_as_a_name() {
    assert_sound(&lex("machine k#Door { events { k#Open } state k#Closed }"));
}
