//! The step rules: a model to a [`Program`]. Nothing else knows the order of things.

mod attempt;
mod code;
mod events;
mod functions;
mod handover;
mod joint;
mod lowering;
mod reuse;
mod settle;
mod slots;
mod stages;
mod timers;
mod trace;
mod transition;
mod update;

pub use code::is_tried_in_settling;

use crate::model::{Machine, StateId};
use crate::program::{Entries, Op, Program, StepRole, TimerOp};
use lowering::Lowering;

/// The steps with no tracing, so that a `trace` hook makes no difference to the checks.
pub fn lower(machine: Machine) -> Program {
    lower_with(machine, false)
}

/// The same steps, and among them the calls of the `trace` hook, if there is one.
pub fn traced(program: Program) -> Program {
    if program.machine.is_traced() { lower_with(program.machine, true) } else { program }
}

fn lower_with(machine: Machine, traces: bool) -> Program {
    let code = functions::gather(&machine);
    let layout = slots::lay_out(&machine, &code);
    let mut lowering = Lowering::new(&machine, &layout, &code);
    lowering.traces = traces;
    let entries = entries(&mut lowering);
    let steps = lowering.steps;
    Program { machine, layout, code, steps, entries }
}

fn entries(lowering: &mut Lowering) -> Entries {
    let Lowering { machine, layout, code, .. } = *lowering;
    let follow = lowering.follow_fields();
    if layout.owes {
        let owe = lowering.owe_time(&follow);
        lowering.owe = Some(lowering.step_id("owe", StepRole::Shared, owe));
    }
    let events = lowering.events();
    let by_event = Op::ByEvent(machine.event_ids().zip(events.clone()).collect());
    let dispatch =
        lowering.step_id("dispatch", StepRole::Shared, [&follow[..], &[by_event]].concat());
    let conditions = lowering.conditions();
    let settle = lowering.settle(&conditions, &follow, dispatch);
    let task = |&state| (state, [&[lowering.task_done(state)], &settle[..]].concat());
    let tasks = code.tasks.keys().map(task).collect();
    let mut builder = |leaf| (leaf, lowering.create(machine.entry_to(leaf), false));
    let is_loaded = |&leaf: &StateId| {
        machine[leaf].waivers.unreachable
            && machine[leaf].children.is_empty()
            && machine.region_of(leaf) != StateId::ROOT
    };
    Entries {
        builders: machine.leaves(StateId::ROOT).into_iter().map(&mut builder).collect(),
        loaders: machine.state_ids().filter(is_loaded).map(builder).collect(),
        start: lowering.create(machine.start(), true),
        handle: lowering.handle(&settle, dispatch),
        can: machine.options.can.then(|| lowering.can()),
        update: lowering.update(&conditions, &settle),
        deadlines: lowering.for_each_timer(TimerOp::Deadline),
        owe: lowering.owe,
        sleep: machine.options.crowd.map(|_| lowering.sleep()),
        events,
        before_event: follow,
        dispatch,
        conditions,
        settle,
        tasks,
    }
}
