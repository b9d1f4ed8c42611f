//! Waits for whichever comes first of a task, a timer and an event.

use super::{Clock, Stream, TaskStatus};
use crate::time::Frame;
use core::future::poll_fn;
use core::pin::{Pin, pin};
use core::task::{Context, Poll};
use core::time::Duration;

/// The next step of `run`.
pub enum Wake<Event> {
    Time(Frame),
    Event(Event),
    /// Some task has its output.
    Task,
    /// Nothing more can happen.
    Never,
}

pub struct Driver<'run, S: Stream, C> {
    /// `None` once the stream has ended.
    events: Option<Pin<&'run mut S>>,
    clock: &'run C,
    /// The clock's reading up to which the machine has been given time.
    machine_time: Duration,
    /// What happens once the machine has been given the time before it.
    waiting: Option<Wake<S::Item>>,
    /// A timer that is always due would otherwise shut events out.
    events_go_first: bool,
}

impl<'run, S: Stream, C: Clock> Driver<'run, S, C> {
    pub fn new(events: Pin<&'run mut S>, clock: &'run C) -> Self {
        let machine_time = clock.now();
        Self { events: Some(events), clock, machine_time, waiting: None, events_go_first: false }
    }

    /// An event that was read from the stream, but that the machine will not get.
    pub fn take_unhandled(&mut self) -> Option<S::Item> {
        match self.waiting.take() {
            Some(Wake::Event(event)) => Some(event),
            _ => None,
        }
    }

    pub async fn next(
        &mut self,
        deadline: Option<Duration>,
        mut poll_tasks: impl FnMut(&mut Context<'_>) -> TaskStatus,
    ) -> Wake<S::Item> {
        if let Some(wake) = self.waiting.take() {
            return wake;
        }
        let due_at = deadline.map(|deadline| self.machine_time.saturating_add(deadline));
        let clock = self.clock;
        let mut sleep = pin!(due_at.map(|due_at| clock.sleep_until(due_at)));
        let cause = poll_fn(|context| {
            let tasks = poll_tasks(context);
            if tasks == TaskStatus::Ready {
                return Poll::Ready(Some(Wake::Task));
            }
            let sleep = sleep.as_mut().as_pin_mut();
            let is_due = sleep.is_some_and(|sleep| sleep.poll(context).is_ready());
            if (!is_due || self.events_go_first)
                && let Some(event) = self.poll_event(context)
            {
                return Poll::Ready(Some(Wake::Event(event)));
            }
            if is_due {
                return Poll::Ready(None);
            }
            let is_over = self.events.is_none() && due_at.is_none() && tasks == TaskStatus::Absent;
            if is_over { Poll::Ready(Some(Wake::Never)) } else { Poll::Pending }
        })
        .await;

        let elapsed = clock.now().saturating_sub(self.machine_time);
        let (dt, frame) = match (&cause, deadline) {
            // A task that is ready beats a timer that is due.
            (Some(Wake::Task), Some(deadline)) if deadline <= elapsed => {
                (deadline, Frame::stopping_short(deadline))
            }
            (Some(Wake::Never), _) => return Wake::Never,
            _ => (elapsed, Frame::new(elapsed)),
        };
        self.machine_time += dt;
        self.events_go_first = cause.is_none();
        self.waiting = cause;
        Wake::Time(frame)
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Option<S::Item> {
        let Poll::Ready(event) = self.events.as_mut()?.as_mut().poll_next(context) else {
            return None;
        };
        if event.is_none() {
            self.events = None;
        }
        event
    }
}
