//! Chart -> a declaration in which groups are machines of their own, which the whole `use`s.
//!
//! An arm or a hook goes to the innermost part in which it means the same, and the machines around
//! that part fill in the others. Fields outside a part reach it as its context.

use crate::chart::{Arm, Chart, Hook, Kind, Manner, ROOT, StateId, Target, Time, Trigger};
use crate::declare::{Writer, indent, join};

/// The group that a part stands for, or `None` for the whole. An inner one is the greater.
type Part = Option<StateId>;

struct Splitter<'c> {
    chart: &'c Chart,
    writer: Writer<'c>,
    groups: Vec<StateId>,
    /// For each state, the part that has each of its arms.
    owners: Vec<Vec<Part>>,
}

/// Each part, and then the whole.
pub fn split(chart: &Chart, is_async: bool) -> Vec<String> {
    let can_stand_alone = |&state: &StateId| {
        chart.is_group(state) && chart[state].initial.iter().all(|place| place.state != state)
    };
    let groups = (0..chart.states.len()).filter(can_stand_alone).collect();
    let writer = Writer { chart, is_async, can_fail: chart.is_fallible };
    let mut splitter = Splitter { chart, writer, groups, owners: Vec::new() };
    // The first round places each `push`, which its `pop` needs.
    for _ in 0..2 {
        splitter.owners = (0..chart.states.len()).map(|state| splitter.place_arms(state)).collect();
    }
    let part = |&group: &StateId| splitter.part(group);
    let whole = splitter.writer.whole(splitter.body(None, ROOT));
    splitter.groups.iter().map(part).chain([whole]).collect()
}

impl Splitter<'_> {
    /// The parts in which the state or its body lies, from the inside out.
    fn around(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self.chart.outwards(state).filter(|outer| self.groups.contains(outer))
    }

    /// Every other part leaves the fields of its body to the machine around it.
    fn owner_of_fields(&self, state: StateId) -> Part {
        self.around(state).find(|&group| group != state || group % 2 == 0)
    }

    /// Whether the state's arms and `update` hook would apply in the part as they do in the whole.
    fn runs_alike(&self, state: StateId, group: StateId) -> bool {
        let is_final = |state: &StateId| self.chart[*state].kind == Kind::Final;
        match state == group {
            true => group == ROOT || !self.chart[group].children.iter().any(is_final),
            false => !is_final(&state) || self.chart[state].parent != Some(group),
        }
    }

    /// A used machine's arms come before its host's, so none may lie further in than the one before.
    fn place_arms(&self, state: StateId) -> Vec<Part> {
        let mut limit = Some(state);
        let place = |arm| {
            limit = self.around(state).find(|&group| Some(group) <= limit && self.fits(arm, group));
            limit
        };
        self.chart[state].arms.iter().map(place).collect()
    }

    fn fits(&self, arm: &Arm, group: StateId) -> bool {
        let chart = self.chart;
        let stays_inside = |target: &Target| {
            let is_inside =
                chart.domain(arm.source, target).is_none_or(|it| chart.contains(group, it));
            match target {
                Target::Pop => is_inside && self.pushes(group, chart.interrupt_around(arm.source)),
                Target::Go(Manner::Reenter, _) => is_inside && arm.source != group,
                _ => is_inside,
            }
        };
        let has_its_field = arm.trigger.time() != Some(Time::Field)
            || chart
                .field_used_by(arm.source)
                .is_some_and(|it| self.owner_of_fields(it) >= Some(group));
        self.runs_alike(arm.source, group)
            && (arm.trigger != Trigger::Done || arm.source != group)
            && arm.trigger != Trigger::Whole
            && arm.only_in.iter().flatten().all(|&(other, _)| chart.encloses(group, other))
            && has_its_field
            && arm.branches.iter().all(stays_inside)
    }

    fn pushes(&self, group: StateId, interrupt: Option<StateId>) -> bool {
        let mut arms = self.chart.arms().zip(self.owners.iter().flatten());
        arms.any(|(arm, owner)| {
            owner.is_some_and(|owner| self.chart.contains(group, owner))
                && arm.branches.iter().any(|target| self.chart.pushed(target) == interrupt)
        })
    }

    fn owner_of_hook(&self, state: StateId, hook: Hook) -> Part {
        self.around(state).find(|&group| match hook {
            Hook::Changed => false,
            Hook::Enter => true,
            Hook::Update => self.runs_alike(state, group),
            Hook::Exit | Hook::Pause | Hook::Resume => state != group,
        })
    }

    /// The fields in scope in the group that its part does not declare, as `name: Type`.
    fn lent(&self, group: StateId) -> Vec<(String, &'static str)> {
        let outside =
            self.chart.outwards(group).filter(|&it| self.owner_of_fields(it) != Some(group));
        let fields = outside.flat_map(|id| {
            let timer = self.chart[id].timer_field.map(|field| {
                (format!("t{id}"), if field.is_optional { "Option<Duration>" } else { "Duration" })
            });
            self.chart[id].has_token.then(|| (format!("d{id}"), "Token")).into_iter().chain(timer)
        });
        fields.collect()
    }

    fn name(&self, group: StateId) -> String {
        format!("{}Part{group}", if self.writer.is_async { "Twin" } else { "" })
    }

    fn part(&self, group: StateId) -> String {
        let lent = self.lent(group).into_iter().map(|(name, ty)| format!(", {name}: &mut {ty}"));
        let (name, lent) = (self.name(group), join(lent, ""));
        self.writer.machine(&name, ", export", &lent, self.body(Some(group), group))
    }

    /// What the part adds to a state, apart from states.
    fn items(&self, part: Part, id: StateId) -> Vec<String> {
        let (state, writer) = (&self.chart[id], &self.writer);
        let mut lines =
            if self.owner_of_fields(id) == part { writer.fields(id) } else { Vec::new() };
        lines.extend(writer.initial(id).filter(|_| self.around(id).next() == part));
        let hooks = state.hooks.iter().filter(|(hook, _)| self.owner_of_hook(id, *hook) == part);
        lines.extend(hooks.map(|(hook, raised)| writer.hook(id, *hook, raised)));
        let arms = state.arms.iter().zip(&self.owners[id]).filter(|(_, owner)| **owner == part);
        lines.extend(arms.map(|(arm, _)| writer.arm(arm) + ","));
        lines
    }

    fn body(&self, part: Part, id: StateId) -> Vec<String> {
        let mut lines = self.items(part, id);
        if part == Some(id) || !self.groups.contains(&id) {
            for &child in &self.chart[id].children {
                lines.extend(self.writer.state(child, self.body(part, child)));
            }
            return lines;
        }
        let lent = self.lent(id).into_iter().map(|(name, _)| format!(", {name}"));
        lines.push(format!("use {}(w{}) {{", self.name(id), join(lent, "")));
        for inner in (0..self.chart.states.len()).filter(|&it| self.chart.encloses(id, it)) {
            let items = self.items(part, inner);
            if !items.is_empty() {
                lines.extend(indent(self.writer.state(inner, items)));
            }
        }
        lines.push("}".into());
        lines
    }
}
