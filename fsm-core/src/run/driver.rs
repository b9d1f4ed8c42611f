//! Waits for whichever comes first of a task, a timer and an event.

use super::{Clock, RunLink, Stream, TaskStatus, Wake};
use core::future::{pending, poll_fn};
use core::pin::{Pin, pin};
use core::task::{Context, Poll};
use core::time::Duration;

/// A turn is up to two steps: the time before it, and the task's output or the event.
const MOST_TURNS_BEFORE_A_YIELD: u8 = 64;
const ORDER_AFTER_A_WAIT: [Turn; 3] = [Turn::Task, Turn::Timer, Turn::Event];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Task,
    Timer,
    Event,
}

pub struct Driver<'run, S> {
    /// `None` once the stream has ended.
    events: Option<Pin<&'run mut S>>,
    /// What happens once the machine has been given the time before it.
    waiting: Option<Wake>,
    /// The kind that has just gone is last, so that none starves.
    order: [Turn; 3],
    turns: u8,
}

impl<'run, S: Stream> Driver<'run, S> {
    pub fn new(events: Pin<&'run mut S>) -> Self {
        Self { events: Some(events), waiting: None, order: ORDER_AFTER_A_WAIT, turns: 0 }
    }

    /// An event that it reads goes into `event`. `None` if nothing more can happen.
    pub async fn next<C: Clock>(
        &mut self,
        link: &mut RunLink<'_, C>,
        event: &mut Option<S::Item>,
        deadline: Option<Duration>,
        mut poll_tasks: impl FnMut(&mut Context<'_>) -> TaskStatus,
    ) -> Option<Wake> {
        if self.waiting.is_some() {
            return self.waiting.take();
        }
        let clock = link.clock;
        let due_at = deadline.map(|deadline| link.machine_time.saturating_add(deadline));
        let mut sleep = pin!(async move {
            match due_at {
                Some(due_at) => clock.sleep_until(due_at).await,
                None => pending().await,
            }
        });
        let mut is_due = false;
        let turn = poll_fn(|context| {
            if self.turns == MOST_TURNS_BEFORE_A_YIELD {
                self.turns = 0;
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
            let tasks = poll_tasks(context);
            is_due = due_at.is_some_and(|due_at| clock.now() >= due_at);
            let ready = self.order.into_iter().find(|turn| match turn {
                Turn::Task => tasks == TaskStatus::Ready,
                Turn::Timer => is_due,
                Turn::Event => self.read(context, event),
            });
            if ready.is_some() || sleep.as_mut().poll(context).is_ready() {
                return Poll::Ready(ready.or(Some(Turn::Timer)));
            }
            if self.events.is_none() && due_at.is_none() && tasks == TaskStatus::Absent {
                return Poll::Ready(None);
            }
            self.order = ORDER_AFTER_A_WAIT;
            self.turns = 0;
            Poll::Pending
        })
        .await?;

        self.turns += 1;
        let position = self.order.iter().position(|&other| other == turn)?;
        self.order[position..].rotate_left(1);
        self.waiting = match turn {
            Turn::Task => Some(Wake::Task),
            Turn::Timer => None,
            Turn::Event => Some(Wake::Event),
        };
        Some(Wake::Time { dt: link.take_elapsed(), is_held: is_due && turn != Turn::Timer })
    }

    fn read(&mut self, context: &mut Context<'_>, event: &mut Option<S::Item>) -> bool {
        match self.events.as_mut().map(|events| events.as_mut().poll_next(context)) {
            Some(Poll::Ready(None)) => self.events = None,
            Some(Poll::Ready(next)) => *event = next,
            _ => {}
        }
        event.is_some()
    }
}
