//! Plays seeded scripts on a crowd and on lone machines, and compares them after every step.

use crate::machines::*;
use crate::threads::{on_threads, share_next_update};
use fastrand::Rng;
use fsm_core::crowd::{Id, Stale, Undelivered};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// Makes the calls of machines with and without `type Error` look alike.
trait Outcome {
    fn errors(self) -> Vec<Option<Id>>;
}

impl Outcome for () {
    fn errors(self) -> Vec<Option<Id>> {
        Vec::new()
    }
}

impl Outcome for Result<(), Mishap> {
    fn errors(self) -> Vec<Option<Id>> {
        self.err().map(|_| None).into_iter().collect()
    }
}

impl Outcome for Result<(), fsm_core::crowd::Failures<Mishap>> {
    fn errors(self) -> Vec<Option<Id>> {
        self.err().into_iter().flatten().map(|(id, _)| Some(id)).collect()
    }
}

fn caught<T>(call: impl FnOnce() -> T) -> Option<T> {
    let check = |payload: Box<dyn std::any::Any + Send>| assert!(payload.is::<Mishap>());
    catch_unwind(AssertUnwindSafe(call)).map_err(check).ok()
}

/// Runs of steady frames, as in a game, between steps of any length up to `longest`.
fn frame_length(dice: &mut Rng, step: usize, longest: Duration) -> Duration {
    match step / 40 % 3 {
        0 => Duration::from_millis(10),
        1 => Duration::from_nanos(dice.u64(14_000_000..20_000_000)),
        _ => any_time(dice).min(longest),
    }
}

macro_rules! lockstep {
    ($module:ident: $machine:ident, $crowd:ident, $longest:expr, $event:expr, $deadline:expr) => {
        mod $module {
            use super::*;

            type Lone = ($machine, Body);

            #[derive(Default)]
            struct Game {
                crowd: $crowd,
                lone: BTreeMap<Id, Lone>,
                ids: Vec<Id>,
                odds: Odds,
                panics: usize,
                /// Those that failed in each update, in the order given.
                failed: Vec<Option<Id>>,
                is_shared: bool,
            }

            impl Game {
                fn play(seed: u64, members: usize, steps: usize, odds: Odds) -> Self {
                    Self::default().played(seed, members, steps, odds)
                }

                fn play_on(threads: usize, seed: u64, members: usize, odds: Odds) -> Self {
                    let game = Self { is_shared: threads > 1, ..Self::default() };
                    on_threads(threads, || game.played(seed, members, 100, odds))
                }

                fn played(self, seed: u64, members: usize, steps: usize, odds: Odds) -> Self {
                    let (dice, mut game) = (&mut Rng::with_seed(seed), self);
                    (0..members).for_each(|_| game.spawn(dice));
                    game.odds = odds;
                    for step in 0..steps {
                        for _ in 0..dice.usize(..members / 8 + 3) {
                            game.meddle(dice);
                        }
                        game.update(frame_length(dice, step, $longest));
                        if step % 45 == 44 {
                            game.reload();
                        }
                        game.compare(step % 16 == 15);
                    }
                    game
                }

                fn reload(&mut self) {
                    let save = postcard::to_allocvec(&self.crowd).unwrap();
                    self.crowd = postcard::from_bytes(&save).unwrap();
                    assert!(postcard::to_allocvec(&self.crowd).unwrap() == save);
                }

                fn spawn(&mut self, dice: &mut Rng) {
                    let (mut body, odds) = (Body::new(dice.u64(..)), Odds::default());
                    let id = self.crowd.spawn(body.clone(), odds);
                    let machine = $machine::new(&mut body, odds);
                    assert!(self.lone.insert(id, (machine, body)).is_none());
                    self.ids.push(id);
                }

                fn meddle(&mut self, dice: &mut Rng) {
                    let (id, odds) = (self.ids[dice.usize(..self.ids.len())], self.odds);
                    let (crowd, lone) = (&mut self.crowd, self.lone.get_mut(&id));
                    match (dice.u8(..16), lone) {
                        (0, _) => self.spawn(dice),
                        (1, _) => {
                            assert_eq!(crowd.remove(id), self.lone.remove(&id).ok_or(Stale { id }));
                        }
                        (_, None) => {
                            let event = $event(dice);
                            let stale = Undelivered::Stale { id, event: event.clone() };
                            assert_eq!(crowd.handle(id, event, odds), Err(stale));
                            assert_eq!(crowd.get(id), Err(Stale { id }));
                        }
                        (2..6, Some((_, body))) => {
                            (body.alarmed, crowd.get_mut(id).unwrap().alarmed) = (true, true);
                        }
                        (6, Some((machine, _))) => assert_eq!(crowd.machine(id), Ok(&*machine)),
                        (_, Some((machine, body))) => {
                            let event = $event(dice);
                            let expected = caught(|| machine.handle(event.clone(), body, odds));
                            let expected = expected.map(|result| result.map_err(Into::into));
                            assert_eq!(caught(|| crowd.handle(id, event, odds)), expected);
                        }
                    }
                }

                fn update(&mut self, dt: Duration) {
                    let odds = self.odds;
                    let update = |(machine, body): &mut Lone| {
                        caught(|| !machine.update(dt, body, odds).errors().is_empty())
                    };
                    let update_all = || {
                        if !self.is_shared {
                            return self.crowd.update(dt, odds).errors();
                        }
                        share_next_update(&mut self.crowd);
                        self.crowd.par_update(dt, odds).errors()
                    };
                    let Some(failed) = caught(update_all) else {
                        // A panic ends the frame, so each member has had it or has not.
                        let mut copy = self.crowd.clone();
                        for (&id, lone) in &mut self.lone {
                            if copy.remove(id).as_ref() != Ok(lone) {
                                update(lone);
                            }
                        }
                        self.panics += 1;
                        return self.compare(true);
                    };
                    let lone = self.lone.iter_mut();
                    let expected = lone.filter_map(|(&id, it)| update(it).unwrap().then_some(id));
                    let expected: BTreeSet<_> = expected.map(Some).collect();
                    self.failed.extend(&failed);
                    assert_eq!(
                        (failed.len(), BTreeSet::from_iter(failed)),
                        (expected.len(), expected)
                    );
                }

                fn compare(&mut self, machines_too: bool) {
                    assert_eq!(self.crowd.len(), self.lone.len());
                    assert_eq!(self.crowd.iter().count(), self.lone.len());
                    for (id, state, body) in self.crowd.iter() {
                        let (machine, expected) = &self.lone[&id];
                        assert_eq!((state, body), (machine.state(), expected));
                        assert_eq!(
                            (self.crowd.state(id), self.crowd.get(id)),
                            (Ok(state), Ok(body))
                        );
                        assert_eq!(self.crowd.next_deadline(id), Ok($deadline(machine)));
                    }
                    if machines_too {
                        for (&id, (machine, _)) in &self.lone {
                            assert_eq!(self.crowd.machine(id), Ok(machine));
                        }
                    }
                }
            }

            #[test]
            fn members_behave_as_lone_machines() {
                for (seed, members) in [1, 2, 5, 20, 20, 60, 60, 300].into_iter().enumerate() {
                    Game::play(seed as u64, members, 360, Odds::default());
                }
            }

            #[test]
            fn errors_and_panics_lose_no_member() {
                let odds = Odds { error: 60, panic: 15 };
                let games = [3, 20, 60, 200].map(|members| Game::play(7, members, 360, odds));
                assert!(games.iter().map(|game| game.panics).sum::<usize>() > 20);
                let can_fail = stringify!($machine) == "Factory";
                assert_eq!(games.iter().any(|game| !game.failed.is_empty()), can_fail);
            }

            #[test]
            fn the_order_is_the_same_on_every_run() {
                let order = || {
                    let game = Game::play(3, 100, 60, Odds::default());
                    game.crowd.iter().map(|(id, ..)| id).collect::<Vec<_>>()
                };
                assert_eq!(order(), order());
            }

            #[test]
            fn threads_leave_the_order_and_the_errors_as_one_would() {
                let odds = Odds { error: 60, panic: 0 };
                for (seed, threads, members) in [(11, 2, 300), (12, 3, 3), (13, 7, 100)] {
                    let [alone, shared] = [1, threads].map(|threads| {
                        let Game { crowd, failed, .. } =
                            Game::play_on(threads, seed, members, odds);
                        (postcard::to_allocvec(&crowd).unwrap(), failed)
                    });
                    assert!(alone == shared, "on {threads} threads");
                }
            }

            #[test]
            fn a_panic_on_any_thread_loses_no_member() {
                assert!(Game::play_on(3, 14, 200, Odds { error: 60, panic: 15 }).panics > 0);
            }

            #[test]
            fn growing_to_longer_pages_keeps_every_member() {
                let (dice, mut game) = (&mut Rng::with_seed(5), Game::default());
                for step in 0..8 {
                    (0..3_000).for_each(|_| game.spawn(dice));
                    (0..1_000).for_each(|_| game.meddle(dice));
                    game.update(Duration::from_millis(40));
                    game.compare(step == 7);
                }
            }
        }
    };
}

/// For machines that go round for ever, where a longer step would only take longer.
const A_WHILE: Duration = Duration::from_secs(5);

fn sentry_event(dice: &mut Rng) -> SentryEvent {
    match dice.u8(..40) {
        0..8 => SentryEvent::Stun(any_time(dice)),
        8..22 => SentryEvent::Set(any_time(dice)),
        22..27 => SentryEvent::Poke,
        27..39 => SentryEvent::Recall,
        _ => SentryEvent::Retire,
    }
}

fn factory_event(dice: &mut Rng) -> FactoryEvent {
    let order = FactoryEvent::Order(any_time(dice));
    dice.choice([order, FactoryEvent::Jam, FactoryEvent::Clear, FactoryEvent::Ring]).unwrap()
}

fn moth_event(dice: &mut Rng) -> MothEvent {
    if dice.u8(..4) == 0 { MothEvent::Dark } else { MothEvent::Light }
}

fn glacier_event(dice: &mut Rng) -> GlacierEvent {
    let time = Duration::from_secs(dice.u64(..1 << 35)).max(any_time(dice));
    GlacierEvent::Snow(if dice.bool() { time } else { any_time(dice) })
}

lockstep!(sentry: Sentry, SentryCrowd, A_WHILE, sentry_event, Sentry::next_deadline);
lockstep!(factory: Factory, FactoryCrowd, A_WHILE, factory_event, Factory::next_deadline);
lockstep!(moth: Moth, MothCrowd, Duration::MAX, moth_event, |_| None);
lockstep!(glacier: Glacier, GlacierCrowd, Duration::MAX, glacier_event, Glacier::next_deadline);
