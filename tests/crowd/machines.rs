//! Machines that between them use every feature that a crowd must know about.

use fsm_core::state_machine;
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::resume_unwind;
use std::time::Duration;

/// Each body rolls its own dice, so the order among members does not matter. Whatever its machine
/// runs goes into `trace`, and a guard that runs once too often changes every later roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub alarmed: bool,
    trace: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mishap;

/// How often, in a thousand risks, code fails and how often it panics.
#[derive(Clone, Copy, Default)]
pub struct Odds {
    pub error: u64,
    pub panic: u64,
}

impl Body {
    pub fn new(seed: u64) -> Self {
        Self { alarmed: false, trace: seed }
    }

    fn note(&mut self, what: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.trace, what).hash(&mut hasher);
        self.trace = hasher.finish();
    }

    fn roll(&mut self, sides: u64) -> u64 {
        self.note("roll");
        self.trace % sides
    }

    fn time(&mut self) -> Duration {
        let mut dice = fastrand::Rng::with_seed(self.roll(u64::MAX));
        any_time(&mut dice)
    }

    fn risk(&mut self, odds: Odds) -> Result<(), Mishap> {
        if self.roll(1000) < odds.panic {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(Mishap));
        }
        if self.roll(1000) < odds.error { Err(Mishap) } else { Ok(()) }
    }
}

/// Of every order of magnitude, and often a round number so that deadlines meet.
pub fn any_time(dice: &mut fastrand::Rng) -> Duration {
    match dice.u8(..100) {
        0..8 => Duration::ZERO,
        8..50 => Duration::from_millis(10 * dice.u64(1..30)),
        50..90 => Duration::from_nanos(dice.u64(..1 << 31)),
        90..97 => Duration::from_nanos(dice.u64(..) >> dice.u32(..64)),
        97..99 => Duration::from_secs(dice.u64(..) >> dice.u32(..40)),
        _ => Duration::MAX,
    }
}

state_machine! {
    /// Groups, interrupts, history, every kind of timer, and an end.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(crowd)]
    pub machine Sentry(me: &mut Body, odds: Odds) {
        #[derive(Clone, Debug, PartialEq)]
        events { Stun(time: Duration), Set(time: Duration), Poke, Recall, Retire }

        changed(change) { me.note((change.from, change.to)) }
        on Retire => Retired,

        state Duty {
            on Stun(time) => push Stunned { left: time },
            on Poke => Parked,
            after me.time() do { me.note("relief") }

            state Rest { after me.time() do { let _ = me.risk(odds); } => Walk }
            state Walk {
                when me.alarmed do { me.alarmed = false } => Load,
                when me.roll(12) == 0 => Aim,
                update(dt) { me.note(dt); let _ = me.risk(odds); }
                after 400ms => Rest,
            }
            state Aim {
                shots: u8 = 3,
                when *shots == 0 => Rest,
                every me.time() do { *shots -= 1 }
            }
            state Load {
                left: Duration = me.time(),
                on Set(time) do { me.note(*left); *left = time }
                after left if me.roll(2) == 0 => Rest,
                enter { let _ = me.risk(odds); }
            }
        }
        state Stunned {
            left: Duration,
            on Stun(time) | Set(time) do { me.note(*left); *left = left.saturating_add(time) }
            after left => pop,
        }
        state Parked { on Recall => history Duty, on Set(time) => Waiting { period: time } }
        state Waiting {
            period: Duration,
            beats: u8 = 0,
            every period do { *beats += 1 } => match *beats { 4 => Duty, _ => stay }
        }
        final state Retired
    }

    /// Regions, `done`, raised and deferred events, and errors.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(crowd, defer = 2)]
    pub machine Factory(me: &mut Body, odds: Odds) {
        type Error = Mishap;
        #[derive(Clone, Debug, PartialEq)]
        events { Order(time: Duration), Jam, Clear, Ring }

        changed(change) { me.note((change.from, change.to)) }
        on Ring do { me.note("ring"); me.risk(odds)? }

        state Closed {
            on Order(time) if me.roll(4) == 0 => Pressing { left: time },
            defer Order,
            after me.time() if me.risk(odds).map(|()| me.roll(2) == 0)? => Running,
        }
        parallel state Running {
            defer Order,
            done raise Ring => Closed,

            state Press {
                state Warming { after me.time() => Pressing { left: me.time() } }
                state Pressing {
                    left: Duration,
                    on Jam => push Jammed,
                    after left do { me.risk(odds)? } raise Ring => Pressed,
                }
                state Jammed { on Clear => pop, after 2s => pop }
                final state Pressed
            }
            state Belt {
                state Still { after me.time() => Moving, on Clear in Jammed => Moving }
                state Moving {
                    update(dt) { me.note(dt); me.risk(odds)? }
                    when me.alarmed || me.roll(6) == 0 raise Ring => Delivered,
                    on Jam => Still,
                }
                final state Delivered { enter { me.alarmed = false } }
            }
        }
    }

    /// Always comes to rest, so it can be given centuries at a time.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(crowd)]
    pub machine Glacier(me: &mut Body, odds: Odds) {
        #[derive(Clone, Debug, PartialEq)]
        events { Snow(time: Duration) }

        state Bare { on Snow(time) => Frozen { left: time } }
        state Frozen {
            left: Duration,
            on Snow(time) do { me.note(*left); *left = time }
            after me.time() do { me.note(*left); let _ = me.risk(odds); }
            after left => Melting,
        }
        state Melting { update(dt) { me.note(dt); let _ = me.risk(odds); } after 1s => Bare }
    }

    /// No timers at all.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(crowd)]
    pub machine Moth(me: &mut Body, odds: Odds) {
        #[derive(Clone, Debug, PartialEq)]
        events { Light, Dark }

        state Perched { on Light => Flying }
        state Flying {
            on Dark => Perched,
            when me.alarmed do { me.alarmed = false } => Circling,
            update(dt) { me.note(dt); let _ = me.risk(odds); }
        }
        state Circling { when me.roll(5) == 0 => Flying, when me.roll(9) == 0 => Perched }
    }
}
