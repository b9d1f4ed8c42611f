//! A program made ready to print: its public interface, and the steps that stay functions.
//! Everything here is read from the ops.

mod bytes;
mod effects;
mod hints;
mod inline;
mod methods;
mod replays;
mod short_timers;
mod signature;
mod sizes;
mod specialise;
mod spread;
mod table;

pub use bytes::ByteRun;
pub use hints::{Hints, Inline};
pub use methods::{Method, Returns, Start};
pub use signature::{Answer, Signature};
pub use table::Table;

use crate::model::{ArmId, EventId, StateId};
use crate::program::{Condition, Mark, Op, Outcome, Program, Queues, StepId, each_op};
use crate::program::{FunctionBody, FunctionId};
use crate::user_code::{is_constant, is_owning};
use methods::Settling;
use specialise::{Receiver, Specialiser};
use std::collections::{BTreeMap, HashMap};

pub struct Blueprint {
    pub program: Program,
    pub queues: Queues,
    pub calls: Calls,
    pub start: Start,
    pub methods: Vec<Method>,
    /// Events, each list with the states in which they have an arm.
    pub acceptance: Vec<(Vec<EventId>, Vec<StateId>)>,
    pub table: Option<Table>,
    /// The steps that stay functions, in order.
    pub functions: Vec<StepId>,
    pub hints: Hints,
    /// The timers that fit in 32 bits, each with whether it can stop.
    pub short_timers: HashMap<ArmId, bool>,
    /// One mark for each state or arm that has any.
    pub marks: Vec<Mark>,
    signatures: Vec<Signature>,
}

/// The program's [entries](crate::program::Entries), as they are printed.
#[derive(Default)]
pub struct Calls {
    /// These work on a struct.
    pub start: Vec<Op>,
    pub builders: Vec<(StateId, Vec<Op>)>,
    /// What follows `start`, if it settles.
    pub settle: Vec<Op>,
    pub handle: Vec<Op>,
    pub can: Option<Vec<Op>>,
    pub update: Option<Vec<Op>>,
    pub tasks: Vec<(StateId, Vec<Op>)>,
    pub deadlines: Vec<Op>,
    pub crowd: Option<CrowdCalls>,
}

pub struct CrowdCalls {
    /// For each leaf of the machine's body, the opening of an update there. If it fires, `rest` follows.
    pub openings: Vec<(StateId, Vec<Op>)>,
    pub rest: Vec<Op>,
    /// A whole update, for a member that no opening suits.
    pub anywhere: Vec<Op>,
    /// Fires if an update has work to do though no timer is due.
    pub is_busy: Vec<Op>,
    /// The leaves at which it may not.
    pub sleepers: Vec<StateId>,
    pub postpone: Vec<Op>,
    pub elapse: Vec<Op>,
}

impl Blueprint {
    pub fn new(mut program: Program, queues: Queues) -> Self {
        let pairs = methods::pairs(&program);
        let mut settling = Settling::new(&program, &pairs);
        let start = settling.start(&program);
        let table = Table::new(&program, &pairs);
        let acceptance = methods::acceptance(&program, &pairs);

        let mut specialiser = Specialiser::new(&program);
        let mut calls = Calls::new(&program, &start, &mut specialiser);
        let dispatch = match &table {
            Some(table) => Some(table.dispatch(&program)),
            None => spread::dispatch(&program, &pairs, &mut specialiser),
        };
        let method = |(pair, effects)| settling.method(&program, pair, effects, &mut specialiser);
        let mut methods: Vec<_> = pairs.into_iter().map(method).collect();
        let twins = specialiser.twins;
        program.steps.extend(twins);
        let is_spread = dispatch.is_some() && table.is_none();
        if let Some(ops) = dispatch {
            program.steps[program.entries.dispatch.0].ops = ops;
        }

        replays::skip_hopeless(&mut program);

        // `run` is a second caller of these.
        let shared = [&calls.handle[..], calls.update.as_deref().unwrap_or_default()].concat();
        let mut pinned = if program.machine.is_async { shared } else { Vec::new() };
        pinned.extend(program.entries.owe.map(Op::Run));
        pinned.extend(calls.crowd.iter().flat_map(|crowd| crowd.rest.clone()));
        let mut roots = calls.all();
        roots.extend(methods.iter_mut().filter_map(|method| method.ops.as_mut()));
        let (marks, short_timers) = (marks(&program), short_timers::find(&program));
        let functions = inline::inline(&mut program, roots, &pinned);

        let hints = Hints::new(&program, &calls, is_spread);

        let mut signatures = Vec::new();
        for step in &program.steps {
            signatures.push(Signature::of(&step.ops, &program, &signatures));
        }
        let mut blueprint = Self {
            program,
            queues,
            calls,
            start,
            methods,
            acceptance,
            table,
            functions,
            hints,
            short_timers,
            marks,
            signatures,
        };
        if let Some([Op::OnFire(opening, _)]) = blueprint.calls.update.as_deref() {
            let ops = blueprint.program[*opening].ops.iter();
            let mut tests = ops.skip_while(|&op| {
                blueprint.signature(std::slice::from_ref(op)).answer == Answer::Nothing
            });
            if tests.all(|op| blueprint.is_test(op)) {
                blueprint.functions.retain(|step| step != opening);
            }
        }
        blueprint
    }

    /// The defaults that starting computes, if they are literals and it runs no other code.
    pub fn constant_start(&self) -> Option<Vec<FunctionId>> {
        let Program { machine, code, .. } = &self.program;
        let mut defaults = Vec::new();
        for op in &self.calls.start {
            match *op {
                Op::Default(preset, _) => defaults.push(FunctionId::Default(preset)),
                Op::Switch(_) | Op::Remember(..) => {}
                _ => return None,
            }
        }
        let is_literal = |id| match &code.functions[id].body {
            FunctionBody::Value(_, value) => is_constant(value),
            _ => false,
        };
        // Such a context is a mistake, which `const` would give a second error.
        let drops = machine.context.iter().any(|param| is_owning(&param.ty));
        (!machine.is_async && !drops && !self.start.settles && defaults.iter().all(is_literal))
            .then_some(defaults)
    }

    /// Whether all that the op does, for its step, is to fire or not.
    pub fn is_test(&self, op: &Op) -> bool {
        match op {
            Op::Run(step) => self.signatures[step.0].answer == Answer::Fired,
            Op::If(_, then, otherwise) => {
                then[..] == [Op::Finish(Outcome::Fired)] && otherwise.is_empty()
            }
            _ => false,
        }
    }

    pub fn step_signature(&self, step: StepId) -> &Signature {
        &self.signatures[step.0]
    }

    pub fn signature(&self, ops: &[Op]) -> Signature {
        Signature::of(ops, &self.program, &self.signatures)
    }

    /// Whether the ops always end their step.
    pub fn finishes(&self, ops: &[Op]) -> bool {
        ops.last().is_some_and(|op| inline::finishes(op, &|it| self.signatures[it].always_finishes))
    }
}

fn marks(program: &Program) -> Vec<Mark> {
    let mut marks = BTreeMap::new();
    let mut note = |mark: Mark| match mark {
        Mark::Moved(state) | Mark::Updated(state) => marks.insert((state, None), mark),
        Mark::Stayed(arm) | Mark::Rang(arm) => {
            marks.insert((program.code[arm].state, Some(arm)), mark)
        }
    };
    for step in &program.steps {
        each_op(&step.ops, &mut |op| match op {
            Op::Mark(mark) | Op::Unmark(mark) => _ = note(*mark),
            Op::If(condition, ..) => {
                for part in condition.simple_parts() {
                    if let Condition::Marked(mark) = part {
                        note(*mark);
                    }
                }
            }
            _ => {}
        });
    }
    marks.into_values().collect()
}

impl Calls {
    fn new(program: &Program, start: &Start, specialiser: &mut Specialiser) -> Self {
        let Program { machine, entries, .. } = program;
        let is_only_dispatch =
            entries.settle.is_empty() && machine.error.is_none() && !machine.is_async;
        let mut make = |ops| specialiser.at(ops, None, Receiver::NewStruct);
        Self {
            start: make(&entries.start),
            builders: entries.builders.iter().map(|(leaf, ops)| (*leaf, make(ops))).collect(),
            settle: if start.settles { entries.settle.clone() } else { Vec::new() },
            handle: if is_only_dispatch {
                vec![Op::Run(entries.dispatch)]
            } else {
                entries.handle.clone()
            },
            can: entries.can.clone(),
            update: entries.update.as_ref().map(|update| update.whole.clone()),
            tasks: entries.tasks.clone(),
            deadlines: entries.deadlines.clone(),
            crowd: CrowdCalls::new(program, specialiser),
        }
    }

    /// Whether `update` has a first round of its own, as it does with code to run in every frame.
    fn update_has_opening(&self) -> bool {
        matches!(self.update.as_deref(), Some([.., Op::OnFire(..)]))
    }

    fn all(&mut self) -> Vec<&mut Vec<Op>> {
        let mut all =
            vec![&mut self.start, &mut self.settle, &mut self.handle, &mut self.deadlines];
        all.extend(&mut self.update);
        all.extend(&mut self.can);
        all.extend(self.builders.iter_mut().chain(&mut self.tasks).map(|(_, ops)| ops));
        if let Some(CrowdCalls { openings, rest, anywhere, is_busy, postpone, elapse, .. }) =
            &mut self.crowd
        {
            all.extend(openings.iter_mut().map(|(_, ops)| ops));
            all.extend([rest, anywhere, is_busy, postpone, elapse]);
        }
        all
    }
}

impl CrowdCalls {
    fn new(program: &Program, specialiser: &mut Specialiser) -> Option<Self> {
        let sleep = program.entries.sleep.as_ref()?;
        let update = program.entries.update.as_ref();
        let leaves = program.machine.leaves(StateId::ROOT);
        let mut at = |ops, leaf| specialiser.at(ops, Some(leaf), Receiver::Dispatcher);
        let opening = |&leaf: &StateId| Some((leaf, at(&update?.opening, leaf)));
        let openings = leaves.iter().filter_map(opening).collect();
        let may_sleep = |&leaf: &StateId| {
            !at(&sleep.is_busy, leaf).iter().any(|op| matches!(op, Op::Finish(_)))
        };
        Some(Self {
            openings,
            rest: update.map(|it| it.rest.clone()).unwrap_or_default(),
            anywhere: update.map(|it| [&it.wake[..], &it.rest].concat()).unwrap_or_default(),
            is_busy: sleep.is_busy.clone(),
            sleepers: leaves.into_iter().filter(may_sleep).collect(),
            postpone: sleep.postpone.clone(),
            elapse: sleep.elapse.clone(),
        })
    }
}
