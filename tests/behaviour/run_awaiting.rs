//! What goes on while an arm awaits inside `run`: time counts, and tasks are polled.

use crate::support::{Log, ms};
use fsm_core::{TokioClock, state_machine};
use futures_util::stream;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

/// Runs a new machine on one event, and gives the milliseconds until it finishes.
macro_rules! finishes_at {
    ($machine:ident, $event:expr $(, $context:expr)*) => {{
        let (began, mut m) = (Instant::now(), $machine::new($($context),*).await);
        let run = m.run(stream::iter([$event]), TokioClock::new(), |_| () $(, $context)*);
        timeout(ms(60_000), run).await.expect("the run ends");
        assert!(m.is_finished());
        began.elapsed().as_millis()
    }};
}

#[tokio::test(start_paused = true)]
async fn it_counts_for_a_timer_that_was_running() {
    state_machine! {
        async machine M {
            events { Slow }
            state A { on Slow do { sleep(ms(70)).await } after 100ms => End }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Slow), 100);
}

#[tokio::test(start_paused = true)]
async fn it_does_not_count_for_a_timer_that_a_task_arms_afterwards() {
    state_machine! {
        async machine M {
            events { Slow }
            state A {
                task { sleep(ms(60)) }
                done => B,
                after 40ms => B,
                on Slow do { sleep(ms(70)).await }
            }
            state B { after 25ms => End }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Slow), 95);
}

#[tokio::test(start_paused = true)]
async fn an_await_in_any_code_before_the_switch_does_not_count_for_the_target() {
    state_machine! {
        async machine M(slow: &str) {
            events { Go }
            state A {
                update(_) { wait_if(slow == "update").await; }
                on Go if wait_if(slow == "guard").await => B { ready: wait_if(slow == "target").await },
                exit { wait_if(slow == "exit").await; }
            }
            state B { ready: bool, after 25ms if *ready => End, on Go }
            final state End
        }
    }
    async fn wait_if(is_slow: bool) -> bool {
        if is_slow {
            sleep(ms(70)).await;
        }
        true
    }
    for slow in ["update", "guard", "target", "exit"] {
        assert_eq!(finishes_at!(M, MEvent::Go, slow), 95, "with a slow {slow}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_await_in_enter_counts_for_that_states_timers() {
    state_machine! {
        async machine M {
            events { Go }
            state A { on Go do { sleep(ms(5)).await } => B }
            state B { enter { sleep(ms(70)).await } after 100ms => End }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Go), 105);
}

#[tokio::test(start_paused = true)]
async fn it_does_not_count_for_a_field_that_is_assigned_afterwards() {
    state_machine! {
        async machine M {
            events { Slow }
            state A {
                left: Duration = 1s,
                after left => End,
                on Slow do { sleep(ms(70)).await; *left = ms(25) }
            }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Slow), 95);
}

#[tokio::test(start_paused = true)]
async fn it_counts_for_a_state_that_is_paused_afterwards() {
    state_machine! {
        async machine M {
            events { Hold }
            state A { after 100ms => End, on Hold do { sleep(ms(70)).await } => push Held }
            state Held { after 25ms => pop }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Hold), 125);
}

#[tokio::test(start_paused = true)]
async fn it_does_not_count_for_a_state_that_is_resumed_afterwards() {
    state_machine! {
        async machine M {
            events { Hold }
            state A { after 100ms => End, on Hold => push Held }
            state Held { after 25ms do { sleep(ms(70)).await } => pop }
            final state End
        }
    }
    assert_eq!(finishes_at!(M, MEvent::Hold), 195);
}

#[tokio::test(start_paused = true)]
async fn the_hook_of_a_state_entered_afterwards_gets_none_of_it() {
    state_machine! {
        async machine M(total: &mut Duration) {
            events { Go }
            state A { on Go do { sleep(ms(70)).await } => B }
            state B {
                left: Duration = 25ms,
                update(dt) { assert!(*left <= ms(25)); *total += dt }
                after left => End,
            }
            final state End
        }
    }
    let mut total = Duration::ZERO;
    assert_eq!(finishes_at!(M, MEvent::Go, &mut total), 95);
    assert_eq!(total, ms(25));
}

#[tokio::test(start_paused = true)]
async fn an_every_that_came_due_fires_once_and_then_a_period_later() {
    state_machine! {
        async machine M(began: Instant, log: &mut Log) {
            events { Slow }
            state A {
                every 10ms do { log.note(began.elapsed().as_millis()) }
                on Slow do { sleep(ms(55)).await }
                after 80ms => End,
            }
            final state End
        }
    }
    let (began, log) = (Instant::now(), &mut Log::default());
    assert_eq!(finishes_at!(M, MEvent::Slow, began, log), 80);
    assert_eq!(log.take(), "55, 65, 75");
}

#[tokio::test(start_paused = true)]
async fn a_task_and_an_arm_can_share_a_lock() {
    state_machine! {
        async machine M(lock: &Arc<Mutex<u32>>, log: &mut Log) {
            events { Read }
            state A {
                task {
                    let lock = lock.clone();
                    async move {
                        let mut value = lock.lock().await;
                        sleep(ms(30)).await;
                        *value = 7;
                        "task"
                    }
                }
                done name do { log.note(name) } => End,
                on Read do { log.note(lock.lock().await) }
            }
            final state End
        }
    }
    let (lock, log) = (&Arc::default(), &mut Log::default());
    assert_eq!(finishes_at!(M, MEvent::Read, lock, log), 30);
    assert_eq!(log.take(), "7, task");
}

#[tokio::test(start_paused = true)]
async fn a_task_that_ends_during_an_arm_that_leaves_its_state_is_forgotten() {
    state_machine! {
        async machine M(log: &mut Log) {
            events { Restart }
            state A {
                task { async { sleep(ms(10)).await; sleep(ms(10)).await } }
                done do { log.note("done") } => End,
                on Restart do { sleep(ms(50)).await } => A,
            }
            final state End
        }
    }
    let log = &mut Log::default();
    assert_eq!(finishes_at!(M, MEvent::Restart, log), 70);
    assert_eq!(log.take(), "done");
}
