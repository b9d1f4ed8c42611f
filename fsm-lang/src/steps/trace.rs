//! What the `trace` hook is told, and when. Without the hook, each list here is empty.
//!
//! States are reported just before and just after the switch, with no other hook between, so the
//! trace has the active states right even if an `exit` or an `enter` never comes to its end.

use super::attempt::{Attempt, Transition};
use super::lowering::Lowering;
use super::stages::Stage;
use crate::model::{Entry, EventId};
use crate::program::{Condition, Fact, FactKind, Op, Operand, Reason, Var};

impl Lowering<'_> {
    pub fn report(&self, fact: Fact) -> Vec<Op> {
        Vec::from_iter(self.traces.then_some(Op::Trace(fact)))
    }

    /// Gives the cause to the reports of states that follow.
    pub fn blame(&self, reason: Reason) -> Vec<Op> {
        Vec::from_iter(self.traces.then_some(Op::Let(Var::Cause, Operand::Cause(reason))))
    }

    pub fn verdict(&self, kind: FactKind, attempt: &Attempt) -> Vec<Op> {
        self.report(Fact::Arm(kind, attempt.id, attempt.reason()))
    }

    /// What comes before the arm's error is returned.
    pub fn failure(&self, attempt: &Attempt) -> Vec<Op> {
        [self.verdict(FactKind::Failed, attempt), self.drop_pending()].concat()
    }

    pub fn drop_pending(&self) -> Vec<Op> {
        if self.code.can_raise { self.report(Fact::Pending) } else { Vec::new() }
    }

    /// Of an event that nothing takes.
    pub fn untaken(&self, event: EventId) -> Vec<Op> {
        self.report(Fact::untaken(self.code, self.layout, event))
    }

    /// Of an event that is about to be deferred, if the queue admits it.
    pub fn deferral(&self, event: EventId) -> Vec<Op> {
        let deferred = self.report(Fact::Event(FactKind::Deferred, event));
        Op::branch(Condition::Admits, deferred, self.untaken(event))
    }

    pub fn departures(&mut self, transition: &Transition) -> Vec<Op> {
        let stage = if transition.is_push() { Stage::Paused } else { Stage::Left };
        if self.traces { self.stage_left(transition, stage) } else { Vec::new() }
    }

    pub fn arrivals(&mut self, transition: &Transition) -> Vec<Op> {
        match transition.route() {
            Some(route) => self.entered(&route.entry),
            None if self.traces => self.stage_below(transition.domain, Stage::Resumed),
            None => Vec::new(),
        }
    }

    pub fn entered(&mut self, entry: &Entry) -> Vec<Op> {
        if self.traces { self.stage_entered(entry, Stage::Entered) } else { Vec::new() }
    }
}
