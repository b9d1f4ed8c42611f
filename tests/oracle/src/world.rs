//! The context of every machine. It records each call, and answers from a seeded stream.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::future::{pending, poll_fn};
use std::task::Poll;
use std::time::Duration;

pub struct World {
    pub seed: u64,
    pub trace: Vec<String>,
    pub fault_percent: u8,
    /// The labels of the code that can fail, if not all can.
    pub fails_only_in: Option<Vec<String>>,
    pub mishaps: Mishaps,
    pub has_zero_times: bool,
    /// Whether assigned lengths differ by some microseconds. A field that is owed time, and is given
    /// back the value that it showed, counts as unchanged whatever it held in between.
    pub has_odd_times: bool,
    rng: Rng,
    /// Apart from `rng`, so that a fault does not change the answers that follow.
    fault_rng: Rng,
    serials: u64,
    /// How often it might have panicked.
    calls: u64,
}

/// What cuts calls short, besides errors.
#[derive(Clone, Copy, PartialEq)]
pub enum Mishaps {
    Never,
    Panics,
    /// Awaits that never end, so that their futures are dropped. The interpreter panics there.
    Hangs,
}

#[derive(Debug)]
pub struct Fault;

/// The payload of a panic that a script asked for.
pub struct Mishap;

thread_local! {
    /// Not in the world, since loading a save makes tokens without one.
    static ALIVE: RefCell<BTreeSet<(u64, u64)>> = RefCell::default();
}

#[derive(Serialize, Deserialize)]
#[serde(from = "TokenId")]
pub struct Token {
    world: u64,
    pub serial: u64,
}

#[derive(Deserialize)]
struct TokenId {
    world: u64,
    serial: u64,
}

impl From<TokenId> for Token {
    fn from(TokenId { world, serial }: TokenId) -> Self {
        let is_new = ALIVE.with_borrow_mut(|alive| alive.insert((world, serial)));
        assert!(is_new, "token {serial} exists twice");
        Self { world, serial }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        let was_alive = ALIVE.with_borrow_mut(|alive| alive.remove(&(self.world, self.serial)));
        assert!(was_alive, "token {} was dropped twice", self.serial);
    }
}

/// How a trace shows `None`.
const NO_TIME: u64 = 999_999;

pub fn micros(time: impl Into<Option<Duration>>) -> u64 {
    let Some(time) = time.into() else { return NO_TIME };
    assert_eq!(time.subsec_nanos() % 1_000, 0, "every time is whole microseconds");
    time.as_micros().try_into().unwrap()
}

/// Tells the events apart, as `Debug` prints them.
pub fn checksum(event: String) -> u64 {
    event.bytes().fold(0, |sum, byte| sum * 3 + u64::from(byte))
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            seed,
            trace: Vec::new(),
            fault_percent: 0,
            fails_only_in: None,
            mishaps: Mishaps::Never,
            has_zero_times: true,
            has_odd_times: false,
            fault_rng: rng.fork(),
            rng,
            serials: 100,
            calls: 0,
        }
    }

    pub fn note_live_tokens(&mut self) {
        let own = (self.seed, 0)..(self.seed, u64::MAX);
        let serials: Vec<_> =
            ALIVE.with_borrow(|alive| alive.range(own).map(|&(_, serial)| serial).collect());
        self.trace.push(format!("tokens {serials:?}"));
    }

    pub fn act(&mut self, label: &str, reads: &[u64]) {
        self.may_panic();
        self.trace.push(format!("{label} {reads:?}"));
    }

    pub fn guard(&mut self, label: &str, percent: u8, reads: &[u64]) -> bool {
        self.may_panic();
        let holds = self.rng.u8(..100) < percent;
        self.trace.push(format!("{label} {reads:?} -> {holds}"));
        holds
    }

    pub fn pick(&mut self, label: &str, count: usize) -> usize {
        self.may_panic();
        let branch = self.rng.usize(..count);
        self.trace.push(format!("{label} -> {branch}"));
        branch
    }

    pub fn time(&mut self, label: &str) -> Duration {
        self.length(label, true)
    }

    pub fn length(&mut self, label: &str, may_be_zero: bool) -> Duration {
        let choices =
            &[0, 10, 20, 20, 30, 45, 60][usize::from(!may_be_zero || !self.has_zero_times)..];
        let millis = choices[self.rng.usize(..choices.len())];
        let is_odd = self.has_odd_times && millis > 0 && label.starts_with("set");
        let time =
            Duration::from_micros(1_000 * millis + if is_odd { self.rng.u64(1..1_000) } else { 0 });
        self.trace.push(format!("{label} -> {time:?}"));
        time
    }

    pub fn optional_length(&mut self, label: &str, may_be_zero: bool) -> Option<Duration> {
        if self.rng.u8(..3) == 0 {
            self.trace.push(format!("{label} -> none"));
            return None;
        }
        Some(self.length(label, may_be_zero))
    }

    pub fn token(&mut self, label: &str) -> Token {
        // A default cannot await.
        if self.mishaps != Mishaps::Hangs || !label.starts_with("default") {
            self.may_panic();
        }
        self.serials += 1;
        self.trace.push(format!("{label} -> {}", self.serials));
        TokenId { world: self.seed, serial: self.serials }.into()
    }

    pub fn changed<S: Display>(
        &mut self,
        label: &str,
        from: Option<S>,
        to: S,
        cause: impl Display,
    ) {
        self.may_panic();
        let from = from.map_or("nowhere".into(), |state| state.to_string());
        self.trace.push(format!("{label}: {from} to {to} by {cause}"));
    }

    /// What a `trace` hook is told.
    pub fn step(
        &mut self,
        kind: impl Display,
        state: Option<impl Display>,
        cause: impl Display,
        arm: Option<usize>,
    ) {
        let state = state.map_or("the body".into(), |state| state.to_string());
        let arm = arm.map(|index| format!(", arm {index}")).unwrap_or_default();
        self.trace.push(format!("step {kind}: {state} by {cause}{arm}"));
    }

    pub fn or_fail(&mut self, label: &str) -> Result<&mut Self, Fault> {
        let can_fail = self.fails_only_in.as_ref().is_none_or(|all| all.iter().any(|l| l == label));
        if can_fail && self.fault_percent > 0 && self.fault_rng.u8(..100) < self.fault_percent {
            self.trace.push("fault".into());
            return Err(Fault);
        }
        Ok(self)
    }

    fn may_panic(&mut self) {
        if self.is_panic_next() {
            self.note_mishap();
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(Mishap));
        }
        self.calls += 1;
    }

    fn is_panic_next(&self) -> bool {
        self.mishaps != Mishaps::Never
            && Rng::with_seed(self.seed ^ (self.calls << 16)).u8(..20) == 0
    }

    fn note_mishap(&mut self) {
        self.calls += 1;
        self.trace.push("mishap".into());
    }

    /// Is pending once.
    pub async fn later(&mut self) -> &mut Self {
        if self.mishaps == Mishaps::Hangs && self.is_panic_next() {
            self.note_mishap();
            return pending().await;
        }
        let mut was_polled = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut was_polled, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        self
    }
}
