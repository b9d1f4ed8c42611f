//! One arm: when it applies, and what each branch of its target comes to.

use super::code::is_tried_in_settling;
use super::lowering::Lowering;
use crate::model::{Arm, ArmId, EventId, Route, StateId, StateKind, Target, Term, Trigger};
use crate::program::{Condition, FactKind, Mode, Op, Reason, Try};

pub struct Attempt<'m> {
    pub id: ArmId,
    pub arm: &'m Arm,
    pub event: Option<EventId>,
    /// What must hold before any of the arm's code runs.
    pub condition: Condition,
    /// Whether a guard or a pattern can refuse.
    pub can_pass: bool,
    pub branches: Vec<Branch<'m>>,
    /// The domain of its widest branch, even if that is known to stay.
    widest_domain: Option<StateId>,
}

/// One of the targets that an arm can end in.
#[derive(Clone)]
pub struct Branch<'m> {
    /// `None` if it stays or defers.
    pub transition: Option<Transition<'m>>,
    /// If this fails, the branch stays: a `push` finds its interrupt busy, or a `pop` nothing paused.
    pub allowed: Condition,
    /// Whether a `when` arm's target, inside its state, is active already.
    pub already: Condition,
    /// Whether the arm, or a case on the way to this branch, raises.
    pub raises: bool,
}

#[derive(Clone, Copy)]
pub struct Transition<'m> {
    pub arm: ArmId,
    pub branch: usize,
    /// The innermost state that is known to be active.
    pub source: StateId,
    /// The group whose active descendants are left.
    pub domain: StateId,
    pub kind: TransitionKind<'m>,
}

#[derive(Clone, Copy)]
pub enum TransitionKind<'m> {
    Go(&'m Route),
    Push(&'m Route),
    Pop { interrupt: StateId },
    Move { to: &'m Target, otherwise: Option<&'m Route> },
}

impl<'m> Attempt<'m> {
    pub fn is_certain(&self) -> bool {
        !self.can_pass && self.condition == Condition::Always
    }

    /// The group below which it may leave states.
    pub fn claim(&self) -> Option<StateId> {
        self.branches
            .iter()
            .filter_map(|it| Some(it.transition?.domain))
            .chain(self.widest_domain)
            .min()
    }

    pub fn reason(&self) -> Reason {
        match (self.event, &self.arm.trigger) {
            (Some(event), _) => Reason::Event(event),
            (_, Trigger::When) => Reason::When,
            (_, Trigger::After(_)) => Reason::After,
            (_, Trigger::Every(_)) => Reason::Every,
            _ => Reason::Done,
        }
    }
}

impl<'m> Transition<'m> {
    /// The route that the first switch takes. A `pop` has none, and with `else abort` any case
    /// stands for all, as they leave alike.
    pub fn route(&self) -> Option<&'m Route> {
        match self.kind {
            TransitionKind::Go(route) | TransitionKind::Push(route) => Some(route),
            TransitionKind::Move { to, otherwise } => otherwise.or_else(|| to.routes().pop()),
            TransitionKind::Pop { .. } => None,
        }
    }

    pub fn is_push(&self) -> bool {
        matches!(self.kind, TransitionKind::Push(_))
    }

    /// Whether the paused states that `state` holds outlast its being left.
    pub fn keeps_paused(&self, state: StateId) -> bool {
        match self.kind {
            TransitionKind::Push(_) => true,
            TransitionKind::Pop { interrupt } => interrupt == state,
            _ => self.route().is_some_and(|route| route.entry.state == state),
        }
    }
}

impl<'m> Lowering<'m> {
    /// `known` is the arm's state, or one inside it, and is active. `None` if the arm cannot apply.
    pub fn attempt(
        &self,
        known: StateId,
        id: ArmId,
        event: Option<EventId>,
    ) -> Option<Attempt<'m>> {
        let arm = &self.machine[id];
        let condition = Some(self.condition(known, arm)).filter(|it| *it != Condition::Never)?;
        let pattern_can_refuse = match &arm.trigger {
            Trigger::On(patterns) => {
                patterns.iter().all(|on| Some(on.event) != event || on.can_refuse())
            }
            _ => false,
        };
        let targets = arm.target.branches().into_iter().enumerate();
        let branches = targets.map(|(index, target)| self.branch(known, id, index, target));
        let can_pass = arm.guard.is_some() || pattern_can_refuse;
        let (branches, widest_domain) =
            (branches.collect(), self.machine.widest_domain(&arm.target));
        Some(Attempt { id, arm, event, condition, can_pass, branches, widest_domain })
    }

    /// Asks whether the arm applies, and runs none of its effects.
    pub fn ask(&self, attempt: &Attempt, held: Vec<Op>) -> Vec<Op> {
        if !attempt.can_pass {
            return held;
        }
        vec![Op::Try(Try {
            arm: attempt.id,
            event: attempt.event,
            mode: Mode::Ask,
            can_pass: true,
            skips: Vec::new(),
            taken: vec![held],
            passed: self.verdict(FactKind::Passed, attempt),
            failed: self.failure(attempt),
        })]
    }

    /// Tries the arm, once its condition has held.
    pub fn try_arm(
        &mut self,
        attempt: &Attempt<'m>,
        mode: Mode,
        passed: Vec<Op>,
        follow: &mut dyn FnMut(&mut Self, &Branch<'m>) -> Vec<Op>,
    ) -> Vec<Op> {
        let skippable = self.code[attempt.id].skippable.iter().map(|&it| &attempt.branches[it]);
        let skips = skippable.clone().map(|branch| {
            let stays = Condition::known(branch.transition.is_none());
            Condition::any([stays, !branch.allowed.clone(), branch.already.clone()])
        });
        let skipped = skippable.map(|branch| Branch { transition: None, ..branch.clone() });
        let branches = attempt.branches.iter().cloned().chain(skipped);
        let is_match = matches!(attempt.arm.target, Target::Match { .. });
        let take = |branch: Branch<'m>| {
            // An arm whose target is active already does not fire, but a `match` has run its block.
            let fires = if is_match { Condition::Always } else { !branch.already.clone() };
            let verdict = Op::only_if(fires, self.verdict(FactKind::Taken, attempt));
            [verdict, follow(self, &branch)].concat()
        };
        let taken = branches.map(take).collect();
        let passed = [self.verdict(FactKind::Passed, attempt), passed].concat();
        let (skips, failed) = (skips.collect(), self.failure(attempt));
        let (arm, event) = (attempt.id, attempt.event);
        let can_pass = attempt.can_pass && mode != Mode::Act;
        let passed = if can_pass { passed } else { Vec::new() };
        vec![Op::Try(Try { arm, event, mode, can_pass, skips, taken, passed, failed })]
    }

    fn condition(&self, known: StateId, arm: &Arm) -> Condition {
        let active = |state| Condition::active(self.machine, known, state);
        let term =
            |it: &Term<StateId>| if it.is_active { active(it.state) } else { !active(it.state) };
        let all = |terms: &Vec<_>| Condition::all(terms.iter().map(term));
        let mut parts =
            Vec::from_iter(arm.in_state.as_ref().map(|it| Condition::any(it.iter().map(all))));
        parts.push(self.has_not_ended(known, arm));
        if matches!(arm.trigger, Trigger::Completed) {
            // One final child of a group says all there is to say.
            if arm.finals.is_empty() || self.machine.is_parallel(arm.state) {
                parts.push(self.is_complete(known, arm.state));
            }
            parts.extend(arm.finals.iter().copied().map(active));
        }
        if let Some(interrupt) = interrupt_known_beforehand(arm) {
            let already = self.already(known, arm, &arm.target);
            parts.push(Condition::any([self.can_push(known, interrupt), already]));
        }
        Condition::all(parts)
    }

    /// The arms of a used machine's body do not apply in its final states.
    pub fn has_not_ended(&self, known: StateId, arm: &Arm) -> Condition {
        !Condition::any(arm.ended_in.iter().map(|&end| Condition::active(self.machine, known, end)))
    }

    fn branch(&self, source: StateId, id: ArmId, index: usize, target: &'m Target) -> Branch<'m> {
        let arm = &self.machine[id];
        let already = self.already(source, arm, target);
        let (kind, allowed) = match target {
            Target::Go(route) => (Some(TransitionKind::Go(route)), Condition::Always),
            Target::Move { to, otherwise } => (
                Some(TransitionKind::Move { to, otherwise: otherwise.as_ref() }),
                Condition::Always,
            ),
            Target::Push(route) => {
                (Some(TransitionKind::Push(route)), self.can_push(source, route.entry.state))
            }
            // After a mistake, the arm that would push the interrupt may be lost.
            &Target::Pop { interrupt } if self.layout.pausable.contains_key(&interrupt) => {
                (Some(TransitionKind::Pop { interrupt }), Condition::HasPaused(interrupt))
            }
            _ => (None, Condition::Always),
        };
        let can_happen = allowed != Condition::Never && already != Condition::Always;
        let transition = kind.zip(self.machine.widest_domain(target)).filter(|_| can_happen);
        let transition = transition.map(|(kind, domain)| Transition {
            arm: id,
            branch: index,
            source,
            domain,
            kind,
        });
        let is_checked = interrupt_known_beforehand(arm).is_some() || transition.is_none();
        Branch {
            transition,
            allowed: if is_checked { Condition::Always } else { allowed },
            already,
            raises: !(arm.raises.is_empty() && self.code[id].case_raises[index].is_empty()),
        }
    }

    fn already(&self, known: StateId, arm: &Arm, target: &Target) -> Condition {
        let may_be_there =
            is_tried_in_settling(arm) && self.machine.leads_inside(arm.state, target);
        let is_reached = |route: &Route| {
            Condition::all(
                route.places.iter().map(|it| Condition::active(self.machine, known, it.state)),
            )
        };
        Condition::any(target.destinations().into_iter().filter(|_| may_be_there).map(is_reached))
    }

    /// Whether the `done` arms of an active state hold.
    fn is_complete(&self, known: StateId, state: StateId) -> Condition {
        let machine = self.machine;
        let children = machine[state].children.iter().copied();
        match machine[state].kind {
            StateKind::Final => Condition::Always,
            StateKind::Parallel => Condition::all(children.map(|it| self.is_complete(known, it))),
            StateKind::Plain => {
                let finals = children.filter(|&child| machine.is_final(child));
                Condition::any(finals.map(|child| Condition::active(machine, known, child)))
            }
        }
    }

    /// Whether an interrupt is neither active nor paused.
    fn can_push(&self, known: StateId, interrupt: StateId) -> Condition {
        let (machine, layout) = (self.machine, self.layout);
        let group = machine.parent(interrupt);
        let may_be_paused = match known == group {
            true => layout.shelves[&group].tiers.contains_key(&interrupt),
            false => layout.can_be_paused(machine, known, interrupt),
        };
        let is_paused = if may_be_paused { Condition::Paused(interrupt) } else { Condition::Never };
        Condition::all([!Condition::active(machine, known, interrupt), !is_paused])
    }
}

/// The interrupt for whose sake the whole arm is passed over. A task's output has nowhere to pass.
fn interrupt_known_beforehand(arm: &Arm) -> Option<StateId> {
    match (&arm.trigger, &arm.target) {
        (Trigger::TaskDone(_), _) => None,
        (_, Target::Push(route)) => Some(route.entry.state),
        _ => None,
    }
}
