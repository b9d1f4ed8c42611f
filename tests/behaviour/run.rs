//! `run`, `task` and `done`, on a simulated clock and on tokio's.

use crate::support::{Ledger, Log, Token, ms, poll_times};
use fsm_core::{Clock, TokioClock, state_machine};
use futures_util::{Stream, StreamExt, stream};
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

/// A clock and an executor in one: when everything waits, time jumps to the nearest deadline.
#[derive(Clone, Default)]
struct Simulation {
    now: Rc<Cell<Duration>>,
    deadlines: Rc<RefCell<Vec<Duration>>>,
}

impl Clock for Simulation {
    fn now(&self) -> Duration {
        self.now.get()
    }

    fn sleep_until(&self, deadline: Duration) -> impl Future<Output = ()> {
        self.clone().at(deadline, ())
    }
}

impl Simulation {
    async fn at<T>(self, deadline: Duration, value: T) -> T {
        poll_fn(|_| {
            if self.now() >= deadline {
                return Poll::Ready(());
            }
            self.deadlines.borrow_mut().push(deadline);
            Poll::Pending
        })
        .await;
        value
    }

    fn after<T>(&self, millis: u64, value: T) -> impl Future<Output = T> + use<T> {
        self.clone().at(self.now() + ms(millis), value)
    }

    fn script<E>(&self, events: Vec<(u64, E)>) -> impl Stream<Item = E> {
        stream::iter(events).then(|(millis, event)| self.clone().at(ms(millis), event))
    }

    fn finish<T>(&self, future: impl Future<Output = T>) -> T {
        let mut future = pin!(future);
        for _ in 0..10_000 {
            if let Poll::Ready(output) =
                future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return output;
            }
            self.now.set(self.deadlines.take().into_iter().min().unwrap_or(self.now()));
        }
        panic!("stuck at {:?}", self.now());
    }
}

state_machine! {
    async machine Fetch(time: &Simulation, takes: u64, ledger: &Ledger, log: &mut Log) {
        events { Poke, Cancel, Restart, Pause, Resume }
        changed(change) { log.note(format!("{} at {}", change.to, time.now().as_millis())) }

        state Loading {
            task { time.after(takes, (takes > 0).then(|| ledger.token(7))) }
            done Some(page) => Loaded { page },
            done None => Empty,
            after 100ms => TimedOut,
            on Poke do { log.note("poke") }
            on Cancel => Idle,
            on Restart => Loading,
            on Pause => push Paused,
        }
        state Paused { on Resume do { log.note(format!("{} alive", ledger.alive())) } => pop }
        state Idle { on Restart => Loading }
        state Loaded { page: Token, on Poke do { log.note(page.id) } }
        final state Empty,
        final state TimedOut
    }
}

use FetchEvent::{Cancel, Pause, Poke, Restart, Resume};

/// Runs a fetch whose task takes so many milliseconds.
fn fetch(takes: u64, events: Vec<(u64, FetchEvent)>) -> String {
    let (time, ledger, log) = (&Simulation::default(), &Ledger::default(), &mut Log::default());
    let mut fetch = time.finish(Fetch::new(time, takes, ledger, &mut Log::default()));
    assert_eq!(ledger.alive(), 0, "tasks exist only inside `run`");

    let mut refusals = Vec::new();
    let on_refused = |refused: fsm_core::Refused<FetchState, FetchEvent>| {
        refusals.push(format!("{} refused {}", refused.state, refused.event.name()));
    };
    let () = time.finish(fetch.run(
        time.script(events),
        time.clone(),
        on_refused,
        time,
        takes,
        ledger,
        log,
    ));
    assert_eq!(ledger.alive(), isize::from(fetch.is(FetchState::Loaded)));
    refusals.iter().for_each(|refusal| log.note(refusal));
    log.note(format!("end at {}", time.now().as_millis()));
    log.take()
}

#[test]
fn a_tasks_output_goes_to_the_done_arms() {
    assert_eq!(fetch(40, vec![(50, Poke)]), "Loaded at 40, 7, end at 50");
    assert_eq!(fetch(0, vec![]), "Empty at 0, end at 0");
}

#[test]
fn a_timeout_cancels_the_task_and_a_final_state_ends_the_run() {
    assert_eq!(fetch(500, vec![(900, Poke)]), "TimedOut at 100, end at 100");
}

#[test]
fn an_event_that_leaves_cancels_the_task() {
    assert_eq!(fetch(40, vec![(10, Cancel)]), "Idle at 10, end at 10");
}

#[test]
fn an_event_that_stays_does_not_restart_the_task() {
    assert_eq!(fetch(40, vec![(10, Poke), (30, Poke)]), "poke, poke, Loaded at 40, end at 40");
}

#[test]
fn entering_again_restarts_the_task_and_the_timer() {
    assert_eq!(fetch(90, vec![(80, Restart)]), "Loading at 80, Loaded at 170, end at 170");
}

#[test]
fn pausing_drops_the_task_and_resuming_starts_it_anew() {
    assert_eq!(
        fetch(40, vec![(30, Pause), (500, Resume)]),
        "Paused at 30, 0 alive, Loading at 500, Loaded at 540, end at 540",
    );
}

#[test]
fn ties_go_to_the_task_then_the_timer_then_the_event() {
    assert_eq!(fetch(100, vec![(100, Poke)]), "Loaded at 100, 7, end at 100");
    assert_eq!(fetch(101, vec![(100, Poke)]), "TimedOut at 100, end at 100");
}

#[test]
fn refused_events_go_to_the_callback() {
    assert_eq!(fetch(40, vec![(10, Resume)]), "Loaded at 40, Loading refused Resume, end at 40");
}

#[test]
fn an_error_ends_the_run() {
    state_machine! {
        async machine M(time: &Simulation) {
            type Error = &'static str;
            events { Go }
            state A { task { time.after(5, Err("lost")) } done result do { result? } => A, on Go }
        }
    }
    let time = &Simulation::default();
    let mut m = M::from(M::in_a(time));
    let result: Result<(), &str> =
        time.finish(m.run(stream::pending(), time.clone(), |_| (), time));
    assert_eq!((result, time.now()), (Err("lost"), ms(5)));
}

#[test]
fn tasks_of_groups_and_regions_run_side_by_side() {
    state_machine! {
        async machine M(time: &Simulation, log: &mut Log) {
            events { Unused }
            on Unused,
            parallel state Both {
                task { time.after(25, "outer") }
                done name do { log.note(name) }
                state Left {
                    state A { task { time.after(10, "a") } done name do { log.note(name) } => B }
                    state B { task { time.after(20, "b") } done name do { log.note(name) } }
                }
                state Right { task { time.after(20, "right") } done name do { log.note(name) } }
            }
        }
    }
    let (time, log) = (&Simulation::default(), &mut Log::default());
    let mut m = time.finish(M::new(time, log));
    time.finish(m.run(stream::empty(), time.clone(), |_| (), time, log));
    assert_eq!((log.take().as_str(), time.now()), ("a, right, outer, b", ms(30)));
}

#[tokio::test(start_paused = true)]
async fn a_spawned_run_keeps_time_on_tokios_clock() {
    use tokio::time::{Instant, sleep};
    state_machine! {
        async machine Client(began: Instant, log: &mut impl Extend<(&'static str, u128)>) {
            events { Traffic }
            changed(change) { log.extend([(change.to.name(), began.elapsed().as_millis())]) }
            state Connecting { task { sleep(ms(250)) } done => Open, after 1s => Closed }
            state Open { on Traffic => Open, after 30s => Closed }
            final state Closed
        }
    }
    let traffic = stream::iter([10_000, 20_000]).then(|gap| async move {
        sleep(ms(gap)).await;
        ClientEvent::Traffic
    });
    let client = tokio::spawn(async move {
        let (began, mut log) = (Instant::now(), Vec::new());
        let mut client = Client::new(began, &mut log).await;
        client
            .run(traffic, TokioClock::new(), |refused| panic!("{refused}"), began, &mut log)
            .await;
        log
    });
    let expected =
        [("Connecting", 0), ("Open", 250), ("Open", 10_000), ("Open", 30_000), ("Closed", 60_000)];
    assert_eq!(client.await.unwrap(), expected);
}

#[test]
fn a_task_reads_fields_and_its_output_goes_through_guards_raises_and_moves() {
    state_machine! {
        async machine M(time: &Simulation, log: &mut Log) {
            events { Failed(code: u8) }
            on Failed(code) do { log.note(code) }
            task { time.after(45, ()) }
            done do { log.note("machine") }
            state Trying {
                attempt: u8 = 1,
                name: String = "job".into(),
                task { time.after(10, if *attempt < 3 { Err(*attempt) } else { Ok("!") }) }
                done Err(code) if code < 3 raise Failed(code) => Trying { attempt: code + 1, name },
                done Err(_) => Lost,
                done Ok(_) => move Won { name: name + "!" } else Lost,
            }
            state Won { name: String, enter { log.note(name) } }
            final state Lost
        }
    }
    let (time, log) = (&Simulation::default(), &mut Log::default());
    let mut m = time.finish(M::new(time, log));
    time.finish(m.run(stream::empty(), time, |_| (), time, log));
    assert_eq!((log.take().as_str(), time.now()), ("1, 2, job!, machine", ms(45)));
}

#[test]
fn a_timer_counts_from_its_entry_even_after_a_slow_arm() {
    state_machine! {
        async machine M(time: &Simulation, log: &mut Log) {
            events { Go }
            changed(change) { log.note(format!("{} at {}", change.to, time.now().as_millis())) }
            every 100ms do { log.note(time.now().as_millis()) }
            state A { on Go do { time.after(70, ()).await } => B }
            state B { after 50ms => End }
            final state End
        }
    }
    let (time, log) = (&Simulation::default(), &mut Log::default());
    let mut m = M::from(M::in_a(time, log));
    time.finish(m.run(time.script(vec![(10, MEvent::Go)]), time, |_| (), time, log));
    assert_eq!(log.take(), "B at 80, 100, End at 130");
}

#[test]
fn a_dropped_run_drops_its_task_and_the_next_one_starts_it_anew() {
    let (time, ledger, log) = (&Simulation::default(), &Ledger::default(), &mut Log::default());
    let mut fetch = Fetch::from(Fetch::in_loading(time, 40, ledger, log));
    poll_times(1, fetch.run(stream::pending(), time, |_| (), time, 40, ledger, log));
    assert_eq!((fetch.state(), ledger.alive()), (FetchState::Loading, 0));
    time.finish(fetch.run(stream::empty(), time, |_| (), time, 20, ledger, log));
    assert_eq!(log.take(), "Loaded at 20");
}

#[test]
fn an_event_that_arrives_as_the_machine_ends_is_not_lost() {
    state_machine! {
        async machine M {
            events { Late }
            state A { on Late, after 10ms => End }
            final state End
        }
    }
    let time = &Simulation::default();
    let mut events = pin!(stream::iter([MEvent::Late]).inspect(|_| time.now.set(ms(50))));
    let mut refusals = 0;
    time.finish(M::from(M::in_a()).run(&mut events, time, |_| refusals += 1));
    assert_eq!(refusals, 1);
}

#[test]
fn in_applies_to_the_whole_guard_of_a_done_arm() {
    state_machine! {
        async machine M(log: &mut Log) {
            events { Wake }
            parallel state Both {
                state Work {
                    task { async { "done" } }
                    done text in Awake if text == "let" || text == "done" do { log.note("awake") }
                    done _ do { log.note("asleep") }
                }
                state Mood { state Asleep { on Wake => Awake } state Awake { on Wake => Asleep } }
            }
        }
    }
    let (time, log) = (&Simulation::default(), &mut Log::default());
    let mut m = time.finish(M::new(log));
    time.finish(m.run(stream::empty(), time.clone(), |_| (), log));
    assert_eq!(log.take(), "asleep");
}
