//! A length of time in eight bytes.

use core::time::Duration;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const MOST_SECONDS: u64 = u64::MAX >> 30;
/// Small processors have no 64-bit division, so there a second is worth the next power of two.
const SMALL_SECOND: u64 = 1 << 30;
const NATIVE_SECOND: u64 = if usize::BITS < 64 { SMALL_SECOND } else { NANOS_PER_SECOND };

/// Whole nanoseconds, up to about 544 years, or never. Values compare as integers.
///
/// Each whole second counts for `SECOND`, and each nanosecond beyond those for one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Units<const SECOND: u64>(u64);

pub type Wait = Units<NATIVE_SECOND>;

impl<const SECOND: u64> Units<SECOND> {
    pub const NEVER: Self = Self(u64::MAX);
    /// Later than the end of any update, so that a timer of zero length sits the current one out.
    pub(super) const NEXT_UPDATE: Self = Self(u64::MAX - 1);
    /// The same, and that update gives the timer its length.
    pub(super) const UNARMED: Self = Self(u64::MAX - 3);
    pub(crate) const ZERO: Self = Self(0);
    const LONGEST: Self = Self(MOST_SECONDS * SECOND + (NANOS_PER_SECOND - 1));
    pub(super) const HALFWAY: Self = Self(MOST_SECONDS / 2 * SECOND);
    /// How many values are skipped after the last nanosecond of each second.
    const GAP: u64 = SECOND - NANOS_PER_SECOND;

    #[inline]
    pub const fn new(time: Duration) -> Self {
        if time.as_secs() > MOST_SECONDS {
            return Self::LONGEST;
        }
        Self(time.as_secs() * SECOND + time.subsec_nanos() as u64)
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
    #[inline]
    pub(super) fn is_for_next_update(self) -> bool {
        let unarmed_bit = if cfg!(feature = "serde") { 2 } else { 0 };
        self.0 | unarmed_bit == Self::NEXT_UPDATE.0
    }

    /// The length of a wait that is counting.
    #[inline]
    pub(crate) fn duration(self) -> Duration {
        // The bound never applies. It lets the compiler drop the carry in `Duration::new`.
        let nanos = (self.0 % SECOND).min(NANOS_PER_SECOND - 1);
        Duration::new(self.0 / SECOND, nanos as u32)
    }

    /// What is left after `passed`, which is no longer than this.
    #[inline]
    pub(super) fn minus(self, passed: Self) -> Self {
        let borrows = Self::GAP > 0 && self.0 % SECOND < passed.0 % SECOND;
        Self(self.0 - passed.0 - u64::from(borrows) * Self::GAP)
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
        let carries = Self::GAP > 0 && self.0 % SECOND + delay.0 % SECOND >= NANOS_PER_SECOND;
        let carry = u64::from(carries) * Self::GAP;
        Self(self.0.saturating_add(delay.0 + carry)).min(Self::LONGEST)
    }

    /// The length of a wait that is counting.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn nanos(self) -> u64 {
        self.0 - self.0 / SECOND * Self::GAP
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

impl<const SECOND: u64> core::fmt::Debug for Units<SECOND> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.duration().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_duration<const SECOND: u64>() {
        let seconds = [0, 1, 2, 1_000, MOST_SECONDS];
        let nanos = [0, 1, 499_999_999, 999_999_998, 999_999_999];
        let times = || seconds.iter().flat_map(|&s| nanos.map(|n| Duration::new(s, n)));
        for (a, b) in times().flat_map(|a| times().map(move |b| (a, b))) {
            assert!(!Units::<SECOND>::new(a).is_for_next_update());
            assert_eq!(Units::<SECOND>::new(a).cmp(&Units::<SECOND>::new(b)), a.cmp(&b));
            assert_eq!(Units::<SECOND>::new(b) < Units::<SECOND>::new(a).just_over(), b <= a);
            assert!(
                Units::<SECOND>::new(a).plus(Units::<SECOND>::new(b))
                    == Units::<SECOND>::new(a + b)
            );
            if let Some(left) = a.checked_sub(b) {
                assert_eq!(Units::<SECOND>::new(a).minus(Units::<SECOND>::new(b)).duration(), left);
                assert!(
                    Units::<SECOND>::new(a).minus(Units::<SECOND>::new(b))
                        == Units::<SECOND>::new(left)
                );
            }
        }
    }

    fn saturates_below_the_sentinels<const SECOND: u64>() {
        assert!(Units::<SECOND>::new(Duration::MAX).is_counting());
        assert!(
            Units::<SECOND>::NEXT_UPDATE.is_for_next_update()
                && !Units::<SECOND>::NEVER.is_for_next_update()
        );
        assert!(Units::<SECOND>::new(Duration::MAX).just_over() < Units::<SECOND>::UNARMED);
        assert!(!Units::<SECOND>::UNARMED.is_counting());
        assert_eq!(Units::<SECOND>::UNARMED.is_for_next_update(), cfg!(feature = "serde"));
    }

    #[test]
    fn is_exact_on_large_and_small_processors() {
        agrees_with_duration::<NANOS_PER_SECOND>();
        agrees_with_duration::<SMALL_SECOND>();
    }

    #[test]
    fn saturates_on_large_and_small_processors() {
        saturates_below_the_sentinels::<NANOS_PER_SECOND>();
        saturates_below_the_sentinels::<SMALL_SECOND>();
    }
}
