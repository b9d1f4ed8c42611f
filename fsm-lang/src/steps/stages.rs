//! What one state does as it is left or entered.

use super::lowering::{Lowering, Order};
use crate::model::{Entry, Inside, StateId};
use crate::program::{
    Fact, FactKind, FunctionId, HookKind, Length, Mark, Op, ShareOp, StepRole, TimerOp,
};

/// Each stage is finished for all the states before the next begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Exit,
    Pause,
    /// Takes what is paused out of the frame, once no hook can keep the `push` from happening.
    Freeze,
    /// Notes that a stay begins: in history, and for `update`.
    Record,

    ArmTimers,
    Enter,
    Resume,
    Changed,
    /// These tell the `trace` hook.
    Entered,
    Left,
    Paused,
    Resumed,
}

impl Stage {
    fn name(self) -> &'static str {
        [
            "exit", "pause", "freeze", "record", "arm", "enter", "resume", "changed", "entered",
            "left", "paused", "resumed",
        ][self as usize]
    }

    fn order(self) -> Order {
        match self {
            Self::Exit | Self::Pause | Self::Left | Self::Paused => Order::Backwards,
            _ => Order::Inwards,
        }
    }
}

impl Lowering<'_> {
    /// The stage for one state. Leaving it gives up what it has paused.
    pub fn stage(&mut self, state: StateId, stage: Stage) -> Vec<Op> {
        let ops = self.own_stage(state, stage);
        match stage {
            Stage::Exit | Stage::Left => [ops, self.abandon(state, stage)].concat(),
            _ => ops,
        }
    }

    /// The stage for one state, whatever it has paused.
    pub fn own_stage(&mut self, state: StateId, stage: Stage) -> Vec<Op> {
        let ops = self.stage_ops(state, stage);
        // A call that passes many fields is written once.
        let is_long = |kind| self.code.functions[&FunctionId::Hook(state, kind)].fields.len() > 1;
        if matches!(ops[..], [Op::Hook(_, kind)] if is_long(kind)) {
            let name = format!("{}_{}", stage.name(), self.snake(state));
            return self.step(&name, StepRole::Shared, ops);
        }
        ops
    }

    fn stage_ops(&self, state: StateId, stage: Stage) -> Vec<Op> {
        let has_hook = |kind| self.code.has(FunctionId::Hook(state, kind));
        let hook = |kind| has_hook(kind).then_some(Op::Hook(state, kind));
        let cancel = self.code.tasks.contains_key(&state).then_some(Op::CancelTask(state));
        let report = |kind| match state {
            StateId::ROOT => Vec::new(),
            _ => self.report(Fact::State(kind, state)),
        };
        match stage {
            Stage::Exit => cancel.into_iter().chain(hook(HookKind::Exit)).collect(),
            Stage::Pause => cancel.into_iter().chain(hook(HookKind::Pause)).collect(),
            Stage::Freeze => {
                [self.share_ops(state, ShareOp::Pause), self.timer_ops(state, TimerOp::Pause)]
                    .concat()
            }
            Stage::Record => self.remember(state).chain(self.renew(state)).collect(),
            Stage::ArmTimers => {
                let is_computed = |arm| {
                    let length = self.layout.timers.get(arm).map(|timer| timer.length);
                    match length {
                        Some(Length::Countdown { counter, .. }) => {
                            self.layout.owes && counter == *arm
                        }
                        _ => matches!(length, Some(Length::Computed | Length::Period(_))),
                    }
                };
                let arms = self.machine[state].arms.iter().filter(|arm| is_computed(arm));
                arms.map(|&arm| Op::Timer(arm, TimerOp::Arm)).collect()
            }
            Stage::Enter => hook(HookKind::Enter).into_iter().collect(),
            Stage::Resume => hook(HookKind::Resume).into_iter().collect(),
            Stage::Changed => hook(HookKind::Changed).into_iter().collect(),
            Stage::Entered => report(FactKind::Entered),
            Stage::Left => report(FactKind::Left),
            Stage::Paused => report(FactKind::Paused),
            Stage::Resumed => report(FactKind::Resumed),
        }
    }

    /// Lets the state's `update` hook run again in this call, for its next stay.
    pub fn renew(&self, state: StateId) -> Option<Op> {
        let is_tracked = self.tracks_updates && self.has_update_hook(state);
        is_tracked.then_some(Op::Unmark(Mark::Updated(state)))
    }

    /// A group remembers the child that it enters, unless that is an interrupt, and a parallel
    /// state remembers itself.
    fn remember(&self, state: StateId) -> impl Iterator<Item = Op> {
        let machine = self.machine;
        let group = machine[state].parent;
        let group = group.filter(|&it| machine.is_group(it) && !machine[state].is_interrupt);
        let states = group.into_iter().chain(machine.is_parallel(state).then_some(state));
        let remembering = states.filter(|it| self.layout.remembering.binary_search(it).is_ok());
        remembering.map(move |it| Op::Remember(it, state))
    }

    /// The stage for whichever descendants of a state are active.
    pub fn stage_below(&mut self, state: StateId, stage: Stage) -> Vec<Op> {
        self.once((stage.name(), state), |this| {
            let children = this.doers(state, stage);
            let mut parts = this.parts(children, |this, child| {
                let (own, below) = (this.stage(child, stage), this.stage_below(child, stage));
                match stage.order() {
                    Order::Inwards => [own, below].concat(),
                    _ => [below, own].concat(),
                }
            });
            let ops = if this.machine.is_parallel(state) {
                if stage.order() == Order::Backwards {
                    parts.reverse();
                }
                parts.into_iter().flat_map(|(_, ops)| ops).collect()
            } else {
                this.by_state(state, parts)
            };
            this.step(&format!("{}_below_{}", stage.name(), this.snake(state)), StepRole::Walk, ops)
        })
    }

    /// The children of a state, with their own in place of the groups that do nothing in the stage.
    fn doers(&mut self, state: StateId, stage: Stage) -> Vec<StateId> {
        let machine = self.machine;
        let doers = |&child: &StateId| match machine.is_group(state)
            && machine.is_group(child)
            && self.stage(child, stage).is_empty()
        {
            true => self.doers(child, stage),
            false => vec![child],
        };
        machine[state].children.iter().flat_map(doers).collect()
    }

    /// The stage for the states of an entry.
    pub fn stage_entered(&mut self, entry: &Entry, stage: Stage) -> Vec<Op> {
        let mut ops = self.stage(entry.state, stage);
        if matches!(entry.inside, Inside::Recall { .. }) {
            ops.extend(self.stage_below(entry.state, stage));
        }
        for inner in entry.inside.entries() {
            ops.extend(self.stage_entered(inner, stage));
        }
        ops
    }

    /// A stage of leaving, for what an interrupt has paused and what that had paused in turn.
    fn abandon(&mut self, interrupt: StateId, stage: Stage) -> Vec<Op> {
        if !self.layout.pausable.contains_key(&interrupt) {
            return Vec::new();
        }
        let name = if stage == Stage::Exit { "abandon" } else { "abandoned" };
        self.once((name, interrupt), |this| {
            let ops = this.paused_exits(interrupt, stage);
            this.step(&format!("{name}_{}", this.snake(interrupt)), StepRole::Shared, ops)
        })
    }

    fn paused_exits(&mut self, interrupt: StateId, stage: Stage) -> Vec<Op> {
        let (machine, layout) = (self.machine, self.layout);
        let Some(stacked) = layout.stacked.get(&interrupt) else { return Vec::new() };
        let group = machine.parent(interrupt);
        let leaves = stacked.iter().flat_map(|above| layout.pausable[above].iter().copied());
        let leaves = leaves.filter(|&leaf| !machine.contains(interrupt, leaf)).collect();
        let cases = self.parts(crate::lists::sorted_set(leaves), |this, leaf| {
            let exit = |this: &mut Self, state: StateId| {
                let mut ops = this.stage_ops(state, stage);
                // Its task ended when it was paused.
                ops.retain(|op| !matches!(op, Op::CancelTask(_)));
                if machine.parent(state) != group {
                    ops.extend(this.paused_exits(state, stage));
                }
                ops
            };
            let inner = this.parts(machine.subtree(leaf).skip(1), exit);
            let mut ops = this.nest(leaf, inner, Order::Backwards);
            for state in machine.outwards(leaf).take_while(|&state| state != group) {
                ops.extend(exit(this, state));
            }
            ops
        });
        Vec::from_iter((!cases.is_empty()).then_some(Op::Abandon(interrupt, cases)))
    }
}
