//! Text without an allocator. Serde's `collect_str` needs one in most formats.

use super::read::{AsText, ReadText};
use crate::time::Wait;
use core::fmt::{self, Display, Write};
use core::time::Duration;
use serde::de::{DeserializeSeed, Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The first `N` bytes of some text.
#[derive(Clone, Copy)]
pub(super) struct Text<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Text<N> {
    pub fn of(value: impl Display) -> Self {
        let mut text = Self { bytes: [0; N], len: 0 };
        // It fails only to say that the rest was cut off.
        _ = write!(text, "{value}");
        text
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl<const N: usize> Write for Text<N> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let room = more.len().min(N - self.len);
        let kept = (0..=room).rfind(|&end| more.is_char_boundary(end)).unwrap_or(0);
        self.bytes[self.len..][..kept].copy_from_slice(&more.as_bytes()[..kept]);
        self.len += kept;
        if kept == more.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl<const N: usize> Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// For a value that is no longer than two times and a word.
pub fn serialize_text<S: Serializer>(value: impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(Text::<64>::of(value).as_str())
}

/// Decimal seconds, exactly: `2s`, `0.25s`.
pub struct Seconds(pub Duration);

impl Seconds {
    const DECIMALS: usize = 9;

    /// A time that a timer can hold.
    pub(super) fn parse(text: &str) -> Option<Duration> {
        Self::parse_any(text).filter(|&time| Wait::new(time).duration() == time)
    }

    pub(super) fn parse_any(text: &str) -> Option<Duration> {
        let number = text.strip_suffix('s')?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
        if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let missing = Self::DECIMALS.checked_sub(fraction.len())?;
        let nanos = fraction.parse::<u32>().ok()? * 10_u32.pow(missing as u32);
        Some(Duration::new(whole.parse().ok()?, nanos))
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, mut fraction, mut width) =
            (self.0.as_secs(), self.0.subsec_nanos(), Self::DECIMALS);
        if fraction == 0 {
            return write!(f, "{whole}s");
        }
        while fraction % 10 == 0 {
            (fraction, width) = (fraction / 10, width - 1);
        }
        write!(f, "{whole}.{fraction:0width$}s")
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_text(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AsText(SecondsText).deserialize(deserializer)
    }
}

struct SecondsText;

impl ReadText for SecondsText {
    type Value = Seconds;
    const EXPECTED: &'static str =
        "a time such as \"0.25s\", in whole nanoseconds and under 544 years";

    fn read<E: Error>(self, text: &str) -> Result<Seconds, E> {
        let time = Seconds::parse(text).map(Seconds);
        time.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}
