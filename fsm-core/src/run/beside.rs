//! Polls the tasks while a step awaits.
//!
//! The step must be able to drop a task, and a future that shared one with it through a `RefCell`
//! would not be `Send`. So the step posts the state that it leaves and pauses; whoever polls it
//! drops the task, and polls it again at once.

use core::future::poll_fn;
use core::pin::Pin;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::task::{Context, Poll};

/// One more than the state whose task is to be dropped, or zero. Only one future uses it.
#[derive(Default)]
pub struct Mailbox(AtomicUsize);

impl Mailbox {
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn post(&self, state: usize) -> Cancel<'_> {
        Cancel(Some((self, state)))
    }

    /// Runs the step. `tend` drops the task of the state that it is given, or else polls them all.
    pub fn beside<Step: Future>(
        &self,
        mut step: Pin<&mut Step>,
        mut tend: impl FnMut(Option<usize>, &mut Context<'_>),
    ) -> impl Future<Output = Step::Output> {
        poll_fn(move |context| {
            loop {
                if let Poll::Ready(output) = step.as_mut().poll(context) {
                    return Poll::Ready(output);
                }
                // Small processors can load and store an atomic, but not swap one.
                let left = self.0.load(Relaxed).checked_sub(1);
                self.0.store(0, Relaxed);
                tend(left, context);
                if left.is_none() {
                    return Poll::Pending;
                }
            }
        })
    }
}

/// Completes once a task has been dropped.
pub struct Cancel<'run>(Option<(&'run Mailbox, usize)>);

impl Cancel<'_> {
    pub(super) const NEEDLESS: Self = Self(None);
}

impl Future for Cancel<'_> {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        let Some((mailbox, state)) = self.0.take() else { return Poll::Ready(()) };
        mailbox.0.store(state + 1, Relaxed);
        Poll::Pending
    }
}
