//! The traits through which one piece of code can drive any machine that has `#[fsm(drive)]`.

use crate::{Failed, Named};
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::time::Duration;

/// What can be asked of a dispatcher. `#[fsm(drive)]` implements it.
pub trait Machine {
    /// The enum of state ids.
    type State: Copy + Ord + Hash + Debug + Display + Named + Send + Sync + 'static;
    /// The machine's `type Error`, or [`Infallible`](core::convert::Infallible).
    type Error;

    /// The active leaf.
    fn state(&self) -> Self::State;

    /// Whether the state is active.
    fn is(&self, state: Self::State) -> bool;

    /// Whether the machine has reached a top-level `final` state.
    fn is_finished(&self) -> bool;

    /// How much time must pass for the next timer to fire, if any is running.
    fn next_deadline(&self) -> Option<Duration>;
}

/// Gives a dispatcher its events and its time. `#[fsm(drive)]` implements it, unless the machine
/// is async.
///
/// `Context` is the tuple of the context's types: `()`, `(&mut Body,)` or `(&mut Body, &Config)`.
pub trait Drive<Event, Context>: Machine {
    /// Gives the event to the first arm that takes it.
    ///
    /// # Errors
    /// If no arm takes it, or the machine's code fails.
    fn handle(
        &mut self,
        event: Event,
        context: &mut Context,
    ) -> Result<(), Failed<Self::State, Event, Self::Error>>;

    /// Lets `dt` pass. It does nothing to a machine that has no `update` of its own.
    ///
    /// # Errors
    /// If the machine's code fails.
    fn update(&mut self, dt: Duration, context: &mut Context) -> Result<(), Self::Error>;
}
