//! Checking UTF-8: no byte runs code.

use fastrand::Rng;

fsm_core::state_machine! {
    machine Utf8 {
        events { Byte(byte: u8) }

        state Whole {
            on Byte(..0x80),
            on Byte(0xc2..=0xdf) => OneMore,
            on Byte(0xe0) => NotOverlong,
            on Byte(0xed) => NotSurrogate,
            on Byte(0xe1..=0xef) => TwoMore,
            on Byte(0xf0) => NotLow,
            on Byte(0xf1..=0xf3) => ThreeMore,
            on Byte(0xf4) => NotHigh,
        }
        state OneMore { on Byte(0x80..=0xbf) => Whole }
        state TwoMore { on Byte(0x80..=0xbf) => OneMore }
        state ThreeMore { on Byte(0x80..=0xbf) => TwoMore }
        state NotOverlong { on Byte(0xa0..=0xbf) => OneMore }
        state NotSurrogate { on Byte(0x80..=0x9f) => OneMore }
        state NotLow { on Byte(0x90..=0xbf) => TwoMore }
        state NotHigh { on Byte(0x80..=0x8f) => TwoMore }
    }
}

pub fn check(text: &[u8]) -> bool {
    let mut utf8 = Utf8::new();
    // Only between characters is a space taken. This is `handle`'s second caller.
    text.iter().all(|&byte| utf8.handle(Utf8Event::Byte(byte)).is_ok())
        && utf8.handle(Utf8Event::Byte(b' ')).is_ok()
}

pub fn check_by_hand(text: &[u8]) -> bool {
    use Utf8State::*;
    let step = |state, &byte| {
        Some(match (state, byte) {
            (Whole, ..0x80) | (OneMore, 0x80..=0xbf) => Whole,
            (Whole, 0xc2..=0xdf) | (TwoMore, 0x80..=0xbf) => OneMore,
            (NotOverlong, 0xa0..=0xbf) | (NotSurrogate, 0x80..=0x9f) => OneMore,
            (Whole, 0xe0) => NotOverlong,
            (Whole, 0xed) => NotSurrogate,
            (Whole, 0xe1..=0xef) | (ThreeMore, 0x80..=0xbf) => TwoMore,
            (NotLow, 0x90..=0xbf) | (NotHigh, 0x80..=0x8f) => TwoMore,
            (Whole, 0xf0) => NotLow,
            (Whole, 0xf1..=0xf3) => ThreeMore,
            (Whole, 0xf4) => NotHigh,
            _ => return None,
        })
    };
    text.iter().try_fold(Whole, step) == Some(Whole)
}

pub fn prose(alphabet: &str, length: usize) -> Vec<u8> {
    let (letters, mut rng) = (Vec::from_iter(alphabet.chars()), Rng::with_seed(1));
    (0..length).map(|_| letters[rng.usize(..letters.len())]).collect::<String>().into_bytes()
}
