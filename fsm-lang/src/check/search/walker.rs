//! One way through one step: what is known of the machine, and how a switch changes that.

use super::choices::Choices;
use super::config::{Cell, Config, NOTHING};
use super::raises::RaiseId;
use super::regions::Slice;
use super::subject::Subject;
use crate::model::{ArmId, EventId, StateId};
use crate::program::{Condition, Fill, Mark, Motion, Next, Operand, Switch, Var};

/// What a search supposes.
#[derive(Clone, Copy)]
pub struct Premises<'a> {
    pub subject: &'a Subject<'a>,
    pub slice: &'a Slice,
    /// Whether a cell that holds nothing is unknown, so that each value is tried when it is read.
    /// That covers whatever a builder, a save or an error can leave.
    pub is_anywhere: bool,
    /// Whether the choices of a settling can spend their budget.
    pub can_tire: bool,
    /// Whether a call stops at just the code that can fail or await, and not between any two rounds.
    pub stops_in_code: bool,
}

/// What happened on the way.
#[derive(Default)]
pub struct StepRecord {
    pub taken: Vec<ArmId>,
    /// In the order of their `enter` hooks.
    pub entered: Vec<StateId>,
    /// Each with the arm that led to it.
    pub raised: Vec<(RaiseId, Option<ArmId>)>,
    pub deferred: Option<RaiseId>,
    pub replayed: Option<EventId>,
    /// The last state in which a guard or a `match` could have gone another way.
    pub doubted: Option<StateId>,
    /// Whether a guard held that need not have.
    pub was_lucky: bool,
    /// Whether the regions that are left out were supposed to have finished.
    pub others_finished: Option<bool>,
    pub has_switched: bool,
    pub has_marked: bool,
    pub has_chosen: bool,
    /// Whether a timer fired ahead of one that wins their tie, which a path cannot count on.
    pub has_overtaken: bool,
    /// An error, a panic or a spent budget: it can happen, but is no way to get somewhere.
    pub is_accident: bool,
}

pub struct Walker<'a, 'c> {
    pub premises: Premises<'a>,
    pub choices: &'c mut Choices,
    pub config: Config,
    pub record: StepRecord,
    pub work: usize,
    pub vars: Vec<(Var, Operand)>,
    /// The case that each [`crate::program::Op::Recall`] came to.
    pub recalled: Vec<(StateId, usize)>,
}

impl<'a, 'c> Walker<'a, 'c> {
    pub fn new(premises: Premises<'a>, choices: &'c mut Choices, config: Config) -> Self {
        let (vars, recalled) = (Vec::new(), Vec::new());
        Self { premises, choices, config, record: StepRecord::default(), work: 0, vars, recalled }
    }

    pub fn follows(&self, state: StateId) -> bool {
        self.premises.slice.follows(state)
    }

    /// The leaf of an active region.
    pub fn leaf(&mut self, region: StateId) -> StateId {
        self.config.get(region, Cell::Leaf).unwrap_or_else(|| self.suppose_leaf(region, region))
    }

    pub fn suppose_active(&mut self, state: StateId) {
        let machine = self.premises.subject.machine;
        for region in machine.path(state).into_iter().filter(|&it| machine.is_region(it)) {
            self.suppose_leaf(region, machine.leaf_in(region, state));
        }
    }

    fn suppose_leaf(&mut self, region: StateId, within: StateId) -> StateId {
        let leaves = &self.premises.subject.leaves[within.0];
        let leaf = leaves[self.choices.pick(leaves.len())];
        self.config.set(region, Cell::Leaf, leaf);
        leaf
    }

    /// The leaf that an active or paused interrupt has paused.
    pub fn paused_by(&mut self, interrupt: StateId) -> Option<StateId> {
        let Subject { machine, program, .. } = self.premises.subject;
        let pausable = program.layout.pausable.get(&interrupt)?;
        if self.premises.is_anywhere && !self.config.has(interrupt, Cell::Paused) {
            // A sibling of which anything is known has been popped, or lies above this one.
            let sibling = |leaf| machine.child_holding(machine.parent(interrupt), leaf);
            let is_free = |&leaf: &StateId| !self.config.has(sibling(leaf), Cell::Paused);
            let options: Vec<_> =
                pausable.iter().copied().filter(is_free).chain([NOTHING]).collect();
            self.work += options.len();
            self.config.set(interrupt, Cell::Paused, options[self.choices.pick(options.len())]);
        }
        self.config.get(interrupt, Cell::Paused).filter(|&leaf| leaf != NOTHING)
    }

    /// Whether a state is active, in an active region or in one inside it.
    fn is_active(&mut self, region: StateId, state: StateId) -> bool {
        let machine = self.premises.subject.machine;
        if !self.follows(region) {
            return *self.record.others_finished.get_or_insert_with(|| self.choices.flip());
        }
        let leaf = self.leaf(region);
        machine.contains(state, leaf)
            || machine.encloses(leaf, state)
                && self.is_active(machine.child_holding(leaf, state), state)
    }

    fn is_paused(&mut self, interrupt: StateId) -> bool {
        let machine = self.premises.subject.machine;
        let group = machine.parent(interrupt);
        let mut above = machine.child_holding(group, self.leaf(machine.region_of(group)));
        while let Some(leaf) = self.config.get(above, Cell::Paused) {
            above = machine.child_holding(group, leaf);
            if leaf == NOTHING || above == interrupt {
                return leaf != NOTHING;
            }
        }
        self.premises.is_anywhere
            && machine[above].is_interrupt
            && !self.config.has(interrupt, Cell::Paused)
            && self.choices.flip()
    }

    pub fn holds(&mut self, condition: &Condition) -> bool {
        match *condition {
            Condition::Always => true,
            Condition::Not(ref inner) => !self.holds(inner),
            Condition::All(ref parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.holds(part)),
            Condition::Active { region, state } => self.is_active(region, state),
            Condition::Paused(it) => self.follows(it) && self.is_paused(it),
            Condition::HasPaused(it) => self.follows(it) && self.paused_by(it).is_some(),
            Condition::Is(var, ref operand) => self.var(var) == self.value(operand),
            Condition::Marked(mark) => {
                self.cell_of(mark).is_some_and(|(it, cell)| self.config.has(it, cell))
            }
            Condition::MayChoose => {
                let record = &mut self.record;
                record.is_accident =
                    record.is_accident || self.premises.can_tire && !self.choices.flip();
                !self.record.is_accident
            }
            // Only the frame of an `update` asks these, and the search stands in for that.
            Condition::Never
            | Condition::HasWaiting
            | Condition::Admits
            | Condition::Unarmed(_)
            | Condition::Frame(_) => false,
        }
    }

    /// Where a mark of the settling is kept.
    pub fn cell_of(&self, mark: Mark) -> Option<(StateId, Cell)> {
        match mark {
            Mark::Moved(state) => Some((state, Cell::Moved)),
            Mark::Stayed(arm) => {
                Some((self.premises.subject.machine[arm].state, Cell::Stayed(arm)))
            }
            Mark::Updated(_) | Mark::Rang(_) => None,
        }
    }

    pub fn var(&mut self, var: Var) -> Operand {
        self.work += self.vars.len() / 8;
        let latest = self.vars.iter().rev().find(|(other, _)| *other == var);
        latest.map_or(Operand::Nothing, |(_, value)| value.clone())
    }

    pub fn value(&mut self, operand: &Operand) -> Operand {
        let Operand::FirstOf(vars) = operand else { return operand.clone() };
        let mut values = vars.iter().map(|&var| self.var(var));
        values.find(|value| *value != Operand::Nothing).unwrap_or(Operand::Nothing)
    }

    pub fn switch(&mut self, switch: &Switch) {
        let (machine, domain) = (self.premises.subject.machine, switch.domain);
        let region = machine.region_of(domain);
        let next = self.decided(&switch.next);
        self.record.has_switched = true;
        let Some(leaf) = next.landing() else { return self.pop(region, next) };
        let child = machine.child_holding(domain, leaf);
        // Only a `push` enters an interrupt from outside, so any other way keeps what it has paused.
        let paused = match switch.motion {
            Motion::Push => Some(self.leaf(region)),
            _ => self.config.get(child, Cell::Paused),
        };
        if machine[child].is_interrupt {
            self.config
                .forget(|state, cell| cell.ends_with_stay() && machine.contains(child, state));
            paused.into_iter().for_each(|paused| self.config.set(child, Cell::Paused, paused));
        } else {
            self.config
                .forget(|state, cell| cell.ends_with_stay() && machine.encloses(domain, state));
        }
        self.record.entered.extend((switch.motion == Motion::Start).then_some(domain));
        self.enter(region, domain, next);
    }

    fn pop(&mut self, region: StateId, next: &Next) {
        let machine = self.premises.subject.machine;
        let &Next::Resumed(interrupt) = next else { return };
        let Some(leaf) = self.paused_by(interrupt) else { return };
        self.config
            .forget(|state, cell| cell.ends_with_stay() && machine.contains(interrupt, state));
        self.config.set(region, Cell::Leaf, leaf);
        if self.premises.is_anywhere {
            self.config.set(interrupt, Cell::Paused, NOTHING);
        }
    }

    fn decided<'n>(&self, next: &'n Next) -> &'n Next {
        let Next::Recalled(state, cases) = next else { return next };
        let latest = self.recalled.iter().rev().find(|(other, _)| other == state);
        self.decided(&cases[latest.map_or(cases.len() - 1, |&(_, case)| case)].1)
    }

    /// Enters the states below `outer` that lead to a region's next leaf, and the regions of that.
    fn enter(&mut self, region: StateId, outer: StateId, next: &Next) {
        let machine = self.premises.subject.machine;
        let Next::Leaf { leaf, slots, .. } = self.decided(next) else { return };
        self.config.set(region, Cell::Leaf, *leaf);
        let first = self.record.entered.len();
        self.record.entered.extend(machine.outwards(*leaf).take_while(|&state| state != outer));
        self.record.entered[first..].reverse();
        let regions = slots.iter().filter_map(|(_, fill)| match fill {
            Fill::Region(next) => Some(next),
            _ => None,
        });
        for (&inner, next) in machine.regions(*leaf).iter().zip(regions) {
            if self.follows(inner) {
                self.enter(inner, *leaf, next);
            }
        }
    }
}
