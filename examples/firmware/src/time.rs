//! The two ways in which the hand-written button can count time.

use core::time::Duration;

/// A length of time that converts to and from the board's timer, which counts microseconds.
pub trait Time: Copy + Ord {
    fn of_micros(micros: u32) -> Self;
    fn micros(self) -> u32;
    fn minus(self, other: Self) -> Self;
}

impl Time for Duration {
    fn of_micros(micros: u32) -> Self {
        Self::from_micros(micros.into())
    }

    fn micros(self) -> u32 {
        self.as_micros() as u32
    }

    fn minus(self, other: Self) -> Self {
        self.saturating_sub(other)
    }
}

impl Time for u32 {
    fn of_micros(micros: u32) -> Self {
        micros
    }

    fn micros(self) -> u32 {
        self
    }

    fn minus(self, other: Self) -> Self {
        self.saturating_sub(other)
    }
}
