//! How long the client waits: sections 4.1, 4.4.1 and 4.4.5 of the RFC.

use core::time::Duration;

/// From 1 to 10 s, so that hosts which start together do not ask together.
pub fn start_delay(random: u32) -> Duration {
    Duration::from_millis((1000 + random % 9001).into())
}

/// 4 s, doubled for each retransmission up to 64 s, give or take a second.
pub fn back_off(resent: u32, random: u32) -> Duration {
    Duration::from_millis(((4000 << resent.min(4)) - 1000 + random % 2001).into())
}

/// Half of the time that is left, and at least a minute.
pub fn half_of(left: Option<Duration>) -> Duration {
    (left.unwrap_or_default() / 2).max(Duration::from_secs(60))
}
