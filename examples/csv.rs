//! Checks CSV and counts its records, one byte at a time.
//!
//! It shows a machine over bytes. Its patterns are literals, so each byte indexes a table, and only
//! the end of a record costs a branch.
//!
//! ```text
//! cargo run --release --example csv < data.csv
//! ```

use std::io::{Read, stdin};

fsm_core::state_machine! {
    /// RFC 4180, with any line ends. An empty line is no record.
    pub machine Csv(records: &mut u64) {
        events { Byte(byte: u8), End }

        state Between {
            on Byte(b'\r' | b'\n') | End,
            on Byte(b'"') => Quoted,
            on Byte(b',') => Separated,
            on Byte => Bare,
        }
        state Separated {
            on Byte(b'\r' | b'\n') | End do { *records += 1 } => Between,
            on Byte(b'"') => Quoted,
            on Byte(b','),
            on Byte => Bare,
        }
        state Bare {
            on Byte(b'\r' | b'\n') | End do { *records += 1 } => Between,
            on Byte(b',') => Separated,
            on Byte,
        }
        state Quoted {
            on Byte(b'"') => Closed,
            on Byte,
        }
        /// After a quote that ends the field, unless another follows.
        state Closed {
            on Byte(b'\r' | b'\n') | End do { *records += 1 } => Between,
            on Byte(b'"') => Quoted,
            on Byte(b',') => Separated,
        }
    }
}

pub fn count_records(text: &[u8]) -> Result<u64, String> {
    let mut records = 0;
    let mut csv = Csv::new(&mut records);
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    for &byte in text {
        if csv.handle(CsvEvent::Byte(byte), &mut records).is_err() {
            return Err(format!("record {} has text after a closing quote", records + 1));
        }
    }
    match csv.handle(CsvEvent::End, &mut records) {
        Ok(()) => Ok(records),
        Err(_) => Err(format!("record {} has a quote that is never closed", records + 1)),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut text = Vec::new();
    stdin().read_to_end(&mut text)?;
    println!("{} records", count_records(&text)?);
    Ok(())
}

#[test]
fn counts_records_however_they_end() {
    let text = "\u{feff}\"name\",note\r\nAda,\"two\nlines, \"\"quoted\"\"\"\n\n,\rlast,";
    assert_eq!(count_records(text.as_bytes()), Ok(4));
    assert_eq!(count_records(b""), Ok(0));
}

#[test]
fn says_which_record_is_wrong() {
    assert_eq!(count_records(b"a\n\"b\"c").unwrap_err(), "record 2 has text after a closing quote");
    assert_eq!(count_records(b"\"a").unwrap_err(), "record 1 has a quote that is never closed");
}
