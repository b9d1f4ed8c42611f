//! Machines over bytes, beside the `match` that one would write.

mod chunked;
mod records;
mod utf8;

use crate::race::{Contender, Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use anyhow::Result;
use std::{fmt::Debug, hint::black_box};

const CSV_CORE: &str = "csv-core";

/// It gives `None` for text that is not well formed, which no row has.
type Reader<T> = (&'static str, fn(&[u8]) -> Option<T>);

fn row<T: Copy + PartialEq + Debug>(
    effort: Effort,
    work: &str,
    text: &[u8],
    readers: &[Reader<T>],
    targets: &[Target],
) -> Row {
    let contender = |&(name, read): &Reader<T>| {
        let work = move |found: &mut _| *found = read(black_box(text));
        Contender::new(name, None, work, |found| found.expect("well-formed text"))
    };
    let figures = race(effort.rounds(), text.len(), readers.iter().map(contender).collect());
    Row::new(work, "ns per byte", figures, targets)
}

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let checkers: [Reader<_>; 2] = [
        (OURS, |text| utf8::check(text).then_some(())),
        (BY_HAND, |text| utf8::check_by_hand(text).then_some(())),
    ];
    let counters: [Reader<_>; 3] = [
        (OURS, records::count),
        (BY_HAND, records::count_by_hand),
        (CSV_CORE, records::count_by_csv_core),
    ];
    let decoders: [Reader<_>; 2] = [(OURS, chunked::decode), (BY_HAND, chunked::decode_by_hand)];
    let length = effort.events();
    let (fourfold, level) = (Target::Times(4.0, BY_HAND), [Target::WithinPercent(5.0)]);
    let (mixed, ascii) = (utf8::prose("no ßя語🦀", length), utf8::prose("note ", length));
    let (short, long) = (chunked::message(16, length), chunked::message(4096, length));
    let for_csv = [fourfold, Target::Times(2.0, CSV_CORE)];
    Ok(vec![
        row(effort, "UTF-8, four lengths mixed", &mixed, &checkers, &[fourfold]),
        row(effort, "UTF-8, ASCII", &ascii, &checkers, &level),
        row(effort, "CSV, counting records", &records::table(length), &counters, &for_csv),
        row(effort, "Chunked HTTP, up to 16 bytes a chunk", &short, &decoders, &level),
        row(effort, "Chunked HTTP, up to 4,096", &long, &decoders, &level),
    ])
}
