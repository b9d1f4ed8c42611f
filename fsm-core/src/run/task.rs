//! The slot for one state's task.

use core::pin::Pin;
use core::task::{Context, Poll};

/// Ordered so that the greatest of several is their status as a whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TaskStatus {
    Absent,
    Pending,
    Ready,
}

impl TaskStatus {
    pub fn and(self, other: Self) -> Self {
        self.max(other)
    }
}

pub struct Task<'slot, F: Future> {
    future: Pin<&'slot mut Option<F>>,
    output: Option<F::Output>,
    /// Stays set after the task ends, so that it runs once for each stay in its state.
    is_started: bool,
}

impl<'slot, F: Future> Task<'slot, F> {
    pub fn new(slot: Pin<&'slot mut Option<F>>) -> Self {
        Self { future: slot, output: None, is_started: false }
    }

    pub fn is_started(&self) -> bool {
        self.is_started
    }

    pub fn start(&mut self, future: impl IntoFuture<IntoFuture = F>) {
        self.future.set(Some(future.into_future()));
        self.is_started = true;
    }

    /// Drops the task if its `state` has been `left`, and polls it if none has.
    pub fn tend(&mut self, state: usize, left: Option<usize>, context: &mut Context<'_>) {
        match left {
            Some(left) if left == state => self.cancel(),
            Some(_) => {}
            None => _ = self.poll(context),
        }
    }

    fn cancel(&mut self) {
        self.future.set(None);
        self.output = None;
        self.is_started = false;
    }

    pub fn poll(&mut self, context: &mut Context<'_>) -> TaskStatus {
        if let Some(future) = self.future.as_mut().as_pin_mut() {
            let Poll::Ready(output) = future.poll(context) else { return TaskStatus::Pending };
            self.output = Some(output);
            self.future.set(None);
        }
        if self.output.is_some() { TaskStatus::Ready } else { TaskStatus::Absent }
    }

    /// Takes the output if one is still `wanted`: a step handles one task.
    pub fn take_output(&mut self, wanted: &mut bool) -> Option<F::Output> {
        let output = self.output.take_if(|_| *wanted);
        *wanted &= output.is_none();
        output
    }
}
