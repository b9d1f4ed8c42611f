//! Machines over bytes, beside the `match` that one would write.

#[path = "../../../examples/csv.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod csv;

use crate::race::{Contender, Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use anyhow::Result;
use csv_core::ReadRecordResult;
use fastrand::Rng;
use std::hint::black_box;

const CSV_CORE: &str = "csv-core";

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

fn is_utf8(text: &[u8]) -> bool {
    let mut utf8 = Utf8::new();
    text.iter().all(|&byte| utf8.handle(Utf8Event::Byte(byte)).is_ok()) && utf8.is(Utf8State::Whole)
}

fn is_utf8_by_hand(text: &[u8]) -> bool {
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

fn records_by_hand(text: &[u8]) -> Option<u64> {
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
fn records_by_csv_core(mut text: &[u8]) -> Option<u64> {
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

fn prose(alphabet: &str, length: usize) -> Vec<u8> {
    let (letters, mut rng) = (Vec::from_iter(alphabet.chars()), Rng::with_seed(1));
    (0..length).map(|_| letters[rng.usize(..letters.len())]).collect::<String>().into_bytes()
}

/// Records of eight fields, of up to twelve letters. One in four is quoted.
fn table(length: usize) -> Vec<u8> {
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

type Reader<T> = (&'static str, fn(&[u8]) -> T);

fn row<T: Copy + Default + PartialEq + std::fmt::Debug>(
    effort: Effort,
    work: &str,
    text: &[u8],
    readers: &[Reader<T>],
    targets: &[Target],
) -> Row {
    let contender = |&(name, read): &Reader<T>| {
        Contender::new(name, T::default(), move |found| *found = read(black_box(text)), |it| *it)
    };
    let figures = race(effort.rounds(), text.len(), readers.iter().map(contender).collect());
    Row::new(work, "ns per byte", figures, targets)
}

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let utf8: [Reader<_>; 2] = [(OURS, is_utf8), (BY_HAND, is_utf8_by_hand)];
    let csv: [Reader<_>; 3] = [
        (OURS, |text| csv::count_records(text).ok()),
        (BY_HAND, records_by_hand),
        (CSV_CORE, records_by_csv_core),
    ];
    let (length, fourfold) = (effort.events(), Target::Times(4.0, BY_HAND));
    Ok(vec![
        row(effort, "UTF-8, four lengths mixed", &prose("no ßя語🦀", length), &utf8, &[fourfold]),
        row(effort, "UTF-8, ASCII", &prose("note ", length), &utf8, &[Target::WithinPercent(5.0)]),
        row(
            effort,
            "CSV, counting records",
            &table(length),
            &csv,
            &[fourfold, Target::Times(2.0, CSV_CORE)],
        ),
    ])
}
