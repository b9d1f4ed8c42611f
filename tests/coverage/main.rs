//! Blocks of every kind, of which some run. `lines.sh` holds llvm-cov's counts to the comments.

use fsm_core::{TokioClock, state_machine};
use std::future::ready;
use std::time::Duration;

state_machine! {
    #[fsm(export)]
    machine Latch(n: &mut u32) {
        events { Lift }
        state Down {
            enter {
                *n += 1; // runs
            }
            on Lift do {
                *n += 100; // missed
            }
        }
    }

    machine Door(n: &mut u32) {
        events { Open(key: u32), Kick }
        state Closed {
            use Latch(n),
            exit {
                *n += 1; // runs
            }
            on Open(key) if key > 9 do {
                *n += 100; // missed
            }
            on Open(key) do {
                if key == 0 {
                    *n += 100; // missed
                    return;
                }
                *n += key; // runs
            } => Opened,
            on Kick do { *n += 100 } // missed
        }
        state Opened {
            update(_) {
                *n += 1; // runs
            }
            exit {
                *n += 100; // missed
            } raise Kick,
            on Kick => Closed,
        }
    }

    async machine Job(n: &mut u32) {
        type Error = ();
        events { Go, Stop }
        state Idle {
            on Go do {
                *n += ready(1).await; // runs
            } => Busy,
            on Stop do {
                *n += ready(100).await; // missed
            }
        }
        state Busy {
            task {
                ready(*n) // runs
            }
            done 0 do {
                *n += 100; // missed
            } => Spare,
            done _ do {
                *n += ready(1).await; // runs
            } => End,
        }
        state Spare {
            task {
                ready(()) // missed
            }
            done => End,
        }
        final state End
    }
}

#[tokio::test]
async fn only_the_marked_lines_run() {
    let n = &mut 0;
    let mut door = Door::new(n);
    door.handle(DoorEvent::Open(1), n).unwrap();
    door.update(Duration::from_secs(1), n);

    let mut job = Job::new(n).await;
    job.handle(JobEvent::Go, n).await.unwrap();
    job.run(futures_util::stream::empty(), TokioClock::new(), drop, n).await.unwrap();
    assert_eq!(*n, 6);
}
