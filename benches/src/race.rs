//! Times contenders in turns, so that whatever else the machine is doing falls on all alike.

use crate::row::Figure;
use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Full,
    /// Just enough to show that everything runs and agrees.
    Smoke,
}

impl Effort {
    pub fn pick<T>(self, full: T, smoke: T) -> T {
        if self == Self::Full { full } else { smoke }
    }

    /// How many rounds to give work of about a millisecond.
    pub fn rounds(self) -> usize {
        self.pick(if cfg!(debug_assertions) { 10 } else { 200 }, 2)
    }

    /// Events in a round: far more than a branch predictor can learn by heart.
    pub fn events(self) -> usize {
        self.pick(1 << 18, 1 << 10)
    }
}

pub struct Contender<'a, Outcome> {
    name: &'static str,
    round: Box<dyn FnMut() -> (Duration, Outcome) + 'a>,
}

impl<'a, Outcome> Contender<'a, Outcome> {
    /// Each round times `work`, then reads the `outcome` off the clock. `state` lasts the race.
    pub fn new<State: 'a>(
        name: &'static str,
        mut state: State,
        mut work: impl FnMut(&mut State) + 'a,
        outcome: impl Fn(&State) -> Outcome + 'a,
    ) -> Self {
        let round = move || {
            let start = Instant::now();
            apart(&mut work, black_box(&mut state));
            (start.elapsed(), outcome(&state))
        };
        Self { name, round: Box::new(round) }
    }
}

/// Gives each contender's work a function of its own, compiled without regard to the harness.
#[inline(never)]
fn apart<State>(work: &mut impl FnMut(&mut State), state: &mut State) {
    work(state);
}

/// Each contender's best round, in nanoseconds for each of the round's `units` of work.
///
/// # Panics
/// If the contenders' outcomes differ after any round.
pub fn race<Outcome: PartialEq + Debug>(
    rounds: usize,
    units: usize,
    mut contenders: Vec<Contender<Outcome>>,
) -> Vec<Figure> {
    let mut best = vec![Duration::MAX; contenders.len()];
    for round in 0..rounds {
        let mut first = None;
        for (Contender { name, round: run }, best) in contenders.iter_mut().zip(&mut best) {
            let (time, outcome) = run();
            *best = time.min(*best);
            match &first {
                None => first = Some((*name, outcome)),
                Some((other, expected)) => {
                    assert_eq!(&outcome, expected, "{name} and {other} differ in round {round}");
                }
            }
        }
    }
    let figure = |(contender, best): (&Contender<Outcome>, Duration)| Figure {
        name: contender.name,
        value: best.as_secs_f64() * 1e9 / units as f64,
    };
    contenders.iter().zip(best).map(figure).collect()
}
