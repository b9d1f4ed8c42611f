//! `par_update` leaves a crowd exactly as `update` would.

use crate::machines::{Body, FactoryCrowd, Odds, SentryCrowd};
use fsm_core::{__private::Member, crowd::Crowd, state_machine};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{cell::Cell, ops::DerefMut, rc::Rc, thread, time::Duration};

const FRAME: Duration = Duration::from_millis(40);

pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// Makes a crowd of any size take its updates for long ones.
pub fn share_next_update<M: Member, B>(crowd: &mut impl DerefMut<Target = Crowd<M, B>>) {
    while !crowd.has_work_for_threads() {
        Crowd::on_this_thread(crowd, |_| thread::sleep(Duration::from_micros(200)));
    }
}

macro_rules! agrees {
    ($test:ident, $crowd:ident, $threads:literal, $odds:expr) => {
        #[test]
        fn $test() {
            let mut alone = $crowd::new();
            for seed in 0..40_000 {
                _ = alone.spawn(Body::new(seed), Odds::default());
            }
            let mut shared = alone.clone();
            on_threads($threads, || {
                for frame in 0..4 {
                    share_next_update(&mut shared);
                    assert_eq!(shared.par_update(FRAME, $odds), alone.update(FRAME, $odds));
                    assert!(shared.iter().eq(alone.iter()), "frame {frame}");
                }
            });
            let saves = [&shared, &alone].map(|crowd| postcard::to_allocvec(crowd).unwrap());
            assert!(saves[0] == saves[1]);
        }
    };
}

agrees!(in_order_and_in_sleep, SentryCrowd, 2, Odds::default());
agrees!(in_the_errors_and_their_order, FactoryCrowd, 5, Odds { error: 50, panic: 0 });

#[derive(Default)]
struct Tally {
    threads: AtomicU32,
}

state_machine! {
    #[fsm(crowd)]
    machine Counter(count: &mut u32, tally: &Tally, is_fatal: &impl Fn(u32) -> bool) {
        state Even {
            update(_) {
                tally.threads.fetch_or(1 << rayon::current_thread_index().unwrap_or(31), Relaxed);
                if is_fatal(*count) { resume_unwind(Box::new(())) }
                *count += 1;
            }
            after 40ms => Odd,
        }
        state Odd { update(_) { *count += 1 } after 40ms => Even }
    }
}

#[test]
fn the_work_is_shared_and_a_panic_loses_no_member() {
    let (mut crowd, tally) = (CounterCrowd::new(), Tally::default());
    let ids: Vec<_> = (0..20_000).map(|it| crowd.spawn(it * 10, &tally, &|_| false)).collect();
    // No thread can finish alone, since each waits until another has begun.
    let waits = |count| {
        while tally.threads.load(Relaxed).count_ones() < 2 {
            thread::yield_now();
        }
        count == 100_000
    };
    let update = AssertUnwindSafe(|| {
        share_next_update(&mut crowd);
        crowd.par_update(FRAME, &tally, &waits);
    });
    assert!(on_threads(2, || catch_unwind(update).is_err()));

    on_threads(2, || crowd.par_update(FRAME, &tally, &|_| false));
    for (position, id) in (0..).zip(ids) {
        let updates = crowd.get(id).unwrap() - position * 10;
        let expected = [(1, CounterState::Odd), (2, CounterState::Even)];
        assert!(expected.contains(&(updates, crowd.state(id).unwrap())));
    }
}

#[test]
fn a_small_crowd_is_shared_once_its_members_prove_slow() {
    let (mut crowd, tally) = (CounterCrowd::new(), Tally::default());
    (0..8).for_each(|_| _ = crowd.spawn(0, &tally, &|_| false));
    let is_slow = |_| {
        thread::sleep(Duration::from_micros(100));
        false
    };
    on_threads(2, || {
        assert!(!crowd.has_work_for_threads());
        crowd.par_update(FRAME, &tally, &is_slow);
        assert!(crowd.has_work_for_threads());
    });
}

#[test]
fn a_crowd_that_cannot_be_shared_still_compiles() {
    state_machine! {
        #[fsm(crowd)]
        machine Local(count: &mut Rc<Cell<u32>>, step: &Cell<u32>, name: &str) {
            state Counting { update(_) { count.set(count.get() + step.get() + name.len() as u32) } }
        }
    }
    let (mut crowd, count, step) = (LocalCrowd::new(), Rc::new(Cell::new(0)), Cell::new(2));
    crowd.spawn(count.clone(), &step, "");
    crowd.update(FRAME, &step, "one");
    assert_eq!(count.get(), 5);
}
