//! What a machine with a `trace` hook knows of its own text.

use crate::Named;
use core::fmt;

/// The enum of state ids of a machine that has a `trace` hook. The macro implements it.
pub trait Traced: Named {
    /// The machine that the ids belong to.
    const DECLARATION: &'static Declaration;
}

/// A machine, as it was written.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Declaration {
    /// The machine's name.
    pub name: &'static str,
    /// The file that declares it, spelt as by `file!()`.
    pub file: &'static str,
    /// Changes when a state or the text of an arm does, and not with layout or comments.
    pub fingerprint: u64,
    /// The same as the machine's `ARMS`.
    pub arms: &'static [Arm],
}

/// An arm, as it was written. It displays as its text and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Arm {
    /// Its position in the machine's `ARMS`.
    pub index: usize,
    /// The arm on one line, with `do { .. }` for its block.
    pub text: &'static str,
    /// Its file, spelt as by `file!()`.
    pub file: &'static str,
    /// The line of its first word, counted from 1.
    pub line: u32,
    pub(super) has_pattern: bool,
    pub(super) has_guard: bool,
}

impl Arm {
    pub(super) fn why_passed(&self) -> &'static str {
        match (self.has_pattern, self.has_guard) {
            (true, true) => "its pattern or its guard does not hold",
            (true, false) => "its pattern does not match",
            (false, _) => "its guard is false",
        }
    }
}

impl fmt::Display for Arm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}:{}", self.text, self.file, self.line)
    }
}
