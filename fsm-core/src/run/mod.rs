//! What `run` needs beside the machine: a clock, the tasks, and the choice of what happens next.

mod beside;
mod clock;
mod driver;
mod session;
mod task;

pub use beside::{Cancel, Mailbox};
pub use clock::Clock;
#[cfg(feature = "tokio")]
pub use clock::TokioClock;
pub use driver::Driver;
#[cfg(feature = "run")]
pub use futures_core::Stream;
pub use session::{Link, RunLink, Session, Wake};
pub use task::{Task, TaskStatus};

/// Stands in for `futures_core::Stream`, so that calling `run` says which feature it needs.
#[cfg(not(feature = "run"))]
#[diagnostic::on_unimplemented(
    message = "`run` needs the `run` feature of `fsm-core`",
    label = "streams are not known without it",
    note = "in Cargo.toml, give `fsm-core` `features = [\"run\"]`, or `[\"tokio\"]` for its clock too"
)]
pub trait Stream {
    type Item;

    fn poll_next(
        self: core::pin::Pin<&mut Self>,
        context: &mut core::task::Context<'_>,
    ) -> core::task::Poll<Option<Self::Item>>;
}
