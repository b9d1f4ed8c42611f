//! The crowd's clock, and which list a sleeper lies in.
//!
//! Deadlines that are near share a list with those of about the same update, and later ones with
//! ever more. That only saves work. A list is searched whenever its earliest deadline has come, so
//! no choice of list can make a timer late.

use core::time::Duration;

const LEVELS: u32 = 4;
const LEVEL_BITS: u32 = 4;
const TIMED_LISTS: usize = (LEVELS as usize) << LEVEL_BITS;
/// The list of those that wait for nothing but events.
pub const DORMANT: usize = TIMED_LISTS;
pub const LISTS: usize = TIMED_LISTS + 1;

/// The clock starts over before it passes this, about 146 years.
const LATEST_NOW: Duration = Duration::from_nanos(1 << 62);
/// A timer this long can be postponed by any reading of the clock without saturating.
pub const LONGEST_SLEEP: Duration = Duration::from_nanos(1 << 63);

#[derive(Clone)]
pub struct Wheel {
    now: Duration,
    /// How many updates have let time pass, and how many nanoseconds one usually takes.
    updates: u64,
    usual_dt: u64,
    /// `u64::MAX / usual_dt`, so that each sleeper costs a multiplication and not a division.
    rate: u64,
    /// For each list, a time that no deadline in it comes before.
    earliest: [u64; TIMED_LISTS],
    /// A bit for each list that may have sleepers.
    occupied: u64,
}

impl Wheel {
    pub const fn new() -> Self {
        let earliest = [u64::MAX; TIMED_LISTS];
        Self { now: Duration::ZERO, updates: 0, usual_dt: 1, rate: u64::MAX, earliest, occupied: 0 }
    }

    #[inline]
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Moves the clock on. Returns the time up to which sleepers must wake, and the lists to search
    /// for them. Whoever sleeps on in one of those must be [`enrol`](Self::enrol)led again.
    #[inline]
    pub fn turn(&mut self, dt: Duration) -> (u64, impl Iterator<Item = usize> + Clone + use<>) {
        let end = self.now.checked_add(dt).filter(|&end| end <= LATEST_NOW);
        self.now = end.unwrap_or(Duration::ZERO);
        self.count(nanos(dt.min(LATEST_NOW)));

        let end = end.map_or(u64::MAX, nanos);
        let is_due = |list: usize| u64::from(self.earliest[list] <= end) << list;
        let due = ones(self.occupied).map(is_due).sum::<u64>();
        self.occupied &= !due;
        ones(due).for_each(|list| self.earliest[list] = u64::MAX);
        (end, ones(due))
    }

    /// The list for a sleeper whose deadline, on this clock, is yet to come.
    #[inline]
    pub fn enrol(&mut self, deadline: u64) -> usize {
        let wait = deadline - nanos(self.now);
        let updates_left = ((u128::from(wait) * u128::from(self.rate)) >> u64::BITS) as u64;
        let level = ((updates_left | 1).ilog2() / LEVEL_BITS).min(LEVELS - 1);
        let turn = self.updates.wrapping_add(updates_left) >> (level * LEVEL_BITS);
        let list = (level << LEVEL_BITS | turn as u32 & ((1 << LEVEL_BITS) - 1)) as usize;
        self.earliest[list] = self.earliest[list].min(deadline);
        self.occupied |= 1 << list;
        list
    }

    /// Follows the length of an update, slowly enough to ignore an odd one.
    #[inline]
    fn count(&mut self, dt: u64) {
        if dt > 0 {
            let step = if self.updates == 0 { dt } else { self.usual_dt / 32 + 1 };
            self.usual_dt = dt.clamp(self.usual_dt.saturating_sub(step), self.usual_dt + step);
            self.rate = u64::MAX / self.usual_dt;
            self.updates = self.updates.wrapping_add(1);
        }
    }
}

/// What a save holds of the wheel, which decides the order in which sleepers wake.
#[cfg(feature = "serde")]
impl Wheel {
    /// The clock, the count of updates and their usual length.
    pub fn pace(&self) -> (Duration, u64, Duration) {
        (self.now, self.updates, Duration::from_nanos(self.usual_dt))
    }

    pub fn with_pace(now: Duration, updates: u64, usual_dt: Duration) -> Option<Self> {
        let is_possible = now <= LATEST_NOW && usual_dt <= LATEST_NOW && !usual_dt.is_zero();
        let usual_dt = is_possible.then(|| nanos(usual_dt))?;
        Some(Self { now, updates, usual_dt, rate: u64::MAX / usual_dt, ..Self::new() })
    }

    /// Each list that may have sleepers, and the time until it is searched.
    pub fn searches(&self) -> impl Iterator<Item = (usize, Duration)> {
        let left = |list: usize| Duration::from_nanos(self.earliest[list]).saturating_sub(self.now);
        ones(self.occupied).map(move |list| (list, left(list)))
    }

    /// Has a list searched after `wait` at the latest.
    pub fn search_within(&mut self, list: usize, wait: Duration) {
        let deadline = nanos(self.now + wait.min(LONGEST_SLEEP));
        self.earliest[list] = self.earliest[list].min(deadline);
        self.occupied |= 1 << list;
    }
}

/// Whether the sleepers of a list are due in about the same update.
#[inline]
pub fn is_near(list: usize) -> bool {
    list < 1 << LEVEL_BITS
}

#[inline]
pub fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// The positions of the bits that are set.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let position = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
