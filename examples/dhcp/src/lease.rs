use core::net::Ipv4Addr;
use core::time::Duration;

/// What a DHCPOFFER proposes, or a DHCPACK grants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lease {
    /// The client's address.
    pub address: Ipv4Addr,
    /// The server's identifier.
    pub server: Ipv4Addr,
    /// How long it lasts. `None` is for ever.
    pub time: Option<Duration>,
    /// When to renew it, if the server says.
    pub t1: Option<Duration>,
    /// When to ask the other servers too, if the server says.
    pub t2: Option<Duration>,
}

// A lease counts from the request, so each timer is shorter by the `age` of that.
impl Lease {
    pub(crate) fn until_t1(&self, age: Duration) -> Option<Duration> {
        self.schedule().map(|(t1, _)| t1.saturating_sub(age))
    }

    pub(crate) fn until_t2(&self, age: Duration) -> Option<Duration> {
        self.schedule().map(|(_, t2)| t2.saturating_sub(age))
    }

    pub(crate) fn until_end(&self, age: Duration) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(age))
    }

    pub(crate) fn outlasts(&self, other: &Self) -> bool {
        self.time.unwrap_or(Duration::MAX) > other.time.unwrap_or(Duration::MAX)
    }

    /// T1 and T2. The defaults stand in for times that are out of order.
    fn schedule(&self) -> Option<(Duration, Duration)> {
        let time = self.time?;
        let defaults = (time / 2, time / 8 * 7);
        let (t1, t2) = (self.t1.unwrap_or(defaults.0), self.t2.unwrap_or(defaults.1));
        Some(if t1 < t2 && t2 < time { (t1, t2) } else { defaults })
    }
}
