//! Nothing starves in `run`, and its future is `Send` and allocates nothing.

use crate::support::{Log, block_on, ms, poll_times, yield_now};
use fsm_core::{Clock, TokioClock, state_machine};
use futures_util::stream;
use std::future::{pending, ready};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Wake, Waker};
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// Moves only when it is told to.
#[derive(Default)]
struct HandClock(AtomicU64);

impl HandClock {
    fn tick(&self) {
        assert!(self.0.fetch_add(1, Relaxed) < 10_000, "something is starved");
    }
}

impl Clock for HandClock {
    fn now(&self) -> Duration {
        ms(self.0.load(Relaxed))
    }

    async fn sleep_until(&self, deadline: Duration) {
        if self.now() < deadline {
            pending().await
        }
    }
}

// Each step takes a millisecond.
state_machine! {
    async machine Busy(clock: &HandClock, log: &mut Log) {
        events { Work, Stop }
        on Work do { clock.tick(); log.note("event") }
        on Stop => Stopped,
        after 20ms => TimedOut,
        state Looping { task { ready(()) } done do { clock.tick(); log.note("task") } => Looping }
        final state Stopped,
        final state TimedOut
    }
}

fn run_busy(events: impl IntoIterator<Item = BusyEvent>) -> (BusyState, Duration, String) {
    let (clock, log) = (&HandClock::default(), &mut Log::default());
    let mut busy = Busy::from(Busy::in_looping(clock, log));
    block_on(busy.run(stream::iter(events), clock, |_| (), clock, log));
    (busy.state(), clock.now(), log.take())
}

#[test]
fn a_task_that_is_always_ready_takes_turns_with_events() {
    let (state, _, trace) = run_busy([BusyEvent::Work, BusyEvent::Work, BusyEvent::Stop]);
    assert_eq!((state, trace.as_str()), (BusyState::Stopped, "task, event, task, event, task"));
}

#[test]
fn a_timer_fires_among_tasks_and_events_that_are_always_ready() {
    for events in [0, usize::MAX] {
        let (state, now, _) = run_busy((0..events).map(|_| BusyEvent::Work));
        assert_eq!(state, BusyState::TimedOut);
        assert!((ms(20)..=ms(21)).contains(&now), "fired at {now:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_timer_that_is_slower_than_its_period_does_not_shut_out_events() {
    state_machine! {
        async machine M {
            events { Stop }
            state Polling { every 10ms do { sleep(ms(30)).await } on Stop => End }
            final state End
        }
    }
    let began = Instant::now();
    let stop = stream::once(async {
        tokio::time::sleep_until(began + ms(1_000)).await;
        MEvent::Stop
    });
    M::new().await.run(stop, TokioClock::new(), |_| ()).await;
    assert!(began.elapsed() <= ms(1_060), "stopped at {:?}", began.elapsed());
}

#[derive(Default)]
struct Wakes(AtomicU64);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Relaxed);
    }
}

#[test]
fn run_yields_at_least_every_128_steps_and_asks_to_be_polled_again() {
    state_machine! {
        async machine M(steps: &HandClock) {
            events { Work, Loop, Spin, Unheard }
            state Serving { on Work do { steps.tick() } on Loop => Looping, on Spin => Spinning }
            state Looping { task { ready(()) } done do { steps.tick() } => Looping }
            state Spinning { every 0s do { steps.tick() } on Unheard }
        }
    }
    let floods: [(fn() -> MEvent, usize); 4] = [
        (|| MEvent::Work, usize::MAX),
        (|| MEvent::Unheard, usize::MAX),
        (|| MEvent::Loop, 1),
        (|| MEvent::Spin, 1),
    ];
    for (event, count) in floods {
        let (steps, clock, wakes) = (&HandClock::default(), HandClock::default(), Arc::default());
        let waker = Waker::from(Arc::<Wakes>::clone(&wakes));
        let mut m = M::from(M::in_serving(steps));
        let events = stream::iter((0..count).map(|_| event()));
        let mut run = pin!(m.run(events, clock, |_| steps.tick(), steps));
        for _ in 0..3 {
            assert!(run.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
            let taken = steps.0.swap(0, Relaxed);
            assert!((1..=128).contains(&taken), "{taken} steps after {}", event().name());
            assert!(wakes.0.swap(0, Relaxed) > 0);
        }
    }
}

#[test]
fn the_future_is_send_and_allocates_nothing() {
    state_machine! {
        async machine M(clock: &HandClock, sum: &mut u32) {
            events { Add(number: u32), Open }
            task { pending::<()>() }
            state Closed { defer Add, on Open do { yield_now().await } => Adding }
            state Adding {
                task { async { yield_now().await; 100 } }
                done number do { *sum += number; clock.tick() }
                on Add(number) do { yield_now().await; *sum += number }
                after 1ms => End,
            }
            final state End
        }
    }
    fn sendable<F: Future + Send>(future: F) -> F {
        future
    }
    let (clock, sum) = (&HandClock::default(), &mut 0);
    let mut m = M::from(M::in_closed(clock, sum));
    let events = stream::iter([MEvent::Add(1), MEvent::Add(2), MEvent::Open]);
    let allocations = allocation_counter::measure(|| {
        poll_times(100, sendable(m.run(events, clock, |_| (), clock, sum)));
    });
    assert_eq!((allocations.count_total, *sum, m.state()), (0, 103, MState::End));
}
