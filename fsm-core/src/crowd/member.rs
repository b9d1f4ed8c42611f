//! What a crowd needs to know about a machine.

use crate::time::Wait;
use core::time::Duration;

/// Implemented by `#[fsm(crowd)]`. No method runs user code.
pub trait Member {
    type State: Copy;
    const LEAVES: usize;
    /// After a list for each leaf comes one for members of any leaf that have just woken.
    const WOKEN: usize = Self::LEAVES;
    const AWAKE_LISTS: usize = Self::WOKEN + 1;

    fn state(&self) -> Self::State;

    fn is(&self, state: Self::State) -> bool;

    /// The position of the active leaf among the machine's leaves.
    fn leaf(&self) -> usize;

    /// Whether an update in which no timer is due would do nothing but count the timers down.
    fn only_waits(&self) -> bool;

    /// Tells the deadline of each timer of the active states.
    #[inline]
    fn deadlines(&self, _visit: impl FnMut(Wait)) {}

    /// Makes the running timers longer. None of them is of zero length.
    #[inline]
    fn postpone(&mut self, _delay: Duration) {}

    /// Counts the running timers down. None of them is due meanwhile.
    #[inline]
    fn elapse(&mut self, _passed: Wait) {}

    #[inline]
    fn soonest(&self) -> Wait {
        let mut next = Wait::NEVER;
        self.deadlines(|deadline| next = next.sooner(deadline));
        next
    }
}
