//! `run` is cancel safe: however it ends, no time and no event is lost.

use crate::support::ms;
use fastrand::Rng;
use fsm_core::{Refused, TokioClock, state_machine};
use futures_util::{StreamExt, stream};
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use tokio::time::{Instant, advance, sleep, timeout};

const SEEDS: u64 = 40;
const JOBS: u32 = 60;
const SHIFT: Duration = Duration::from_secs(3_600);

struct Books {
    rng: Rng,
    /// The jobs that reached an arm.
    begun: Vec<u32>,
    /// The sum of what the `update` hook was given.
    worked: Duration,
}

impl Books {
    /// Waits not at all, for some nanoseconds, or for some milliseconds.
    async fn dawdle(&mut self) {
        match self.rng.u8(..3) {
            0 => {}
            1 => advance(Duration::from_nanos(self.rng.u64(..5_000))).await,
            _ => sleep(ms(self.rng.u64(1..8))).await,
        }
    }

    async fn attempt(&mut self) -> Result<(), ()> {
        self.dawdle().await;
        if self.rng.u8(..12) == 0 { Err(()) } else { Ok(()) }
    }
}

state_machine! {
    #[fsm(defer = 4)]
    async machine Clerk(books: &mut Books) {
        type Error = ();
        events { Job(id: u32), Filed }
        left: Duration = SHIFT,
        after left,
        update(dt) { books.attempt().await?; books.worked += dt }
        on Filed do { books.attempt().await? }
        defer Job,

        state Desk {
            enter { books.dawdle().await }
            exit { books.dawdle().await }
            on Job(id) if books.rng.u8(..4) > 0 do { books.begun.push(id); books.attempt().await? }
                raise Filed,
            task { sleep(ms(20)) }
            done do { books.attempt().await? } => push Lunch,
        }
        state Lunch { after 15ms do { books.attempt().await? } => pop }
    }
}

impl Clerk {
    fn time_passed(&self) -> Duration {
        SHIFT
            - match self {
                Self::Desk(desk) => desk.left,
                Self::Lunch(lunch) => lunch.left,
            }
    }
}

/// Drops the future at a random one of its awaits, as that begins or while it lasts.
async fn cut_short(rng: &mut Rng, future: impl Future) {
    let (mut future, mut polls) = (pin!(future), rng.u32(1..12));
    let limited = poll_fn(|context| {
        polls -= 1;
        let is_over = future.as_mut().poll(context).is_ready() || polls == 0;
        if is_over { Poll::Ready(()) } else { Poll::Pending }
    });
    timeout(ms(rng.u64(1..60)), limited).await.unwrap_or_default();
}

fn id_of(event: ClerkEvent) -> u32 {
    let ClerkEvent::Job(id) = event else { panic!("a raised event came out") };
    id
}

#[tokio::test(start_paused = true)]
async fn every_event_and_nanosecond_is_accounted_for() {
    let (mut all_begun, mut all_refused) = (0, 0);
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let books = &mut Books { rng: rng.fork(), begun: Vec::new(), worked: Duration::ZERO };
        let (mut gaps, read) = (rng.fork(), Cell::new(0));
        let jobs = stream::iter(0..JOBS).then(|id| {
            let gap = sleep(ms(gaps.u64(..12).saturating_sub(4)));
            async move { (gap.await, ClerkEvent::Job(id)).1 }
        });
        let mut jobs = pin!(jobs.inspect(|_| read.set(read.get() + 1)).fuse());
        let mut clerk = Clerk::from(Clerk::in_desk(books));
        let (mut inside, mut refused) = (Duration::ZERO, Vec::new());

        while read.get() < JOBS {
            let began = Instant::now();
            let on_refused = |it: Refused<ClerkState, ClerkEvent>| refused.push(id_of(it.event));
            cut_short(&mut rng, clerk.run(&mut jobs, TokioClock::new(), on_refused, books)).await;
            inside += began.elapsed();
            assert_eq!(clerk.time_passed(), inside, "seed {seed}");
            assert!(inside < ms(60_000), "seed {seed} reads no events");
            sleep(ms(rng.u64(..3))).await;
        }

        let waiting: Vec<_> = clerk.take_deferred().map(id_of).collect();
        let mut ids = [&books.begun[..], &refused, &waiting].concat();
        ids.sort();
        assert_eq!(ids, Vec::from_iter(0..JOBS), "seed {seed}");
        while clerk.update(Duration::ZERO, books).await.is_err() {}
        assert_eq!((clerk.time_passed(), books.worked), (inside, inside), "seed {seed}");
        all_begun += books.begun.len();
        all_refused += refused.len();
    }
    assert!(all_begun > 0 && all_refused > 0, "{all_begun} begun, {all_refused} refused");
}

#[tokio::test(start_paused = true)]
async fn timers_keep_their_moments_across_runs_that_are_dropped() {
    state_machine! {
        async machine Lights(changes: &mut Vec<Instant>) {
            events { Unused }
            on Unused,
            changed(_) { changes.push(Instant::now()) }
            state Red { after 300ms => Green }
            state Green { after 450ms => Amber }
            state Amber { after 70ms => Off }
            final state Off
        }
    }
    for seed in 0..SEEDS {
        let (mut rng, began, changes) = (Rng::with_seed(seed), Instant::now(), &mut Vec::new());
        let (mut lights, clock) = (Lights::new(changes).await, TokioClock::new());
        while !lights.is_finished() {
            cut_short(&mut rng, lights.run(stream::pending(), &clock, |_| (), changes)).await;
            assert!(began.elapsed() <= ms(820), "seed {seed}");
        }
        let moments: Vec<_> = changes.iter().map(|&moment| moment - began).collect();
        assert_eq!(moments, [0, 300, 750, 820].map(ms), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_time_before_an_error_counts() {
    state_machine! {
        async machine M {
            type Error = ();
            events { Fail }
            state A { after 100ms => End, on Fail do { sleep(ms(70)).await; Err(())? } }
            final state End
        }
    }
    let mut m = M::from(M::in_a());
    m.run(stream::iter([MEvent::Fail]), TokioClock::new(), |_| ()).await.unwrap_err();
    assert_eq!(m.next_deadline(), Some(ms(30)));
}

#[tokio::test(start_paused = true)]
async fn what_is_still_deferred_at_the_end_is_refused_oldest_first() {
    state_machine! {
        async machine M {
            events { Job(id: u32), Ready }
            state Starting { defer Job, on Ready => Serving, after 10ms => End }
            state Serving { on Job }
            final state End
        }
    }
    let mut refusals = Vec::new();
    let on_refused = |refused: Refused<MState, MEvent>| {
        let MEvent::Job(id) = refused.event else { panic!("{refused}") };
        refusals.push((refused.state, id));
    };
    let jobs = stream::iter([1, 2, 3].map(MEvent::Job));
    M::new().await.run(jobs, TokioClock::new(), on_refused).await;
    assert_eq!(refusals, [1, 2, 3].map(|id| (MState::End, id)));
}
