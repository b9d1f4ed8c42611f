//! What ops keep for one another during a call.

use crate::model::{ArmId, EventId, FieldId, StateId};
use proc_macro2::Span;
use std::hash::{Hash, Hasher};

/// A value that one op gives and others use. A step takes as parameters those that it does not give.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Local {
    Event,
    Payload(EventId),
    /// Who offers the event.
    Sender,
    /// The kind of a deferred event.
    Kind,
    /// What a field will hold once its state is entered.
    Value(FieldId),
    /// One value of a payload, on its way to the expressions of a `move`.
    Carried(EventId, usize),
    /// A field that was left, on the same way.
    Consumed(FieldId),
    Recalled(StateId),
    /// The leaf that the region was in.
    From(StateId),
    Cause,
    Change,
    /// What the `trace` hook gets.
    Step,
    Dt,
    Frame,
    /// Time that timers count down.
    Passed,
    /// Time that becomes owed.
    Lapse,
    /// The raised events and the marks.
    Call,
    /// How a step reaches `run`, if that is its caller.
    Link,
    /// The parameter of the context at this position.
    Context(usize),
}

/// A variable that ops set and test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Var {
    /// Whether a `when` arm of the group holds, with its target already active.
    Held(StateId),
    /// [`Local::From`].
    From(StateId),
    /// [`Local::Cause`].
    Cause,
    /// [`Local::Change`].
    Change,
    History,
    /// How long the active descendants of the group will stay.
    Stay(StateId),
    /// The timer that the frame has reached. Testing it with [`super::Op::ByVar`] clears it.
    Due,

    /// In a joint step, while the region's arms may still take the event: the region, this one or
    /// one inside it, whose turn they take.
    Open(StateId),
    /// The turn of the arm that the region has chosen.
    Turn(StateId),
    /// The turn that has come.
    Now,
    /// The number of the arm that the region has chosen, or zero.
    Chosen(StateId),
    /// The number of the transition that it led to, or zero.
    Taken(StateId),
    /// What that transition needs at its switch.
    Values(StateId, usize),
    Payload,
    Claims,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operand {
    Bool(bool),
    Number(usize),
    /// No state, or nothing stashed.
    Nothing,
    State(StateId),
    /// The active leaf of a region.
    LeafOf(StateId),
    /// The first of these that is not [`Self::Nothing`].
    FirstOf(Vec<Var>),
    Timer(ArmId),
    Cause(Reason),
    /// The change of a region from [`Local::From`] to its active leaf, for [`Local::Cause`].
    Change(StateId),
    /// The change that a start is.
    Start,
    /// What every state remembers.
    History,
    Forever,
    NoClaims,
}

/// The `Cause` of a change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    Start,
    Event(EventId),
    When,
    After,
    Every,
    Done,
}

/// Something that happens only once in some part of a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    /// An arm of the state has made a transition in this settling.
    Moved(StateId),
    /// The arm has fired and stayed in this settling.
    Stayed(ArmId),
    /// The state's `update` hook has run in this stay.
    Updated(StateId),
    /// The timer has fired at this moment of the frame.
    Rang(ArmId),
}

/// A place in an arm, for an editor to follow or an error to lie on.
#[derive(Clone, Copy)]
pub struct Mention {
    pub arm: ArmId,
    pub span: Span,
}

// Spans cannot be compared, and any place in the arm will do.
impl PartialEq for Mention {
    fn eq(&self, other: &Self) -> bool {
        self.arm == other.arm
    }
}

impl Eq for Mention {}

impl Hash for Mention {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.arm.hash(state);
    }
}
