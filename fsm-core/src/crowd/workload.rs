//! Whether an update is long enough to share among threads.
//!
//! A member may take a nanosecond or a millisecond, so their number does not tell. The clock does,
//! and since an update ends alike on any number of threads, it decides nothing but the speed.

extern crate std;

use super::{Crowd, Member};
use core::{ops::DerefMut, time::Duration};
use std::time::Instant;

/// With less work, to wake sleeping threads and wait for them costs more than two of them save.
const LEAST_SHARED: Duration = Duration::from_micros(200);
/// To read the clock costs as much as a small crowd's update, so one in so many is timed.
const TIMED_EVERY: u8 = 16;

#[derive(Clone)]
pub struct Workload {
    /// How long the latest update that was timed would take one thread.
    pub latest: Option<Duration>,
    untimed: u8,
}

impl Workload {
    pub const UNKNOWN: Self = Self { latest: None, untimed: 0 };
}

/// Does the work, and tells how long it took if the platform has a clock.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Option<Duration>) {
    let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
    let start = has_clock.then(Instant::now);
    (work(), start.map(|start| start.elapsed()))
}

#[doc(hidden)]
impl<M: Member, B> Crowd<M, B> {
    #[inline]
    pub fn has_work_for_threads(&self) -> bool {
        let work = self.workload.latest.unwrap_or(Duration::from_nanos(self.len() as u64));
        work >= LEAST_SHARED && rayon::current_num_threads() > 1
    }

    /// Runs an update of a generated crowd on this thread, and keeps track of how long those take.
    #[inline]
    pub fn on_this_thread<C: DerefMut<Target = Self>, T>(
        crowd: &mut C,
        update: impl FnOnce(&mut C) -> T,
    ) -> T {
        if crowd.workload.untimed > 0 {
            crowd.workload.untimed -= 1;
            return update(crowd);
        }
        let (outcome, latest) = timed(|| update(crowd));
        crowd.workload = Workload { latest, untimed: TIMED_EVERY - 1 };
        outcome
    }
}
