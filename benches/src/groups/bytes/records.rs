//! Counting the records of CSV: one byte in a record runs code.

#[path = "../../../../examples/csv.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod csv;

use csv_core::ReadRecordResult;
use fastrand::Rng;

pub fn count(text: &[u8]) -> Option<u64> {
    csv::count_records(text).ok()
}

pub fn count_by_hand(text: &[u8]) -> Option<u64> {
    use csv::CsvState::*;
    let (mut state, mut records) = (Between, 0);
    for &byte in text {
        state = match (state, byte) {
            (Quoted, b'"') => Closed,
            (Quoted, _) | (Between | Separated | Closed, b'"') => Quoted,
            (Between, b'\r' | b'\n') => Between,
            (_, b'\r' | b'\n') => {
                records += 1;
                Between
            }
            (_, b',') => Separated,
            (Closed, _) => return None,
            _ => Bare,
        };
    }
    (state != Quoted).then_some(records + u64::from(state != Between))
}

/// It also copies each field out, which it has no way not to.
pub fn count_by_csv_core(mut text: &[u8]) -> Option<u64> {
    let (mut reader, mut fields, mut ends) = (csv_core::Reader::new(), [0; 1024], [0; 64]);
    let mut records = 0;
    loop {
        let (result, read, ..) = reader.read_record(text, &mut fields, &mut ends);
        text = &text[read..];
        match result {
            ReadRecordResult::Record => records += 1,
            ReadRecordResult::InputEmpty => {}
            ReadRecordResult::End => return Some(records),
            _ => return None,
        }
    }
}

/// Records of eight fields, of up to twelve letters. One in four is quoted.
pub fn table(length: usize) -> Vec<u8> {
    let (mut text, mut rng) = (String::new(), Rng::with_seed(1));
    while text.len() < length {
        let field = |_| {
            let word: String = (0..rng.usize(..=12)).map(|_| rng.lowercase()).collect();
            if rng.u8(..4) == 0 { format!("\"{word}\"") } else { word }
        };
        text += &([(); 8].map(field).join(",") + "\n");
    }
    text.into_bytes()
}
