//! One step of a settling, as far as it affects the queue of raised events.
//!
//! Whatever is not known, such as a guard's answer or the state of a region that has not mattered
//! yet, is settled by [`Choices`]. Running a step once for each combination covers every case.

use super::Raiser;
use super::choices::Choices;
use super::index::{Index, Topic};
use super::search::Moment;
use crate::model::{ArmId, Entry, EventId, Inside, Machine, Raise, StateId, Target, Trigger};

/// How many events of one kind the search supposes that earlier calls have left deferred.
const MAX_LEFT_OVER: usize = 2;

pub struct Step<'s, 'm> {
    pub machine: &'m Machine,
    pub index: &'s Index,
    pub choices: &'s mut Choices,
    pub moment: Moment,
    pub record: Record<'m>,
}

#[derive(Clone, Default)]
pub struct Record<'m> {
    pub event: Option<EventId>,
    /// The first arm taken.
    pub arm: Option<ArmId>,
    pub raised: Vec<(Option<ArmId>, Raiser, &'m Raise)>,
}

/// An arm, the branch of its target, and the group below which it leaves states.
type Transition<'m> = (ArmId, &'m Target, Option<StateId>);

impl<'m> Step<'_, 'm> {
    /// Whatever can begin a settling. A step that raises nothing needs no case of its own: it
    /// only leads to some state in which a `when` arm may fire.
    pub fn open(&mut self, start: &Entry) -> Option<()> {
        match self.choices.pick(4) {
            0 => self.enter(None, start),
            1 => self.fire_condition(StateId::ROOT)?,
            2 => {
                let event = self.choices.among(&self.index.events)?;
                self.handle(event);
            }
            _ => {
                let arm = self.choices.among(&self.index.timers)?;
                self.learn(self.machine[arm].state);
                self.take(&[arm]);
            }
        }
        Some(())
    }

    pub fn go_on(&mut self) -> Option<()> {
        if self.choices.pick(2) == 1 {
            return self.fire_condition(StateId::ROOT);
        }
        if self.moment.queue.is_empty() {
            return self.replay();
        }
        let event = self.moment.queue.remove(0);
        let deferred = &self.moment.deferred;
        let has_room = deferred.len() < self.machine.options.defer_capacity;
        if self.handle(event) && has_room && !self.index.replayable.is_empty() {
            insert(&mut self.moment.deferred, event);
        }
        Some(())
    }

    fn replay(&mut self) -> Option<()> {
        let event = self.choices.among(&self.index.replayable)?;
        let Moment { deferred, left_over, fired, .. } = &mut self.moment;
        if let Ok(position) = deferred.binary_search(&event) {
            deferred.remove(position);
        } else if left_over.iter().filter(|&&other| other == event).count() < MAX_LEFT_OVER {
            insert(left_over, event);
        } else {
            return None;
        }
        fired.clear();
        self.handle(event);
        self.record.arm.map(drop)
    }

    /// Returns whether the event is deferred.
    fn handle(&mut self, event: EventId) -> bool {
        self.record.event = Some(event);
        let mut selected = Vec::new();
        self.select(StateId::ROOT, event, &mut selected);
        let is_selected = !selected.is_empty();
        selected.retain(|&arm| !self.machine[arm].defers());
        self.take(&selected);
        is_selected && selected.is_empty()
    }

    /// Adds the arms that take the event. If it passes outwards, returns the position that an
    /// outer arm has among them.
    fn select(
        &mut self,
        state: StateId,
        event: EventId,
        selected: &mut Vec<ArmId>,
    ) -> Option<usize> {
        let (machine, topic) = (self.machine, Topic::Event(event));
        let position = if machine.is_parallel(state) {
            let regions = machine[state].children.iter();
            self.choices.spend(regions.len());
            regions.filter_map(|&region| self.select(region, event, selected)).min()?
        } else if let Some(child) = self.active_child(state, topic) {
            self.select(child, event, selected).filter(|_| !machine.ends_machine(child))?
        } else {
            selected.len()
        };
        for &id in self.index.arms(state, topic) {
            let arm = &machine[id];
            let matches = match &arm.trigger {
                Trigger::On(patterns) => {
                    patterns.iter().any(|pattern| pattern.event == event && !pattern.can_refuse())
                }
                _ => true,
            };
            let is_certain = matches && machine.is_unconditional(arm);
            if self.is_passed_over(&arm.target) || !is_certain && self.choices.pick(2) == 1 {
                continue;
            }
            selected.insert(position, id);
            let may_give_way = arm.defers() && self.index.has_regions;
            if !may_give_way || self.choices.pick(2) == 0 {
                return None;
            }
        }
        Some(position)
    }

    fn fire_condition(&mut self, state: StateId) -> Option<()> {
        if self.choices.pick(2) == 1 {
            let inner = match self.machine.is_parallel(state) {
                true => self.choices.among(self.index.children(state, Topic::Condition)),
                false => self.active_child(state, Topic::Condition),
            };
            return self.fire_condition(inner?);
        }
        let arm = self.choices.among(self.index.arms(state, Topic::Condition))?;
        if self.moment.fired.contains(&state) {
            return None;
        }
        self.learn(state);
        self.take(&[arm]);
        // Letting a silent arm fire again costs little precision and saves many cases.
        if !self.record.raised.is_empty() || !self.index.replayable.is_empty() {
            insert(&mut self.moment.fired, state);
        }
        Some(())
    }

    fn take(&mut self, arms: &[ArmId]) {
        let machine = self.machine;
        let mut transitions = self.resolve_conflicts(arms);
        self.record.arm = transitions.first().map(|&(arm, ..)| arm);
        for &(arm, ..) in &transitions {
            self.raise(Some(arm), None, &machine[arm].raises);
        }
        transitions.sort_by_key(|&(_, _, domain)| domain);
        for &(arm, branch, domain) in transitions.iter().rev() {
            if let Some(domain) = domain {
                self.learn(machine[arm].state);
                self.leave(arm, branch, domain);
            }
        }
        for (arm, branch, _) in transitions {
            if let Some(route) = self.choices.among(&branch.routes()) {
                self.enter(Some(arm), &route.entry);
            }
        }
    }

    /// Of two arms that leave the same state, the inner one wins, or else the first.
    fn resolve_conflicts(&mut self, arms: &[ArmId]) -> Vec<Transition<'m>> {
        let machine = self.machine;
        let mut kept: Vec<(ArmId, Option<StateId>)> = Vec::new();
        for &arm in arms {
            let widest = machine.widest_domain(&machine[arm].target);
            let conflicts = |other: Option<StateId>| {
                widest
                    .zip(other)
                    .is_some_and(|(a, b)| machine.contains(a, b) || machine.contains(b, a))
            };
            let wins = |other: ArmId| machine.encloses(machine[other].state, machine[arm].state);
            self.choices.spend(kept.len());
            if kept.iter().all(|&(other, domain)| !conflicts(domain) || wins(other)) {
                kept.retain(|&(_, domain)| !conflicts(domain));
                kept.push((arm, widest));
            }
        }
        let decide = |(arm, _): (ArmId, _)| {
            let branch = self.choices.among(&machine[arm].target.branches());
            let branch =
                branch.filter(|branch| !self.is_passed_over(branch)).unwrap_or(&Target::Stay);
            (arm, branch, machine.widest_domain(branch))
        };
        kept.into_iter().map(decide).collect()
    }

    fn is_passed_over(&self, branch: &Target) -> bool {
        let Target::Push(route) = branch else { return false };
        let interrupt = route.entry.state;
        self.moment.active.contains(&interrupt)
            || self.moment.paused.iter().any(|&(_, paused)| paused == interrupt)
    }

    fn leave(&mut self, arm: ArmId, branch: &Target, domain: StateId) {
        let machine = self.machine;
        let mut resumed = None;
        match branch {
            Target::Push(route) => {
                let interrupt = route.entry.state;
                self.moment.popped.retain(|&popped| popped != interrupt);
                if let Some(child) = self.known_child(domain) {
                    insert(&mut self.moment.paused, (interrupt, child));
                }
            }
            Target::Pop { interrupt } => {
                self.exit(arm, *interrupt);
                // With nothing paused, `pop` stays; but then the machine was not started normally.
                resumed = self.paused_by(*interrupt);
                self.moment.paused.retain(|&(pusher, _)| !machine.contains(*interrupt, pusher));
                insert(&mut self.moment.popped, *interrupt);
            }
            _ => {
                self.exit_child(arm, domain, branch.route().map(|route| route.entry.state));
                self.moment.paused.retain(|&(pusher, _)| !machine.encloses(domain, pusher));
            }
        }
        self.moment.active.retain(|&state| !machine.encloses(domain, state));
        resumed.into_iter().for_each(|state| self.learn(state));
    }

    /// Leaves the group's active child and, unless that is `reentered`, what it had paused.
    fn exit_child(&mut self, arm: ArmId, group: StateId, reentered: Option<StateId>) {
        let mut child = self.active_child(group, Topic::Exit);
        let mut left = Vec::new();
        while let Some(state) = child.filter(|state| !left.contains(state)) {
            self.exit(arm, state);
            left.push(state);
            let keeps_paused = left.len() == 1 && reentered == Some(state);
            let matters = self.machine[state].is_interrupt
                && !self.index.children(group, Topic::Exit).is_empty();
            child = if matters && !keeps_paused { self.paused_by(state) } else { None };
        }
    }

    fn exit(&mut self, arm: ArmId, state: StateId) {
        if self.machine.is_parallel(state) {
            let regions = self.index.children(state, Topic::Exit);
            regions.iter().rev().for_each(|&region| self.exit(arm, region));
        } else {
            self.exit_child(arm, state, None);
        }
        self.raise(Some(arm), Some(("exit", state)), self.machine.exit_raises(state));
    }

    fn paused_by(&mut self, interrupt: StateId) -> Option<StateId> {
        let known = self.moment.paused.iter().find(|&&(pusher, _)| pusher == interrupt);
        known.map(|&(_, paused)| paused).or_else(|| {
            let paused = self.choices.among(&self.index.pausable[interrupt.0]);
            paused.filter(|paused| !self.moment.popped.contains(paused))
        })
    }

    fn enter(&mut self, arm: Option<ArmId>, entry: &Entry) {
        self.learn(entry.state);
        self.raise(arm, Some(("enter", entry.state)), self.machine.enter_raises(entry.state));
        let mut inside = &entry.inside;
        while let Inside::Recall { cases, otherwise } = inside {
            inside =
                cases.get(self.choices.pick(cases.len() + 1)).map_or(otherwise, |(_, case)| case);
        }
        inside.entries().iter().for_each(|child| self.enter(arm, child));
    }

    fn raise(&mut self, arm: Option<ArmId>, raiser: Raiser, raises: &'m [Raise]) {
        self.moment.queue.extend(raises.iter().map(|raise| raise.event));
        self.record.raised.extend(raises.iter().map(|raise| (arm, raiser, raise)));
    }

    fn known_child(&self, group: StateId) -> Option<StateId> {
        let active = &self.moment.active;
        let next = active.get(active.partition_point(|&state| state <= group));
        next.copied().filter(|&state| self.machine.contains(group, state))
    }

    /// The group's active child. If it is not known, one that the topic concerns, or `None` for
    /// any other.
    fn active_child(&mut self, group: StateId, topic: Topic) -> Option<StateId> {
        self.known_child(group).or_else(|| {
            let concerned = self.index.children(group, topic);
            let has_others = concerned.len() < self.machine[group].children.len();
            let &child =
                concerned.get(self.choices.pick(concerned.len() + usize::from(has_others)))?;
            self.learn(child);
            Some(child)
        })
    }

    /// Notes that the state, and so its ancestors, are active.
    fn learn(&mut self, state: StateId) {
        self.choices.spend(1);
        for state in self.machine.outwards(state) {
            match self.moment.active.binary_search(&state) {
                Ok(_) => break,
                Err(position) => self.moment.active.insert(position, state),
            }
        }
    }
}

fn insert<T: Ord>(sorted: &mut Vec<T>, item: T) {
    sorted.insert(sorted.partition_point(|other| *other < item), item);
}
