//! Chart -> the text of its declaration. All of its user code calls the `World`, named `w`.

use crate::chart::{
    Arm, Chart, Event, Given, Hook, Kind, Manner, Place, ROOT, StateId, Target, Time, Trigger,
};

/// The machine `M`, or the async `Twin`.
pub fn declare(chart: &Chart, is_async: bool) -> String {
    let writer = Writer { chart, is_async, can_fail: chart.is_fallible };
    writer.whole(writer.body(ROOT))
}

pub fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

pub fn indent(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

fn raises(events: &[Event]) -> String {
    join(events.iter().map(|event| format!(" raise {event}")), "")
}

/// Each case is what follows its pattern.
fn matching(pick: &str, cases: Vec<String>) -> String {
    let pattern =
        |index: usize| if index + 1 < cases.len() { index.to_string() } else { "_".into() };
    let cases = cases.iter().enumerate().map(|(index, case)| pattern(index) + case);
    format!("match {pick} {{ {} }}", join(cases, ", "))
}

pub struct Writer<'c> {
    pub chart: &'c Chart,
    pub is_async: bool,
    pub can_fail: bool,
}

impl Writer<'_> {
    pub fn whole(&self, mut items: Vec<String>) -> String {
        let Self { chart, is_async, .. } = *self;
        let crowd = if chart.has_crowd && !is_async { ", crowd" } else { "" };
        let options = format!("{crowd}{}", if chart.has_can { ", can" } else { "" });
        let hook = "trace(s) { w.step(s.kind, s.state, s.cause, s.arm.map(|arm| arm.index)) }";
        items.splice(..0, chart.is_traced.then(|| hook.into()));
        let derive = if chart.is_saved { "#[derive(Serialize, Deserialize)]\n" } else { "" };
        format!(
            "{derive}{}",
            self.machine(if is_async { "Twin" } else { "M" }, &options, "", items)
        )
    }

    /// `options` and `context` are added to the usual ones.
    pub fn machine(&self, name: &str, options: &str, context: &str, items: Vec<String>) -> String {
        let chart = self.chart;
        let event = |(kind, &has_payload): (usize, &bool)| match has_payload {
            true => format!("E{kind}(n: u64)"),
            false => format!("E{kind}"),
        };
        let events = join(chart.has_payload.iter().enumerate().map(event), ", ");
        let mut lines = vec![format!("#[derive(Debug)] events {{ {events} }}")];
        if chart.is_fallible {
            lines.push("type Error = Fault;".into());
        }
        lines.extend(items);

        let mut options = format!("allow(unreachable, dead_end, shadowed, unused_event){options}");
        if chart.defers() {
            options += &format!(", defer = {}", chart.defer_capacity);
        }
        let head = if self.is_async { "async machine" } else { "machine" };
        let body = join(indent(lines), "\n");
        format!("#[fsm({options})]\n{head} {name}(w: &mut World{context}) {{\n{body}\n}}")
    }

    fn body(&self, id: StateId) -> Vec<String> {
        let state = &self.chart[id];
        let mut lines = self.fields(id);
        lines.extend(self.initial(id));
        lines.extend(state.hooks.iter().map(|(hook, raised)| self.hook(id, *hook, raised)));
        lines.extend(state.arms.iter().map(|arm| self.arm(arm) + ","));
        lines.extend(state.children.iter().flat_map(|&child| self.state(child, self.body(child))));
        lines
    }

    pub fn fields(&self, id: StateId) -> Vec<String> {
        let state = &self.chart[id];
        let mut lines = Vec::new();
        if state.has_token {
            lines.push(format!("d{id}: Token = w.token(\"default d{id}\"),"));
        }
        if let Some(field) = state.timer_field {
            let ty = if field.is_optional { "Option<Duration>" } else { "Duration" };
            lines.push(format!("t{id}: {ty} = {},", self.length(id, "default", true)));
        }
        lines
    }

    pub fn initial(&self, id: StateId) -> Option<String> {
        let places = &self.chart[id].initial;
        (!places.is_empty()).then(|| format!("initial {},", self.places(places)))
    }

    pub fn state(&self, id: StateId, items: Vec<String>) -> Vec<String> {
        let kind = match self.chart[id].kind {
            Kind::Plain => "",
            Kind::Parallel => "parallel ",
            Kind::Final => "final ",
        };
        [format!("{kind}state S{id} {{")]
            .into_iter()
            .chain(indent(items))
            .chain(["}".into()])
            .collect()
    }

    /// What follows the world where `.await` is allowed.
    fn wait(&self) -> &'static str {
        if self.is_async { ".later().await" } else { "" }
    }

    /// A call of the world, where `?` is allowed too. The label is its first argument.
    fn fallible(&self, method: &str, label: &str, arguments: &str) -> String {
        let or_fail = format!(".or_fail({label:?})?");
        let or_fail = if self.can_fail { &or_fail } else { "" };
        format!("w{or_fail}{}.{method}({label:?}{arguments})", self.wait())
    }

    /// A value for the state's timer field.
    fn length(&self, state: StateId, verb: &str, may_be_zero: bool) -> String {
        let is_optional = self.chart[state].timer_field.is_some_and(|field| field.is_optional);
        let method = if is_optional { "optional_length" } else { "length" };
        format!("w.{method}(\"{verb} t{state}\", {may_be_zero})")
    }

    fn assignment(&self, state: StateId, may_be_zero: bool) -> String {
        format!(" *t{state} = {};", self.length(state, "set", may_be_zero))
    }

    /// A slice of every field in scope, and of `extra`.
    fn reads(&self, state: StateId, extra: Option<&str>) -> String {
        let mut reads = Vec::new();
        for id in self.chart.outwards(state) {
            reads.extend(self.chart[id].has_token.then(|| format!("d{id}.serial")));
            reads.extend(self.chart[id].timer_field.map(|_| format!("micros(*t{id})")));
        }
        reads.extend(extra.map(String::from));
        format!("&[{}]", reads.join(", "))
    }

    pub fn hook(&self, state: StateId, hook: Hook, raised: &[Event]) -> String {
        let label = format!("\"{hook:?} S{state}\"");
        let world = format!("w{}", self.wait());
        let assign = match self.chart[state].is_field_set_by(hook) {
            true => self.assignment(state, false),
            false => String::new(),
        };
        match hook {
            Hook::Changed => {
                format!("changed(c) {{ {world}.changed({label}, c.from, c.to, c.cause) }}")
            }
            Hook::Update => {
                let reads = self.reads(state, Some("micros(dt)"));
                let call = self.fallible("act", &format!("Update S{state}"), &format!(", {reads}"));
                format!("update(dt) {{ {call};{assign} }}")
            }
            _ => {
                let keyword = format!("{hook:?}").to_lowercase();
                let reads = self.reads(state, None);
                format!("{keyword} {{ {world}.act({label}, {reads});{assign} }}{},", raises(raised))
            }
        }
    }

    pub fn arm(&self, arm: &Arm) -> String {
        let Arm { label, source, .. } = arm;
        let time = |time| match time {
            Time::Millis(millis) => format!("{millis}ms"),
            Time::Computed => format!("w.time(\"time {label}\")"),
            Time::Field => format!("t{}", self.chart.field_used_by(*source).unwrap()),
        };
        let mut text = match &arm.trigger {
            Trigger::On(kinds) => {
                format!("on {}", join(kinds.iter().map(|k| format!("E{k}")), " | "))
            }
            Trigger::Bind(kind) => format!("on E{kind}(n)"),
            Trigger::Literal(kind, payload) => format!("on E{kind}({payload})"),
            Trigger::Any => "on _".into(),
            Trigger::Whole => "on e @ _".into(),
            Trigger::Defer(kind) => format!("defer E{kind}"),
            Trigger::When if arm.guard.is_none() && arm.only_in.is_empty() => "when true".into(),
            Trigger::When => "when".into(),
            Trigger::Done => "done".into(),
            Trigger::After(length) => format!("after {}", time(*length)),
            Trigger::Every(length) => format!("every {}", time(*length)),
        };
        let bound = match arm.trigger {
            Trigger::Bind(_) => Some("n"),
            Trigger::Whole => Some("checksum(format!(\"{e:?}\"))"),
            _ => None,
        };
        let reads = self.reads(*source, bound);
        if !arm.only_in.is_empty() {
            let term = |&(state, is_active): &(StateId, bool)| {
                format!("{}S{state}", if is_active { "" } else { "!" })
            };
            text += &format!(
                " in {}",
                join(arm.only_in.iter().map(|terms| join(terms.iter().map(term), " & ")), " | ")
            );
        }
        if let Some(odds) = arm.guard {
            let keyword =
                if arm.trigger == Trigger::When && arm.only_in.is_empty() { "" } else { " if" };
            let call =
                self.fallible("guard", &format!("if {label}"), &format!(", {odds}, {reads}"));
            text += &format!("{keyword} {call}");
        }
        if arm.has_block {
            let assign = |state| self.assignment(state, self.chart.may_assign_zero(arm, state));
            let call = self.fallible("act", &format!("do {label}"), &format!(", {reads}"));
            text += &format!(" do {{ {call};{} }}", arm.rearms.map(assign).unwrap_or_default());
        }
        text + &raises(&arm.raises) + &self.branches(arm)
    }

    fn branches(&self, arm: &Arm) -> String {
        match &arm.branches[..] {
            [] | [Target::Stay] => String::new(),
            [target] => format!(" => {}", self.target(arm, target)),
            all => {
                let case =
                    |(index, (target, (has_block, raised))): (usize, (_, &(bool, Vec<Event>)))| {
                        let reads = format!(", {}", self.reads(arm.source, None));
                        let call =
                            self.fallible("act", &format!("case {index} of {}", arm.label), &reads);
                        let block =
                            if *has_block { format!(" do {{ {call}; }}") } else { String::new() };
                        format!("{block}{} => {}", raises(raised), self.target(arm, target))
                    };
                let pick = self.fallible(
                    "pick",
                    &format!("match {}", arm.label),
                    &format!(", {}", all.len()),
                );
                format!(
                    " => {}",
                    matching(&pick, all.iter().zip(&arm.cases).enumerate().map(case).collect())
                )
            }
        }
    }

    fn consuming(&self, arm: &Arm, target: &Target, cases: &[Place], fallback: &[Place]) -> String {
        // With no fallback, the code can neither fail nor wait.
        let inner = if fallback.is_empty() {
            Writer { is_async: false, can_fail: false, ..*self }
        } else {
            Writer { ..*self }
        };
        let domain = |places: &[Place]| {
            self.chart.domain(arm.source, &Target::Go(Manner::Plain, places.to_vec()))
        };
        let case = |place: &Place| {
            let is_inner =
                domain(std::slice::from_ref(place)) != self.chart.domain(arm.source, target);
            format!(" => {}{}", if is_inner { "reenter " } else { "" }, inner.place(place))
        };
        let pick = inner.fallible("pick", "move", &format!(", {}", cases.len()));
        let to = if let [only] = cases {
            inner.place(only)
        } else {
            matching(&pick, cases.iter().map(case).collect())
        };
        format!("move {to} else {}", fallback.first().map_or("abort".into(), |it| self.place(it)))
    }

    fn target(&self, arm: &Arm, target: &Target) -> String {
        match target {
            Target::Stay => "stay".into(),
            Target::Pop => "pop".into(),
            Target::Go(Manner::Plain, places) => self.places(places),
            Target::Go(Manner::Reenter, places) => format!("reenter {}", self.places(places)),
            Target::Go(manner @ (Manner::Move | Manner::MoveOrAbort), places) => {
                let (cases, fallback) = manner.split(places).unwrap();
                self.consuming(arm, target, cases, fallback)
            }
            Target::Go(Manner::Push, places) => format!("push {}", self.places(places)),
        }
    }

    fn places(&self, places: &[Place]) -> String {
        join(places.iter().map(|place| self.place(place)), " & ")
    }

    fn place(&self, place: &Place) -> String {
        let state = place.state;
        if let Some(history) = place.history {
            let deep = if history.deep { "deep " } else { "" };
            let otherwise = history.otherwise.map(|state| format!(" else S{state}"));
            return format!("{deep}history S{state}{}", otherwise.unwrap_or_default());
        }
        let field = |&(owner, given): &(StateId, Given)| match given {
            Given::Fresh => {
                format!("d{owner}: {}", self.fallible("token", &format!("given d{owner}"), ""))
            }
            Given::MovedFrom(old) if old == owner => format!("d{owner}"),
            Given::MovedFrom(old) => format!("d{owner}: d{old}"),
        };
        match place.given.is_empty() {
            true => format!("S{state}"),
            false => format!("S{state} {{ {} }}", join(place.given.iter().map(field), ", ")),
        }
    }
}
