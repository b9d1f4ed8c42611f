//! Contexts and helpers that the topics share.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A context that records what user code ran.
#[derive(Default)]
pub struct Log(Vec<String>);

impl Log {
    pub fn note(&mut self, entry: impl ToString) {
        self.0.push(entry.to_string());
    }

    /// Records the entry, and gives the value back.
    pub fn pass<T>(&mut self, entry: &str, value: T) -> T {
        self.note(entry);
        value
    }

    /// The entries since the last call, separated by commas.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(", ")
    }
}

/// Counts tokens: a leak leaves the count too high, and a double drop too low.
#[derive(Default)]
pub struct Ledger(Arc<AtomicIsize>);

/// Neither `Clone` nor `Default`.
#[derive(Debug)]
pub struct Token {
    pub id: u32,
    alive: Arc<AtomicIsize>,
}

impl Ledger {
    pub fn token(&self, id: u32) -> Token {
        self.0.fetch_add(1, Ordering::Relaxed);
        Token { id, alive: self.0.clone() }
    }

    pub fn alive(&self) -> isize {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.alive.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Is pending once.
pub async fn yield_now() {
    let mut was_polled = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut was_polled, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// Polls the future at most `polls` times, then drops it.
pub fn poll_times<T>(polls: usize, future: impl Future<Output = T>) -> Option<T> {
    let mut future = pin!(future);
    (0..polls).find_map(|_| match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    poll_times(1_000, future).expect("the future waits for nothing")
}
