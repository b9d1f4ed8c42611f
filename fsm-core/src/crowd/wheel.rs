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
    /// A list of the lowest level spans `1 << tick_bits` nanoseconds.
    tick_bits: u32,
    /// For each list, a time that no deadline in it comes before.
    earliest: [u64; TIMED_LISTS],
    /// A bit for each list that may have sleepers.
    occupied: u64,
}

impl Wheel {
    pub const fn new() -> Self {
        // The tick starts out at a sixtieth of a second.
        Self { now: Duration::ZERO, tick_bits: 24, earliest: [u64::MAX; TIMED_LISTS], occupied: 0 }
    }

    #[inline]
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Moves the clock on. Returns the time up to which sleepers must wake, and the lists to search
    /// for them. Whoever sleeps on in one of those must be [`enrol`](Self::enrol)led again.
    #[inline]
    pub fn turn(&mut self, dt: Duration) -> (Duration, impl Iterator<Item = usize> + use<>) {
        let end = self.now.checked_add(dt).filter(|&end| end <= LATEST_NOW);
        self.now = end.unwrap_or(Duration::ZERO);
        self.follow(dt);

        let limit = end.map_or(u64::MAX, nanos);
        let is_due = |list: usize| u64::from(self.earliest[list] <= limit) << list;
        let due = ones(self.occupied).map(is_due).sum::<u64>();
        self.occupied &= !due;
        ones(due).for_each(|list| self.earliest[list] = u64::MAX);
        (end.unwrap_or(Duration::MAX), ones(due))
    }

    /// The list for a sleeper whose deadline, on this clock, is yet to come.
    #[inline]
    pub fn enrol(&mut self, deadline: Duration) -> usize {
        let deadline = nanos(deadline);
        let ticks_left = (deadline - nanos(self.now)) >> self.tick_bits;
        let level = ((ticks_left | 1).ilog2() / LEVEL_BITS).min(LEVELS - 1);
        let turn = deadline >> self.tick_bits >> (level * LEVEL_BITS);
        let list = (level << LEVEL_BITS | turn as u32 & ((1 << LEVEL_BITS) - 1)) as usize;
        self.earliest[list] = self.earliest[list].min(deadline);
        self.occupied |= 1 << list;
        list
    }

    /// Keeps the tick near the length of an update, slowly enough to ignore an odd one.
    #[inline]
    fn follow(&mut self, dt: Duration) {
        let Some(bits) = nanos(dt.min(LATEST_NOW)).checked_ilog2() else { return };
        self.tick_bits += u32::from(self.tick_bits < bits);
        self.tick_bits -= u32::from(self.tick_bits > bits + 1);
    }
}

#[inline]
fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// The positions of the bits that are set.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let position = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
