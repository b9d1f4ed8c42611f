//! A program, with what each search of it looks up often.

use super::raises::Raises;
use crate::lists::sorted_set;
use crate::model::{Arm, ArmId, EventId, Machine, StateId, Target, Trigger};
use crate::program::{Function, FunctionId, HookKind, Op, Operand, Program, Var, each_op};
use crate::user_code::is_true;
use std::collections::BTreeMap;

pub struct Subject<'p> {
    pub program: &'p Program,
    pub machine: &'p Machine,
    pub raises: Raises<'p>,
    /// For each state, the leaves of its region that lie in it.
    pub leaves: Vec<Vec<StateId>>,
    /// For each state, the events that it has arms for.
    pub events: Vec<Vec<EventId>>,
    /// What each timer does when it is due. Those that change nothing are left out.
    pub firings: BTreeMap<ArmId, &'p [Op]>,
    /// The place of each of those in a tie.
    pub ranks: BTreeMap<ArmId, usize>,
    /// The events that are both raised and deferred.
    pub replayable: Vec<EventId>,
    pub exits_raise: bool,
    /// Whether a call can stop midway, by an error or by being dropped.
    pub can_stop: bool,
    /// The states with code that can fail or await.
    pub stopping: Vec<StateId>,
}

impl<'p> Subject<'p> {
    pub fn new(program: &'p Program) -> Self {
        let machine = &program.machine;
        let raises = Raises::new(program);
        let events = |state: StateId| {
            let arms = machine[state].arms.iter();
            sorted_set(arms.flat_map(|&arm| machine.events_of(&machine[arm])).collect())
        };
        let waiting = raises.all().filter(|&it| raises[it].can_wait);
        let firings = firings(program);
        let stopping = program.code.functions.values().filter(|it| can_stop(it));
        let stopping = sorted_set(stopping.map(|it| it.state).collect());
        Self {
            program,
            machine,
            leaves: machine.state_ids().map(|state| machine.leaves(state)).collect(),
            events: machine.state_ids().map(events).collect(),
            ranks: ranks(program, &firings),
            firings,
            replayable: sorted_set(waiting.map(|it| raises[it].raise.event).collect()),
            exits_raise: raises
                .all()
                .any(|it| matches!(raises[it].function, FunctionId::Hook(_, HookKind::Exit))),
            can_stop: !stopping.is_empty() || !program.code.tasks.is_empty(),
            stopping,
            raises,
        }
    }
}

/// Whether the arm fires by itself. `when true` is the one guard that the checks read.
pub fn is_forced(arm: &Arm) -> bool {
    match (&arm.trigger, &arm.guard) {
        (Trigger::When, Some(guard)) => is_true(guard),
        (trigger, guard) => {
            matches!(trigger, Trigger::When | Trigger::Completed) && guard.is_none()
        }
    }
}

pub fn can_stop(function: &Function) -> bool {
    function.can_fail || function.is_async
}

/// Whether the search can tell that the arm was taken.
pub fn has_effect(arm: &Arm) -> bool {
    !matches!(arm.target, Target::Stay) || !arm.raises.is_empty()
}

fn ranks(program: &Program, firings: &BTreeMap<ArmId, &[Op]>) -> BTreeMap<ArmId, usize> {
    let mut ranks = BTreeMap::new();
    each_op(&program.entries.deadlines, &mut |op| {
        if let Op::Timer(timer, _) = *op
            && firings.contains_key(&timer)
        {
            let rank = ranks.len();
            ranks.entry(timer).or_insert(rank);
        }
    });
    ranks
}

fn firings(program: &Program) -> BTreeMap<ArmId, &[Op]> {
    let mut firings = BTreeMap::new();
    for step in program.steps.iter().filter(|_| !program.layout.timers.is_empty()) {
        each_op(&step.ops, &mut |op| {
            let Op::ByVar(Var::Due, cases) = op else { return };
            for (due, ops) in cases {
                if let Operand::Timer(timer) = *due
                    && has_effect(&program.machine[timer])
                {
                    firings.insert(timer, &ops[..]);
                }
            }
        });
    }
    firings
}
