//! A length of time in eight bytes.

use core::time::Duration;

const NANOS_BITS: u32 = 30;
const NANOS_MASK: u64 = (1 << NANOS_BITS) - 1;
const NANOS_PER_SECOND: u64 = 1_000_000_000;
const MOST_SECONDS: u64 = u64::MAX >> NANOS_BITS;

/// Whole nanoseconds, up to about 544 years, or never.
///
/// Seconds and nanoseconds keep bits of their own. Values then compare as integers, and convert
/// to and from `Duration` without the 64-bit division that small processors lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wait(u64);

impl Wait {
    pub const NEVER: Self = Self(u64::MAX);
    /// Later than the end of any update, so that a timer of zero length sits the current one out.
    pub(super) const NEXT_UPDATE: Self = Self(u64::MAX - 1);
    /// The same, and that update gives the timer its length.
    pub(super) const UNARMED: Self = Self(u64::MAX - 3);
    pub(crate) const ZERO: Self = Self(0);
    const LONGEST: Self = Self(MOST_SECONDS << NANOS_BITS | (NANOS_PER_SECOND - 1));
    pub(super) const HALFWAY: Self = Self((MOST_SECONDS / 2) << NANOS_BITS);

    #[inline]
    pub const fn new(time: Duration) -> Self {
        if time.as_secs() > MOST_SECONDS {
            return Self::LONGEST;
        }
        Self(time.as_secs() << NANOS_BITS | time.subsec_nanos() as u64)
    }

    /// All of a wait that is under four seconds.
    #[inline]
    pub(super) const fn low_word(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn of_low_word(word: u32) -> Self {
        Self(word.into())
    }

    #[inline]
    pub(crate) fn is_counting(self) -> bool {
        self <= Self::LONGEST
    }

    /// Whether it is [`Self::NEXT_UPDATE`] or [`Self::UNARMED`], which only a save gives.
    ///
    /// No other wait has these low bits, so a 32-bit processor need compare only one word.
    #[inline]
    pub(super) fn is_for_next_update(self) -> bool {
        let unarmed_bit = if cfg!(feature = "serde") { 2 } else { 0 };
        self.low_word() | unarmed_bit == Self::NEXT_UPDATE.low_word()
    }

    /// The length of a wait that is counting.
    #[inline]
    pub(crate) fn duration(self) -> Duration {
        // The bound never applies. It lets the compiler drop the carry in `Duration::new`.
        let nanos = (self.0 & NANOS_MASK).min(NANOS_PER_SECOND - 1);
        Duration::new(self.0 >> NANOS_BITS, nanos as u32)
    }

    /// What is left after `passed`, which is no longer than this.
    #[inline]
    pub(super) fn minus(self, passed: Self) -> Self {
        let borrows = self.0 & NANOS_MASK < passed.0 & NANOS_MASK;
        Self(self.0 - passed.0 - u64::from(borrows) * (NANOS_MASK + 1 - NANOS_PER_SECOND))
    }

    /// What is left after `passed`, if anything.
    #[inline]
    pub(super) fn beyond(self, passed: Self) -> Self {
        self.minus(passed.min(self))
    }

    /// A longer wait, if this one is counting.
    #[inline]
    pub(super) fn delayed(self, delay: Self) -> Self {
        if self.is_counting() { self.plus(delay) } else { self }
    }

    /// The sum of two waits that are counting.
    #[inline]
    pub(crate) fn plus(self, delay: Self) -> Self {
        let carries = (self.0 & NANOS_MASK) + (delay.0 & NANOS_MASK) >= NANOS_PER_SECOND;
        let carry = u64::from(carries) * (NANOS_MASK + 1 - NANOS_PER_SECOND);
        Self(self.0.saturating_add(delay.0 + carry)).min(Self::LONGEST)
    }

    /// The length of a wait that is counting.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn nanos(self) -> u64 {
        (self.0 >> NANOS_BITS) * NANOS_PER_SECOND + (self.0 & NANOS_MASK)
    }

    /// A bound that this wait is below, and no longer one.
    #[inline]
    pub(super) fn just_over(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline]
    pub fn sooner(self, other: Self) -> Self {
        self.min(other)
    }

    /// The wait as `next_deadline` reports it.
    #[inline]
    pub fn deadline(self) -> Option<Duration> {
        (self != Self::NEVER).then(|| self.duration())
    }
}

impl core::fmt::Debug for Wait {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.duration().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_duration() {
        let seconds = [0, 1, 2, 1_000, MOST_SECONDS];
        let nanos = [0, 1, 499_999_999, 999_999_998, 999_999_999];
        let times = || seconds.iter().flat_map(|&s| nanos.map(|n| Duration::new(s, n)));
        for (a, b) in times().flat_map(|a| times().map(move |b| (a, b))) {
            assert!(!Wait::new(a).is_for_next_update());
            assert_eq!(Wait::new(a).cmp(&Wait::new(b)), a.cmp(&b));
            assert_eq!(Wait::new(b) < Wait::new(a).just_over(), b <= a);
            assert!(Wait::new(a).plus(Wait::new(b)) == Wait::new(a + b));
            if let Some(left) = a.checked_sub(b) {
                assert_eq!(Wait::new(a).minus(Wait::new(b)).duration(), left);
                assert!(Wait::new(a).minus(Wait::new(b)) == Wait::new(left));
            }
        }
    }

    #[test]
    fn saturates_below_the_sentinels() {
        assert!(Wait::new(Duration::MAX).is_counting());
        assert!(Wait::NEXT_UPDATE.is_for_next_update() && !Wait::NEVER.is_for_next_update());
        assert!(Wait::new(Duration::MAX).just_over() < Wait::UNARMED);
        assert!(!Wait::UNARMED.is_counting());
        assert_eq!(Wait::UNARMED.is_for_next_update(), cfg!(feature = "serde"));
    }
}
