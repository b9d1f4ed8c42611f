//! Whether raised events always run out, and how many can be pending at once.
//!
//! A quick [`estimate`] ignores which state is active. Where that is too coarse, as for a chain of
//! states that each raise the same event, a [`search`] follows the queue through the states.

mod choices;
mod estimate;
mod index;
mod search;
mod step;

use super::{ArmId, Machine, Raise, StateId};

pub const MAX_RAISED: usize = 64;

/// Enough work for a search to finish most machines, or to meet a cycle.
const QUICK_FUEL: usize = 20_000;
/// The work that is worth doing before a machine is refused.
const THOROUGH_FUEL: usize = 3_000_000;

pub enum Raising<'m> {
    /// No more events than this are ever pending. It is exact only up to [`MAX_RAISED`].
    Bounded(usize),
    Cycles {
        cycles: Vec<Vec<Link<'m>>>,
        are_proven: bool,
    },
}

/// An arm of a cycle, and what it raises to keep the cycle going.
#[derive(Clone, Copy)]
pub struct Link<'m> {
    pub arm: ArmId,
    pub raise: Option<(Raiser, &'m Raise)>,
}

/// The keyword and the state of the hook that raises. `None` is the arm itself.
pub type Raiser = Option<(&'static str, StateId)>;

impl Machine {
    /// The size of the queue of raised events: zero if nothing raises.
    pub fn raised_capacity(&self) -> usize {
        match self.raising() {
            Raising::Bounded(pending) => pending.min(MAX_RAISED),
            Raising::Cycles { .. } => MAX_RAISED,
        }
    }

    pub fn raising(&self) -> Raising<'_> {
        if self.raises().next().is_none() {
            return Raising::Bounded(0);
        }
        let estimate = estimate::estimate(self);
        let budgets: &[usize] = match estimate {
            Raising::Bounded(..=2) => &[],
            Raising::Bounded(..=MAX_RAISED) => &[QUICK_FUEL],
            _ => &[QUICK_FUEL, THOROUGH_FUEL],
        };
        let may_cycle = matches!(estimate, Raising::Cycles { .. });
        budgets.iter().find_map(|&fuel| search::search(self, fuel, may_cycle)).unwrap_or(estimate)
    }

    /// Every `raise` in the machine: those of the arms, then those of the hooks.
    pub fn raises(&self) -> impl Iterator<Item = &Raise> {
        let in_hooks =
            self.state_ids().flat_map(|state| [self.enter_raises(state), self.exit_raises(state)]);
        self.arms.iter().map(|arm| arm.raises.as_slice()).chain(in_hooks).flatten()
    }

    pub fn enter_raises(&self, state: StateId) -> &[Raise] {
        self[state].hooks.enter.as_ref().map_or(&[], |hook| &hook.raises)
    }

    pub fn exit_raises(&self, state: StateId) -> &[Raise] {
        self[state].hooks.exit.as_ref().map_or(&[], |hook| &hook.raises)
    }
}
