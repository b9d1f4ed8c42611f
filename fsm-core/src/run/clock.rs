//! The time source of `run`.

use core::time::Duration;

/// A source of time for an async machine's `run`, on any executor.
pub trait Clock {
    /// The time since some fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// Completes once [`now`](Self::now) has reached `deadline`.
    fn sleep_until(&self, deadline: Duration) -> impl Future<Output = ()>;
}

impl<C: Clock> Clock for &C {
    fn now(&self) -> Duration {
        C::now(self)
    }

    fn sleep_until(&self, deadline: Duration) -> impl Future<Output = ()> {
        C::sleep_until(self, deadline)
    }
}

/// Tokio's clock. It follows `tokio::time::pause`, so tests need not wait.
#[cfg(feature = "tokio")]
#[derive(Clone, Copy, Debug)]
pub struct TokioClock {
    origin: tokio::time::Instant,
}

#[cfg(feature = "tokio")]
impl TokioClock {
    /// A clock that reads zero now.
    #[must_use]
    pub fn new() -> Self {
        Self { origin: tokio::time::Instant::now() }
    }
}

#[cfg(feature = "tokio")]
impl Default for TokioClock {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "tokio")]
impl Clock for TokioClock {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn sleep_until(&self, deadline: Duration) -> impl Future<Output = ()> {
        // Unlike adding to an `Instant`, `sleep` accepts any length.
        tokio::time::sleep(deadline.saturating_sub(self.now()))
    }
}
