//! A joint step: one event, with an arm selected in each of several regions, as in SCXML. All
//! guards run, then all blocks, the exits, the switches and the entries.

use super::attempt::{Attempt, Branch};
use super::lowering::{Lowering, Order};
use super::transition::{Arrival, Phases};
use crate::lists::sorted_set;
use crate::model::{EventId, Machine, StateId};
use crate::program::{Condition, Local, Mention, Mode, Op, Operand, Outcome, Reason, Var};

struct Joint<'m> {
    machine: &'m Machine,
    /// The parallel leaf of the machine's body.
    leaf: StateId,
    event: EventId,
    /// Inner regions before the region around them, which is the order of priority in a conflict.
    choosers: Vec<Chooser<'m>>,
    /// Whether the order of the blocks is known only at run time. An arm around a parallel state
    /// takes the turn of the first region that had nothing, and it can be taken with their arms.
    order_varies: bool,
}

/// A region that selects at most one of its arms.
struct Chooser<'m> {
    region: StateId,
    attempts: Vec<Attempt<'m>>,
}

/// A transition that a region may take.
struct Candidate {
    phases: Phases,
    /// The variable for the leaf that it leaves, if `changed` hooks must be told.
    from: Option<Var>,
    /// What its switch needs of the arm's outputs and the defaults.
    locals: Vec<Local>,
}

const NONE: Operand = Operand::Number(0);

impl<'m> Lowering<'m> {
    pub fn joint_step(&mut self, leaf: StateId, event: EventId) -> Vec<Op> {
        let joint = self.joint(leaf, event);
        let mut ops = self.decide(&joint, self.defer(event));
        ops.extend(joint.resolve_conflicts());
        ops.extend(self.blame(Reason::Event(event)));
        ops.extend(self.perform(&joint));
        ops.push(Op::Finish(Outcome::Taken));
        ops
    }

    pub fn joint_would_take(&mut self, leaf: StateId, event: EventId) -> Vec<Op> {
        let joint = Joint { order_varies: false, ..self.joint(leaf, event) };
        [self.decide(&joint, self.would_defer(event)), vec![Op::Finish(Outcome::Taken)]].concat()
    }

    /// Selects the arms, and finishes if there are none, or with `defer` if they all say so.
    fn decide(&mut self, joint: &Joint<'m>, defer: Vec<Op>) -> Vec<Op> {
        let chosen = joint.choosers.iter().map(|chooser| Var::Chosen(chooser.region));
        let mut ops = self.select(joint);
        if !self.always_takes(joint.leaf, joint.event) {
            let nothing = Condition::all(chosen.map(|var| Condition::Is(var, NONE)));
            ops.extend(Op::only_if(nothing, self.refuse(joint.event)));
        }
        ops.extend(Op::only_if(joint.defers(), defer));
        ops
    }

    fn joint(&self, leaf: StateId, event: EventId) -> Joint<'m> {
        let machine = self.machine;
        let mut choosers: Vec<Chooser> = Vec::new();
        for state in machine.outwards(leaf).chain(machine.subtree(leaf).skip(1)) {
            let known = if machine.contains(leaf, state) { state } else { leaf };
            let region = machine.region_of(state);
            for attempt in self.event_attempts(known, state, event) {
                match choosers.iter_mut().find(|chooser| chooser.region == region) {
                    Some(outer)
                        if known == leaf && outer.attempts.iter().any(Attempt::is_certain) => {}
                    Some(chooser) => chooser.attempts.push(attempt),
                    None => choosers.push(Chooser { region, attempts: vec![attempt] }),
                }
            }
        }
        choosers.sort_by_key(|chooser| (machine[chooser.region].last, !chooser.region.0));
        let stays = |chooser: &Chooser| chooser.attempts.iter().any(|it| it.claim().is_none());
        let order_varies = choosers.iter().any(|outer| {
            let is_inner = |inner: &&Chooser| machine.encloses(outer.region, inner.region);
            choosers.iter().filter(is_inner).any(|inner| stays(inner) || stays(outer))
        });
        Joint { machine, leaf, event, choosers, order_varies }
    }

    fn always_takes(&self, leaf: StateId, event: EventId) -> bool {
        let mut attempts =
            self.chain(leaf).into_iter().flat_map(|it| self.event_attempts(leaf, it, event));
        let region_takes = |&region: &StateId| {
            self.leaves(region).iter().all(|&inner| self.always_takes(inner, event))
        };
        attempts.any(|it| it.is_certain()) || self.machine.regions(leaf).iter().any(region_takes)
    }

    /// Each region offers the event to its own states. If any takes nothing, so does the one
    /// around them.
    fn select(&mut self, joint: &Joint<'m>) -> Vec<Op> {
        let machine = self.machine;
        let regions = machine.subtree(joint.leaf).filter(|&state| machine.is_region(state));
        let is_asked =
            |region: StateId| joint.choosers.iter().any(|it| machine.contains(it.region, region));
        let is_tracked = |&region: &StateId| is_asked(region);
        let mut ops = Vec::from_iter(
            is_asked(StateId::ROOT).then_some(Op::Let(Var::Open(StateId::ROOT), Operand::Nothing)),
        );
        ops.extend(regions.filter(is_tracked).map(|it| Op::Let(Var::Open(it), Operand::State(it))));
        for &Chooser { region, .. } in &joint.choosers {
            ops.push(Op::Let(Var::Chosen(region), NONE));
            ops.extend(joint.order_varies.then_some(Op::Let(Var::Turn(region), Operand::Nothing)));
        }
        let parts = self.parts(machine.subtree(joint.leaf), |this, state| {
            let region = machine.region_of(state);
            let inner = machine.regions(state).iter().map(|&it| Var::Open(it));
            let opens = machine.is_parallel(state) && is_asked(region);
            let open = opens.then(|| Op::Set(Var::Open(region), Operand::FirstOf(inner.collect())));
            open.into_iter().chain(joint.ask(this, state)).collect()
        });
        ops.extend(self.nest(joint.leaf, parts, Order::Outwards));
        ops
    }

    fn perform(&mut self, joint: &Joint<'m>) -> Vec<Op> {
        let mut ops = Vec::new();
        let mut attempts = joint.choosers.iter().flat_map(|chooser| &chooser.attempts);
        if attempts.any(|attempt| self.code[attempt.id].takes_payload()) {
            ops.push(Op::Let(Var::Payload, Operand::Nothing));
            ops.push(Op::Stash(Var::Payload, vec![Local::Payload(joint.event)]));
        }
        let (acts, regions): (Vec<_>, Vec<_>) =
            (0..joint.choosers.len()).map(|position| self.act(joint, position)).unzip();
        let regions: Vec<_> = joint.choosers.iter().map(|it| it.region).zip(regions).collect();
        for (region, candidates) in regions.iter().filter(|(_, candidates)| !candidates.is_empty())
        {
            ops.push(Op::Let(Var::Taken(*region), NONE));
            for (position, candidate) in candidates.iter().enumerate() {
                let stash =
                    (!candidate.locals.is_empty()).then_some(Var::Values(*region, position + 1));
                let from = candidate.from.map(|var| Op::Let(var, Operand::State(joint.leaf)));
                for declaration in
                    stash.map(|var| Op::Let(var, Operand::Nothing)).into_iter().chain(from)
                {
                    ops.extend((!ops.contains(&declaration)).then_some(declaration));
                }
            }
        }
        ops.extend(joint.in_turn(acts));

        let phase = |(region, candidates): &(StateId, Vec<Candidate>),
                     ops: &dyn Fn(Var, &Candidate) -> Vec<Op>| {
            let case = |(position, candidate)| ops(Var::Values(*region, position + 1), candidate);
            by_number(Var::Taken(*region), candidates.iter().enumerate().map(case))
        };
        let is_coercion = |op: &&Op| matches!(op, Op::Coerce(..));
        let leave = |_, it: &Candidate| {
            it.phases.leave.iter().filter(|op| !is_coercion(op)).cloned().collect()
        };
        ops.extend(regions.iter().rev().flat_map(|region| phase(region, &leave)));
        let freeze = |_, it: &Candidate| it.phases.freeze.clone();
        ops.extend(regions.iter().flat_map(|region| phase(region, &freeze)));
        ops.extend(self.lap());
        let departures = |_, it: &Candidate| it.phases.departures.clone();
        ops.extend(regions.iter().rev().flat_map(|region| phase(region, &departures)));
        let switch = |stash, Candidate { phases, locals, .. }: &Candidate| {
            let unstash = (!locals.is_empty()).then(|| Op::Unstash(stash, locals.clone(), None));
            let coerce = phases.leave.iter().filter(is_coercion).cloned();
            unstash.into_iter().chain(coerce).chain([phases.switch.clone()]).collect()
        };
        ops.extend(regions.iter().flat_map(|region| phase(region, &switch)));
        let arrivals = |_, it: &Candidate| it.phases.arrivals.clone();
        ops.extend(regions.iter().flat_map(|region| phase(region, &arrivals)));
        for stage in 0..Arrival::STAGES {
            let arrive = |_, it: &Candidate| it.phases.arrive.stages()[stage].to_vec();
            ops.extend(regions.iter().flat_map(|region| phase(region, &arrive)));
        }
        ops
    }

    /// Runs the block and the target of the arm that a region has chosen.
    fn act(&mut self, joint: &Joint<'m>, position: usize) -> (Vec<Op>, Vec<Candidate>) {
        let Chooser { region, attempts } = &joint.choosers[position];
        let mut candidates = Vec::new();
        let is_shared = self.shares_payload(joint, position);
        let cases = attempts.iter().map(|attempt| {
            if attempt.arm.defers() {
                return Vec::new();
            }
            let clone = is_shared.then_some(Mention { arm: attempt.id, span: attempt.arm.span });
            let payload = Op::Unstash(Var::Payload, vec![Local::Payload(joint.event)], clone);
            let payload = Vec::from_iter(self.code[attempt.id].takes_payload().then_some(payload));
            let tried = self.try_arm(attempt, Mode::Act, Vec::new(), &mut |this, branch| {
                this.propose(attempt, branch, *region, &mut candidates)
            });
            [payload, tried].concat()
        });
        (by_number(Var::Chosen(*region), cases), candidates)
    }

    /// Makes a branch's transition a candidate. The ops prepare it, and mark it as taken.
    fn propose(
        &mut self,
        attempt: &Attempt<'m>,
        branch: &Branch<'m>,
        region: StateId,
        candidates: &mut Vec<Candidate>,
    ) -> Vec<Op> {
        let Some(transition) = &branch.transition else { return Vec::new() };
        let mut phases = self.phases(transition, true);
        let outputs = self.code[attempt.id].branches[transition.branch].iter().map(|it| it.local);
        let locals: Vec<_> = outputs.chain(self.prepared_by(&phases.prepare)).collect();
        let number = candidates.len() + 1;
        let origin = Some(self.origin(transition)).filter(|_| !phases.arrive.changed.is_empty());
        let from = origin.as_ref().map(|&(region, _)| Var::From(region));
        phases
            .arrive
            .changed
            .splice(..0, from.map(|_| Op::Let(Var::Cause, Operand::Cause(attempt.reason()))));
        let mut ops = phases.prepare.clone();
        ops.extend(origin.map(|(region, leaf)| Op::Set(Var::From(region), leaf)));
        ops.extend(
            (!locals.is_empty()).then(|| Op::Stash(Var::Values(region, number), locals.clone())),
        );
        ops.push(Op::Set(Var::Taken(region), Operand::Number(number)));
        candidates.push(Candidate { phases, from, locals });
        Op::only_if(branch.allowed.clone(), ops)
    }

    /// Whether another region's arm may bind the payload after that of this one.
    fn shares_payload(&self, joint: &Joint, position: usize) -> bool {
        let machine = self.machine;
        let claims = |chooser: &Chooser| {
            let binding = chooser.attempts.iter().filter(|it| self.code[it.id].takes_payload());
            sorted_set(binding.map(Attempt::claim).collect())
        };
        let conflict = |a: Option<StateId>, b: Option<StateId>| {
            a.zip(b).is_some_and(|(a, b)| machine.contains(a, b) || machine.contains(b, a))
        };
        let chooser = &joint.choosers[position];
        let own = claims(chooser);
        joint.choosers[if joint.order_varies { 0 } else { position }..].iter().any(|other| {
            other.region != chooser.region
                && machine.can_be_active_together(chooser.region, other.region)
                && claims(other).into_iter().any(|b| own.iter().any(|&a| !conflict(a, b)))
        })
    }
}

impl Joint<'_> {
    /// Asks the arms of a state, and for the leaf those of its ancestors too, until one holds.
    fn ask(&self, lowering: &Lowering, state: StateId) -> Vec<Op> {
        let region = self.machine.region_of(state);
        let Some(chooser) = self.choosers.iter().find(|it| it.region == region) else {
            return Vec::new();
        };
        let open = Var::Open(region);
        let own = (1..)
            .zip(&chooser.attempts)
            .filter(|(_, it)| state == self.leaf || it.arm.state == state);
        let ask = |(number, attempt): (usize, &Attempt)| {
            let mut held = vec![Op::Set(Var::Chosen(region), Operand::Number(number))];
            let turn = Op::Set(Var::Turn(region), Operand::FirstOf(vec![open]));
            held.extend(self.order_varies.then_some(turn));
            held.push(Op::Set(open, Operand::Nothing));
            let is_open = !Condition::Is(open, Operand::Nothing);
            Op::only_if(
                Condition::all([is_open, attempt.condition.clone()]),
                lowering.ask(attempt, held),
            )
        };
        own.flat_map(ask).collect()
    }

    /// Whether every arm selected is a `defer`.
    fn defers(&self) -> Condition {
        if !self.choosers.iter().flat_map(|it| &it.attempts).any(|it| it.arm.defers()) {
            return Condition::Never;
        }
        let agrees = |chooser: &Chooser| {
            let defers = (1..).zip(&chooser.attempts).filter(|(_, it)| it.arm.defers());
            let numbers = defers.map(|(number, _)| Operand::Number(number)).chain([NONE]);
            Condition::any(numbers.map(|it| Condition::Is(Var::Chosen(chooser.region), it)))
        };
        Condition::all(self.choosers.iter().map(agrees))
    }

    /// Drops each arm that would leave a state that an arm of higher priority leaves.
    fn resolve_conflicts(&self) -> Vec<Op> {
        let can_conflict = self.choosers.iter().any(|chooser| {
            let claims = sorted_set(chooser.attempts.iter().filter_map(Attempt::claim).collect());
            let encloses = |other: &Chooser| {
                other.region != chooser.region
                    && claims.iter().any(|&it| self.machine.contains(it, other.region))
            };
            self.choosers.iter().any(encloses)
        });
        if !can_conflict {
            return Vec::new();
        }
        let claims = self.choosers.iter().flat_map(|chooser| {
            let chosen = Var::Chosen(chooser.region);
            let claim = |domain| Op::Claim(domain, vec![Op::Set(chosen, NONE)]);
            by_number(
                chosen,
                chooser.attempts.iter().map(|it| Vec::from_iter(it.claim().map(claim))),
            )
        });
        [Op::Let(Var::Claims, Operand::NoClaims)].into_iter().chain(claims).collect()
    }

    fn in_turn(&self, acts: Vec<Vec<Op>>) -> Vec<Op> {
        if !self.order_varies {
            return acts.concat();
        }
        let regions = self.machine.subtree(self.leaf).filter(|&it| self.machine.is_region(it));
        let acts = self.choosers.iter().zip(acts).flat_map(|(chooser, act)| {
            let now = Operand::FirstOf(vec![Var::Now]);
            Op::only_if(Condition::Is(Var::Turn(chooser.region), now), act)
        });
        vec![Op::ForEach(Var::Now, regions.map(Operand::State).collect(), acts.collect())]
    }
}

/// Runs the case whose number the variable holds, counting from one.
fn by_number(var: Var, cases: impl Iterator<Item = Vec<Op>>) -> Vec<Op> {
    let cases = (1..).map(Operand::Number).zip(cases).filter(|(_, ops)| !ops.is_empty());
    let cases: Vec<_> = cases.collect();
    Vec::from_iter((!cases.is_empty()).then_some(Op::ByVar(var, cases)))
}
