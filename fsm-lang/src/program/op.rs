//! The operations that steps are made of.

use super::{Condition, Fact, HookKind, Local, Mark, Operand, Slot, Switch, Var};
use super::{Cut, FrameOp, Mention, ShareOp, TimerOp};
use crate::model::{ArmId, EventId, FieldId, PresetId, StateId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepId(pub usize);

/// An op that names a state, or one of its arms, runs only while that state is active.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Op {
    /// If the step finishes, so does this one, in the same way.
    Run(StepId),
    /// Runs the step and, if it fires, the ops.
    OnFire(StepId, Vec<Op>),
    /// Runs the ops again for as long as they fire.
    Repeat(Vec<Op>),
    If(Condition, Vec<Op>, Vec<Op>),
    ByLeaf(ByLeaf),
    /// Takes [`Local::Event`] apart. One with no case is refused.
    ByEvent(Vec<(EventId, Vec<Op>)>),
    /// Runs the case for the kind of [`Local::Event`], and leaves that whole. Every event has a case.
    Peek(Vec<(EventId, Vec<Op>)>),
    ByVar(Var, Vec<(Operand, Vec<Op>)>),
    ForEach(Var, Vec<Operand>, Vec<Op>),
    Finish(Outcome),

    Let(Var, Operand),
    Set(Var, Operand),
    /// Puts locals in a variable, so that they outlast their block.
    Stash(Var, Vec<Local>),
    /// Takes them out again, or clones them for the arm that is mentioned.
    Unstash(Var, Vec<Local>, Option<Mention>),

    Try(Try),
    TaskDone(TaskDone),
    /// Runs a hook and its raises. An `update` hook gets all of [`Local::Dt`].
    Hook(StateId, HookKind),
    /// Runs an `update` hook with its share of the frame, which ends with the stay below any of
    /// these groups.
    Update(StateId, Vec<StateId>),
    /// Runs the `trace` hook. The checks never meet this op.
    Trace(Fact),
    /// Computes the [`Local::Value`] of a field that a target leaves out.
    Default(PresetId, Vec<Input>),
    /// Copies a shared reference to the [`Local::Value`] of a field of another type, since the
    /// coercion can run a `Deref`.
    Coerce(FieldId, Slot, Mention),
    Consume(Consume),

    /// Runs the case for what the state remembers, and leaves the choice in [`Local::Recalled`].
    Recall(StateId, Vec<Recollection>),
    Switch(Box<Switch>),
    /// Runs the case of each leaf that is paused under the interrupt, the latest first. Those ops
    /// see the paused leaf as the active one, and run no step.
    Abandon(StateId, Vec<(StateId, Vec<Op>)>),
    /// The first state's history becomes the second.
    Remember(StateId, StateId),
    /// History becomes what [`Var::History`] holds.
    RestoreHistory,
    /// Claims the states below a group for one transition of a joint step. Runs the ops if an
    /// earlier claim overlaps.
    Claim(StateId, Vec<Op>),

    Mark(Mark),
    Unmark(Mark),
    /// Clears the marks of a settling, and refills the budget of its choices.
    EndSettling,
    SpendChoice,

    Offer(Offer),
    /// If events of the kind of [`Local::Event`] are waiting, runs the step. If that does not come
    /// to its end, the event joins the queue. The ops are as [`Try::failed`].
    Hold(StepId, Vec<Op>),
    /// Queues the event and finishes: refused, if it is a replay or finds no room.
    Defer(EventId),
    /// Finishes as the table says. Where that says to run code, the ops do.
    LookUp(Vec<Op>),

    Timer(ArmId, TimerOp),
    /// Of the time that a state's `update` hook is owed.
    Share(StateId, ShareOp),
    Frame(FrameOp),
    /// Shortens [`Var::Stay`].
    Cut(Cut),
    /// Inside `run`, runs the ops with the time since the last lap in [`Local::Lapse`].
    Lap(Vec<Op>),
    /// Inside `run`, drops the state's task.
    CancelTask(StateId),
    /// In a typestate method, runs a step of the dispatcher that ends in this leaf.
    Through(StepId, StateId),
    /// In a typestate method, puts the struct in the dispatcher for the ops that follow.
    Wrap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The event was taken or deferred.
    Taken,
    /// The event is handed back.
    Refused(EventId),
    /// Something happened, so the [`Op::Repeat`] around it goes on.
    Fired,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ByLeaf {
    pub region: StateId,
    /// Each list of leaves is sorted, and no two cases have the same ops.
    pub cases: Vec<(Vec<StateId>, Vec<Op>)>,
    /// `None` if no other leaf can be active.
    pub otherwise: Option<Vec<Op>>,
}

/// Tries an arm's patterns and guard. If they hold, runs its block, raises and target values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Try {
    pub arm: ArmId,
    pub event: Option<EventId>,
    pub mode: Mode,
    /// Whether a guard or a pattern can refuse. If not, `passed` never runs.
    pub can_pass: bool,
    /// For each of the arm's skippable branches, when it comes to nothing.
    pub skips: Vec<Condition>,
    /// What follows each branch, and then each one that was skipped. [`Mode::Ask`] has one list.
    pub taken: Vec<Vec<Op>>,
    pub passed: Vec<Op>,
    /// What the trace says before an error is returned. It is not among the op's blocks.
    pub failed: Vec<Op>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    Whole,
    /// Only the patterns and the guard.
    Ask,
    /// Only the rest, as they have been asked.
    Act,
}

/// Gives a task's output to the first of the `done` arms that takes it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TaskDone {
    pub state: StateId,
    /// Each arm, with what must hold beside its pattern and guard.
    pub arms: Vec<(ArmId, Condition)>,
    /// What follows each branch of each arm.
    pub taken: Vec<Vec<Op>>,
    /// [`Try::failed`], for each arm.
    pub failed: Vec<Vec<Op>>,
}

/// Runs the expressions of the `move` in a branch of an arm, and then the case that they come to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Consume {
    pub arm: ArmId,
    pub branch: usize,
    /// What runs before their error is returned. `None` if there is no fallback: the old leaf is
    /// then still there, and each case has only defaults before the switch that replaces it.
    pub failed: Option<Vec<Op>>,
    pub cases: Vec<Vec<Op>>,
}

/// A field that a default reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Held(Slot),
    New(FieldId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recollection {
    /// `None` for any other memory, or none.
    pub memory: Option<StateId>,
    pub ops: Vec<Op>,
    /// What `ops` computes for the switch.
    pub locals: Vec<Local>,
}

/// Gives an event to the step that dispatches.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Offer {
    pub sender: Sender,
    pub dispatch: StepId,
    pub then: Vec<Op>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sender {
    /// [`Local::Event`]. If it is refused, the step finishes so.
    Caller,
    /// The oldest raised event, if there is one. `then` follows whatever becomes of it.
    Raised,
    /// Each deferred event, oldest first, until one is taken. `then` follows, and finishes.
    Deferred,
    /// The same, but only those of [`Local::Kind`].
    DeferredAlike,
}

/// The lists of ops inside an op, by the same kind of reference as the op.
macro_rules! blocks {
    ($op:expr, $iter:ident $(, $mut:tt)?) => {
        match $op {
            Op::OnFire(_, ops) | Op::Repeat(ops) | Op::ForEach(_, _, ops) | Op::Claim(_, ops)
            | Op::Lap(ops) | Op::LookUp(ops)
            | Op::Offer(Offer { then: ops, .. }) => vec![ops],
            Op::If(_, then, otherwise) => vec![then, otherwise],
            Op::Consume(Consume { failed, cases, .. }) => failed.$iter().chain(cases).collect(),
            Op::ByLeaf(ByLeaf { cases, otherwise, .. }) => {
                cases.$iter().map(|(_, ops)| ops).chain(otherwise).collect()
            }
            Op::ByEvent(cases) | Op::Peek(cases) => cases.$iter().map(|(_, ops)| ops).collect(),
            Op::ByVar(_, cases) => cases.$iter().map(|(_, ops)| ops).collect(),
            Op::Abandon(_, cases) => cases.$iter().map(|(_, ops)| ops).collect(),
            Op::Recall(_, cases) => cases.$iter().map(|case| &$($mut)? case.ops).collect(),
            Op::Try(Try { taken, passed, .. }) => taken.$iter().chain([passed]).collect(),
            Op::TaskDone(TaskDone { taken, .. }) => taken.$iter().collect(),
            _ => Vec::new(),
        }
    };
}

impl Op {
    /// [`Op::If`], with a test only if the answer is not known and matters.
    pub fn branch(condition: Condition, then: Vec<Self>, otherwise: Vec<Self>) -> Vec<Self> {
        match condition {
            Condition::Always => then,
            Condition::Never => otherwise,
            _ if then == otherwise => then,
            _ if then.is_empty() => vec![Self::If(!condition, otherwise, then)],
            _ => vec![Self::If(condition, then, otherwise)],
        }
    }

    pub fn only_if(condition: Condition, then: Vec<Self>) -> Vec<Self> {
        Self::branch(condition, then, Vec::new())
    }

    pub fn blocks(&self) -> Vec<&Vec<Self>> {
        blocks!(self, iter)
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        blocks!(self, iter_mut, mut)
    }

    /// Whether it is a `move` with no fallback.
    pub fn aborts(&self) -> bool {
        matches!(self, Self::Consume(Consume { failed: None, .. }))
    }

    /// The step that this op calls.
    pub fn callee(&self) -> Option<StepId> {
        match *self {
            Self::Run(step)
            | Self::OnFire(step, _)
            | Self::Hold(step, _)
            | Self::Through(step, _) => Some(step),
            Self::Offer(Offer { dispatch, .. }) => Some(dispatch),
            _ => None,
        }
    }
}

impl ByLeaf {
    pub fn case(&self, leaf: StateId) -> &[Op] {
        let has_it = |(leaves, _): &&(Vec<StateId>, _)| leaves.binary_search(&leaf).is_ok();
        // Cases are mostly in the order of their leaves, and there can be thousands.
        let likely = self.cases.partition_point(|(leaves, _)| leaves[0] <= leaf).saturating_sub(1);
        let own = self.cases.get(likely).filter(has_it).or_else(|| self.cases.iter().find(has_it));
        own.map(|(_, ops)| ops).or(self.otherwise.as_ref()).map_or(&[], Vec::as_slice)
    }
}

/// Calls `visit` for each op, and for those inside it.
pub fn each_op<'o>(ops: &'o [Op], visit: &mut dyn FnMut(&'o Op)) {
    for op in ops {
        visit(op);
        op.blocks().into_iter().for_each(|block| each_op(block, visit));
    }
}

/// How many ops there are, with those inside others.
pub fn op_count(ops: &[Op]) -> usize {
    let mut count = 0;
    each_op(ops, &mut |_| count += 1);
    count
}
