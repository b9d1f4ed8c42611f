//! Arms, up to their targets.

use super::builder::Builder;
use super::code::{self, Role};
use super::patterns;
use crate::model::FieldId;
use crate::model::{Arm, ArmId, EventPattern, Pattern, StateId, StateKind, Target, Time, Trigger};
use crate::syntax::{self, EventUse};
use crate::user_code::{Token, grouped_pattern, plain};
use proc_macro2::{Ident, Span, TokenStream};

/// What the code of an arm can name, besides fields and the context.
#[derive(Clone)]
pub struct ArmScope {
    pub state: StateId,
    /// Whatever the payload's patterns bind.
    pub payload: Vec<Ident>,
    /// Those of them that lie inside a larger pattern.
    pub nested: Vec<Ident>,
    /// Whatever `let` and `match` bind.
    pub locals: Vec<Ident>,
    /// The states that `done` names, and the fields of theirs that it names.
    pub finals: Vec<StateId>,
    pub seen: Vec<(FieldId, Ident)>,
    /// Whether a repair lost a binding. The arm's code is then left out, as it may name that.
    pub is_blind: bool,
    pub role: Role,
}

impl Builder<'_> {
    pub(super) fn arms(&mut self, state: StateId) {
        let written = self.items(state).map_or(&[][..], |items| &items.arms);
        if let Some(first) = written.first().filter(|_| self.machine.ends_machine(state)) {
            let message = format!(
                "`{}` ends the machine, so its arms would never run; remove them, or `final`",
                self.machine[state].name
            );
            self.reject::<()>(first.span, message);
            self.machine.states[state.0].kind = StateKind::Plain;
        }
        let mut arms = Vec::new();
        for arm in written {
            self.origin = arm.attrs.origin;
            let count = arms.len();
            let reported = self.errors.count();
            match &arm.trigger {
                syntax::TriggerDecl::Defer(events) => {
                    let deferrals =
                        events.iter().filter_map(|used| self.deferral(arm, used, state));
                    arms.extend(deferrals.map(|arm| (arm, false)));
                }
                _ => arms.extend(self.arm(arm, state)),
            }
            if arms.len() == count {
                self.excuse_lost_arm(state);
            }
            if self.errors.count() > reported {
                // A repaired arm may take events that the intended one would have passed on.
                arms[count..].iter_mut().for_each(|(arm, _)| arm.waivers.shadowed = true);
            }
        }
        for (mut arm, lost_its_target) in in_trial_order(arms) {
            self.narrow_wildcard(&mut arm);
            let id = ArmId(self.machine.arms.len());
            if lost_its_target {
                self.machine.lost_targets.push(id);
            }
            self.machine.states[state.0].arms.push(id);
            self.machine.arms.push(arm);
        }
    }

    fn excuse_lost_arm(&mut self, state: StateId) {
        self.lost_a_path = true;
        for inner in self.machine.subtree(state) {
            self.machine.states[inner.0].waivers.dead_end = true;
        }
    }

    /// An arm that does nothing yet.
    fn bare_arm(&mut self, written: &syntax::ArmDecl, state: StateId, trigger: Trigger) -> Arm {
        let inherited = self.machine[state].waivers;
        let waivers = self.settings(&written.attrs, "an arm", &["allow"], inherited).waivers;
        let mut docs = Vec::new();
        let mut aliases = Vec::new();
        let is_timer = matches!(trigger, Trigger::After(_) | Trigger::Every(_));
        for attribute in &written.attrs.rust {
            if attribute.name == "doc" {
                docs.push(attribute.whole.clone());
            } else if attribute.name == "serde" && is_timer {
                aliases.extend(self.timer_aliases(attribute));
            } else if attribute.name != "rustfmt" {
                let message = "an arm takes only docs, `cfg` and `fsm(allow(..))`; put this on a \
                               statement in its block";
                self.errors.add(attribute.name.span(), message);
            }
        }
        Arm {
            state,
            span: written.span,
            source: written.source.clone(),
            docs,
            aliases,
            origin: self.origin,
            ended_in: self.ends_of(state, self.origin),
            trigger,
            finals: Vec::new(),
            seen: Vec::new(),
            binding: None,
            in_state: None,
            guard: None,
            action: None,
            raises: Vec::new(),
            target: Target::Stay,
            waivers,
        }
    }

    fn deferral(
        &mut self,
        written: &syntax::ArmDecl,
        used: &EventUse,
        state: StateId,
    ) -> Option<Arm> {
        let (event, _) = self.event_named(used)?;
        let name = &self.machine[event].name;
        let span = used.name.span();
        if self.machine[event].borrows {
            let message = format!(
                "`{name}` cannot be deferred, because its payload borrows from the caller; make \
                 the payload owned"
            );
            self.machine.events[event.0].waivers.unused_event = true;
            return self.reject(span, message);
        }
        if used.arguments.is_some() {
            self.errors.add(span, format!("`defer` takes no patterns: write `defer {name}`"));
        }
        let payload = self.machine[event].payload.iter().map(|_| Pattern::Ignored).collect();
        let trigger = Trigger::On(vec![EventPattern { event, span, payload }]);
        Some(Arm { target: Target::Defer, ..self.bare_arm(written, state, trigger) })
    }

    /// The arm, and whether it lost its target.
    fn arm(&mut self, written: &syntax::ArmDecl, state: StateId) -> Option<(Arm, bool)> {
        let mut scope = ArmScope {
            state,
            payload: Vec::new(),
            nested: Vec::new(),
            locals: Vec::new(),
            finals: Vec::new(),
            seen: Vec::new(),
            is_blind: false,
            role: Role::Step,
        };
        let trigger = match &written.trigger {
            syntax::TriggerDecl::On(events) | syntax::TriggerDecl::Defer(events) => {
                Trigger::On(self.alternatives(events, &mut scope)?)
            }
            syntax::TriggerDecl::AnyEvent => Trigger::AnyEvent,
            syntax::TriggerDecl::When => Trigger::When,
            syntax::TriggerDecl::After(time) => Trigger::After(self.countdown(time, state)),
            syntax::TriggerDecl::Every(time) => Trigger::Every(self.time(time, state)),
            syntax::TriggerDecl::Done(pattern) => {
                self.done(written.span, pattern.as_deref(), &mut scope)?
            }
        };
        let mut arm = self.bare_arm(written, state, trigger);
        (arm.finals, arm.seen) = (scope.finals.clone(), scope.seen.clone());
        arm.binding =
            written.binding.as_ref().and_then(|code| self.event_binding(code, &mut scope));
        arm.in_state = written.in_state.as_ref().and_then(|it| self.presence(it, state));
        if let Some(guard) = &written.guard {
            patterns::let_bindings(guard, &mut scope.locals);
            arm.guard = Some(self.guard(guard, &mut scope));
        } else if written.in_state.is_some() && arm.in_state.is_none() {
            arm.guard = Some(self.errors.stand_in());
        }
        let action = written.action.as_ref().filter(|_| !scope.is_blind);
        arm.action = action.map(|block| self.block(block, Role::Step));
        arm.raises = self.raises(&written.raises, Role::Step, scope.is_blind);
        let Some(target) = self.target(&written.target, &scope) else {
            // An arm that now stays could seem to raise events without end.
            arm.raises.clear();
            self.lost_a_path = true;
            return Some((arm, true));
        };
        Some((Arm { target, ..arm }, false))
    }

    /// A condition. If it has to be replaced, its bindings are lost.
    pub(super) fn guard(&mut self, guard: &[Token], scope: &mut ArmScope) -> TokenStream {
        scope.is_blind = scope.is_blind || !self.is_allowed(guard, Role::Step);
        if scope.is_blind { self.errors.stand_in() } else { code::expression(guard) }
    }

    pub(super) fn arm_code(&mut self, code: &[Token], scope: &ArmScope) -> TokenStream {
        if scope.is_blind { self.errors.stand_in() } else { self.code(code, scope.role) }
    }

    fn alternatives(
        &mut self,
        events: &[EventUse],
        scope: &mut ArmScope,
    ) -> Option<Vec<EventPattern>> {
        let mut patterns = Vec::new();
        let mut bound = Vec::new();
        for used in events {
            let Some((pattern, fits)) = self.event_pattern(used) else { continue };
            scope.is_blind |= !fits;
            let mut names = Vec::new();
            for part in used.arguments.iter().flatten() {
                let start = names.len();
                patterns::variables(part, true, &mut names);
                if matches!(patterns::pattern(part), Pattern::Other { .. }) {
                    scope.nested.extend_from_slice(&names[start..]);
                } else if let Some(name) =
                    names.get(start).filter(|name| names[..start].contains(name))
                {
                    self.errors.add(name.span(), format!("`{name}` is bound twice; rename one"));
                    scope.is_blind = true;
                }
            }
            patterns.push(pattern);
            bound.push((&used.name, names));
        }
        scope.payload = bound.first()?.1.clone();
        for (one, other) in bound.iter().flat_map(|one| [(one, &bound[0]), (&bound[0], one)]) {
            if let Some(name) = one.1.iter().find(|name| !other.1.contains(name) && !scope.is_blind)
            {
                let message = format!(
                    "`{}` does not bind `{name}`, but `{}` does; bind the same names in every \
                     alternative, or write separate arms",
                    other.0, one.0
                );
                self.errors.add(other.0.span(), message);
                scope.is_blind = true;
            }
        }
        if scope.is_blind {
            patterns.iter_mut().flat_map(|pattern| &mut pattern.payload).for_each(forget_bindings);
        }
        Some(patterns)
    }

    fn time(&mut self, time: &syntax::TimeDecl, state: StateId) -> Time {
        match time {
            syntax::TimeDecl::Literal { nanos, text } => {
                Time::Literal { nanos: *nanos, text: text.clone() }
            }
            syntax::TimeDecl::Code(code) => {
                if let [only] = code.as_slice()
                    && let Some(name) = only.ident()
                    && let Some(field) = self.known_field(state, &plain(name))
                {
                    return Time::Field(field, name.span());
                }
                Time::Expr(self.code(code, Role::Setup("a timer's length")))
            }
        }
    }

    /// The time of an `after`, which counts a field down in place.
    fn countdown(&mut self, time: &syntax::TimeDecl, state: StateId) -> Time {
        let time = self.time(time, state);
        let Time::Field(field, span) = time else { return time };
        let region = self.machine.region_of(state);
        let mut others = self.countdowns.get(&field).into_iter().flatten();
        let rival = others
            .find(|other| other.0 != region && self.machine.can_be_active_together(other.1, state));
        let Some(&(_, _, other)) = rival else {
            self.countdowns.entry(field).or_default().push((region, state, span));
            return time;
        };
        let name = &self.field_names[field.0];
        let message = format!(
            "two regions would count `{name}` down at once; give each its own field, or write \
             `after *{name}` to only read it"
        );
        self.conflict(span, message, other, "the other timer is here");
        Time::Expr(self.errors.stand_in())
    }

    fn done(
        &mut self,
        span: Span,
        pattern: Option<&[Token]>,
        scope: &mut ArmScope,
    ) -> Option<Trigger> {
        let state = scope.state;
        if let Some(task) = &self.machine[state].hooks.task {
            if task.parts.first().map(|part| part.origin) != self.machine.reuse.direct(self.origin)
            {
                let message = format!(
                    "the `task` of `{}` and this `done` belong to different machines, and only one \
                     of them knows its output; put the host's in a state of its own",
                    self.machine[state].name
                );
                return self.reject(span, message);
            }
            patterns::variables(pattern.unwrap_or_default(), true, &mut scope.payload);
            if pattern.is_some_and(|code| matches!(patterns::pattern(code), Pattern::Other { .. }))
            {
                scope.nested = scope.payload.clone();
            }
            return Some(Trigger::TaskDone(pattern.map(grouped_pattern)));
        }
        if self.items(state)?.hooks.iter().any(|hook| hook.keyword == "task") {
            return None;
        }
        let name = &self.machine[state].name;
        let message = match self.never_done(state) {
            Some(_) if pattern.is_some() && self.machine[state].children.is_empty() => {
                format!(
                    "only a task has an output to match; give `{name}` a `task`, or write `done` alone"
                )
            }
            _ if state == StateId::ROOT => {
                "a final state at the top level ends the machine, so this `done` would never run; \
                 use that state's `enter`"
                    .into()
            }
            Some(region) if region != state => {
                let region = &self.machine[region].name;
                format!(
                    "`{name}` is never done, because its region `{region}` has no `final state`"
                )
            }
            Some(_) => format!("`{name}` is never done; give it a `final state` or a `task`"),
            None => {
                pattern.map_or(Some(()), |written| self.finals(written, scope))?;
                return Some(Trigger::Completed);
            }
        };
        self.reject(span, message)
    }

    /// The state, or the region in it, that has no way to finish.
    fn never_done(&self, state: StateId) -> Option<StateId> {
        let mut children = self.machine[state].children.iter().copied();
        if self.machine.is_parallel(state) {
            return children
                .filter(|child| !self.machine.is_final(*child))
                .find_map(|child| self.never_done(child));
        }
        (!children.any(|child| self.machine.is_final(child))).then_some(state)
    }
}

fn forget_bindings(pattern: &mut Pattern) {
    *pattern = match pattern {
        Pattern::Other { can_refuse: true, .. } => {
            Pattern::Other { tokens: quote::quote!(_), can_refuse: true }
        }
        _ => Pattern::Ignored,
    };
}

/// Moves each `defer` behind the arms that name its event, so that those get their turn.
fn in_trial_order(arms: Vec<(Arm, bool)>) -> Vec<(Arm, bool)> {
    let position_of = |(written, (arm, _)): (usize, &(Arm, bool))| match (&arm.target, &arm.trigger)
    {
        (Target::Defer, Trigger::On(deferred)) => {
            let names_it = |(other, _): &(Arm, bool)| {
                matches!(other.trigger, Trigger::On(_))
                    && !other.defers()
                    && other.handles(deferred[0].event)
            };
            (arms.iter().rposition(names_it).unwrap_or(0).max(written), true)
        }
        _ => (written, false),
    };
    let positions: Vec<_> = arms.iter().enumerate().map(position_of).collect();
    let mut placed: Vec<_> = positions.into_iter().zip(arms).collect();
    placed.sort_by_key(|(position, _)| *position);
    placed.into_iter().map(|(_, arm)| arm).collect()
}
