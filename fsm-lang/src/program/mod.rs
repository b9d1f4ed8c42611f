//! A machine as steps: what each call does, and in what order. The checks run them, the interface
//! is read from them, and `fsm-macros` prints them.
//!
//! A step is written once, for the state whose arm it is, and asks which leaf is active where that
//! matters. So a program grows with the sum of its states and arms, and not with their product.

mod call;
mod code;
mod condition;
mod fact;
mod layout;
mod local;
mod op;
mod switch;
mod time;

pub use call::UsedCall;
pub use code::*;
pub use condition::*;
pub use fact::*;
pub use layout::*;
pub use local::*;
pub use op::*;
pub use switch::*;
pub use time::*;

use crate::model::{Machine, Param, StateId};
use crate::user_code::{is_shared_reference, plain, stream, tokens, words};

pub struct Program {
    pub machine: Machine,
    pub layout: Layout,
    pub code: UserCode,
    /// A step comes after those that it calls.
    pub steps: Vec<Step>,
    pub entries: Entries,
}

/// How long the queues must be, which the checks work out.
#[derive(Clone, Copy)]
pub struct Queues {
    /// Zero if nothing raises.
    pub raised: usize,
    /// The room for raised events among the deferred ones, beyond the limit for the caller's.
    pub raised_and_deferred: usize,
}

pub struct Step {
    /// Not unique.
    pub name: String,
    pub role: StepRole,
    pub ops: Vec<Op>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepRole {
    /// It mostly finds the active states, so little is left of it where the leaf is known.
    Walk,
    /// It is the same at every leaf that runs it.
    Shared,
    /// What follows one branch of an arm of this state.
    Transition(StateId),
    /// The fast way through an update.
    Hot,
    /// The rest of an update, which most never reach.
    Cold,
    /// A step for the struct of this parallel leaf, and not for the dispatcher.
    OnStruct(StateId),
}

/// What can be asked of a machine.
pub struct Entries {
    /// Makes and enters the first leaf, given its fields that have no default. Settling follows.
    pub start: Vec<Op>,
    /// For each leaf of the machine's body: makes it, with its timers armed, and runs no hook.
    pub builders: Vec<(StateId, Vec<Op>)>,
    /// The same for each leaf inside a region that may be unreachable, which only a save can give.
    pub loaders: Vec<(StateId, Vec<Op>)>,
    /// What each event does, up to the settling.
    pub events: Vec<Vec<Op>>,
    /// What any event does first.
    pub before_event: Vec<Op>,
    /// Both of those, for [`Local::Event`].
    pub dispatch: StepId,
    /// Tries the `when` and `done` arms until one fires.
    pub conditions: Vec<Op>,
    pub settle: Vec<Op>,
    pub handle: Vec<Op>,
    /// With `#[fsm(can)]`, finishes as `dispatch` would, and runs only patterns and guards.
    pub can: Option<Vec<Op>>,
    pub update: Option<UpdateEntries>,
    /// For each state with a task, what its output does. Settling is part of it.
    pub tasks: Vec<(StateId, Vec<Op>)>,
    /// Reports the deadline of each running timer.
    pub deadlines: Vec<Op>,
    /// Makes [`Local::Lapse`] owed.
    pub owe: Option<StepId>,
    pub sleep: Option<SleepEntries>,
}

pub struct UpdateEntries {
    pub whole: Vec<Op>,
    /// All that an update does if nothing fires. If something does, `rest` must follow.
    pub opening: Vec<Op>,
    pub rest: Vec<Op>,
    /// What must come before `rest` in place of `opening`.
    pub wake: Vec<Op>,
}

/// What a crowd asks of a member that may sleep.
pub struct SleepEntries {
    /// Fires if an update has work to do though no timer is due.
    pub is_busy: Vec<Op>,
    pub postpone: Vec<Op>,
    pub elapse: Vec<Op>,
}

impl std::ops::Index<StepId> for Program {
    type Output = Step;

    fn index(&self, step: StepId) -> &Step {
        &self.steps[step.0]
    }
}

impl Program {
    /// The positions of the shared references in the context that a raised payload may borrow from.
    pub fn context_lent_to_raises(&self) -> Vec<usize> {
        let Self { machine, code, .. } = self;
        let of_hooks = code.functions.keys().flat_map(|&function| code.raises(function));
        let raises = code.arms.iter().flat_map(|arm| &arm.raises).chain(of_hooks);
        let borrowing = raises.filter(|raise| machine[raise.event].borrows);
        let values = borrowing.flat_map(|raise| match machine.reuse.direct(raise.origin) {
            Some(id) => machine.reuse.uses[id.0].arguments.iter().map(|it| stream(it)).collect(),
            None => raise.payload.clone(),
        });
        let names = words(&values.collect());
        let is_lent = |&position: &usize| {
            let Param { name, ty, .. } = &machine.context[position];
            let is_elided = tokens(ty.clone()).get(1).is_some_and(|second| !second.is("'"));
            is_shared_reference(ty) && is_elided && names.contains(&plain(name))
        };
        (0..machine.context.len()).filter(is_lent).collect()
    }
}
