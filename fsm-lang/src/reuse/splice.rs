//! Puts each used machine where its `use` stands.

use super::merge::{fill_in, merge};
use super::parcel::{Link, Parcel, Size};
use super::uses::{Reuse, Use};
use super::{adapt, events, serde_paths};
use crate::errors::Errors;
use crate::syntax::{
    self, EventDecl, MAX_LEVELS, MAX_STATES, MachineDecl, Setting, StateDecl, StateKind, UseDecl,
    UseId,
};
use crate::user_code::{plain, source_text, stream, words};
use proc_macro2::Ident;
use std::collections::HashSet;

/// Machines that use others twice can double with each line.
const MAX_TOKENS: usize = 1_000_000;

struct Splicer<'s> {
    reuse: Reuse,
    errors: &'s mut Errors,
}

/// The machine that has the `use`, which may itself be a used one.
struct Host<'h> {
    name: Ident,
    is_async: bool,
    can_fail: bool,
    origin: Option<UseId>,
    links: &'h [Link],
    events: &'h mut Vec<EventDecl>,
    states: HashSet<String>,
    size: Size,
    /// The `#[fsm(defer = ..)]` of the machines that it uses.
    capacities: Vec<(Ident, usize)>,
}

pub fn splice(machine: &mut MachineDecl, links: &[Link], errors: &mut Errors) -> (Reuse, Size) {
    let reported = errors.count();
    let mut splicer = Splicer { reuse: Reuse::default(), errors };
    let size = splicer.machine(machine, links, None);
    splicer.reuse.is_broken |= splicer.errors.count() > reported || machine.parts.lost_a_use;
    (splicer.reuse, size)
}

impl Splicer<'_> {
    fn machine(
        &mut self,
        machine: &mut MachineDecl,
        links: &[Link],
        origin: Option<UseId>,
    ) -> Size {
        let states: HashSet<_> = machine.body.descendants().map(|it| plain(&it.name)).collect();
        let mut host = Host {
            name: machine.body.name.clone(),
            is_async: machine.is_async,
            can_fail: !machine.parts.errors.is_empty(),
            origin,
            links,
            events: &mut machine.parts.events,
            size: Size { states: states.len(), height: machine.body.height(), ..Size::default() },
            states,
            capacities: Vec::new(),
        };
        self.state(&mut machine.body, 0, &mut host);
        let options = &mut machine.body.attrs.options;
        if !options.iter().any(|(_, setting)| matches!(setting, Setting::Defer(_))) {
            let most = host.capacities.into_iter().max_by_key(|(_, capacity)| *capacity);
            options.extend(most.map(|(name, capacity)| (name, Setting::Defer(capacity))));
        }
        host.size
    }

    fn state(&mut self, holder: &mut StateDecl, level: usize, host: &mut Host) {
        for written in std::mem::take(&mut holder.items.uses) {
            self.reuse.is_broken |= self.insert(written, holder, level, host).is_none();
        }
        holder.items.states.iter_mut().for_each(|child| self.state(child, level + 1, host));
    }

    fn refuse<T>(&mut self, written: &UseDecl, message: String) -> Option<T> {
        self.errors.add(written.span, message);
        None
    }

    /// Gives `None` after a mistake, which has been reported here or where the used machine is.
    fn insert(
        &mut self,
        written: UseDecl,
        holder: &mut StateDecl,
        level: usize,
        host: &mut Host,
    ) -> Option<()> {
        let link = host.links.iter().find(|link| link.key == source_text(&written.path))?;
        self.make_room(&written, &link.parcel, level, host)?;
        let id = UseId(self.reuse.uses.len());
        let mut used = self.unpack(&written, link, host.origin)?;
        if let Some(message) = obstacle(&used, holder) {
            self.reuse.uses.truncate(id.0);
            return self.refuse(&written, message);
        }
        let reported = self.errors.count();
        if let Some(message) = misfit(&used, &written, host) {
            self.errors.add(written.span, message);
        }
        self.reuse.uses[id.0].events = events::renamed(&used.parts.events, &written, self.errors);
        let usage = &self.reuse.uses[id.0];
        if !link.is_near {
            serde_paths::redirect(&mut used, Some(&usage.path));
            adapt::project_types(&mut used, usage);
        }
        adapt::adapt(&mut used, usage);
        for (event, (_, name)) in used.parts.events.into_iter().zip(&usage.events) {
            events::join(host.events, event, name, &written, self.errors);
        }
        let names = used.body.descendants().map(|state| plain(&state.name));
        let clashes: Vec<_> = names.filter(|name| !host.states.insert(name.clone())).collect();
        if let Some(name) = clashes.first().filter(|_| self.errors.count() == reported) {
            let message = format!(
                "`{}` brings a state `{name}`, and `{}` has one already; give its states a prefix \
                 of their own, as in `use {0}(..) as Left`",
                written.name, host.name
            );
            self.errors.add(written.span, message);
        }
        for (name, setting) in used.body.attrs.options.drain(..) {
            if let Setting::Defer(capacity) = setting {
                host.capacities.push((name, capacity));
            }
        }
        let read = words(&written.arguments.iter().map(|code| stream(code)).collect());
        for filling in written.fillings {
            fill_in(&mut used.body, filling, usage, self.errors);
        }
        let is_read = |field: &syntax::FieldDecl| read.contains(&plain(&field.name));
        // A default sees only the fields before it.
        let early = holder.items.fields.iter().rposition(is_read).map_or(0, |last| last + 1);
        merge(&mut holder.items, used.body.items, early, id);
        Some(())
    }

    fn make_room(
        &mut self,
        written: &UseDecl,
        used: &Parcel,
        level: usize,
        host: &mut Host,
    ) -> Option<()> {
        let more = used.size;
        let size = Size {
            states: host.size.states + more.states,
            tokens: host.size.tokens + more.tokens,
            depth: host.size.depth.max(more.depth + 1),
            height: host.size.height.max(level + more.height),
        };
        let limit = match size {
            _ if size.states > MAX_STATES => "4,096 states",
            _ if size.tokens > MAX_TOKENS => "1,000,000 tokens of other machines",
            _ if size.height > MAX_LEVELS => "32 levels of states",
            _ if size.depth > MAX_LEVELS => "32 levels of `use`",
            _ => {
                host.size = size;
                return Some(());
            }
        };
        // So that no host of this machine builds on it, or says the same again.
        host.size.depth = MAX_LEVELS;
        if self.reuse.is_broken || used.is_broken {
            return None;
        }
        let message =
            format!("a machine has at most {limit}, with all that it uses; split this one up");
        self.refuse(written, message)
    }

    /// Reads the used machine anew, with all that it uses.
    fn unpack(
        &mut self,
        written: &UseDecl,
        link: &Link,
        outer: Option<UseId>,
    ) -> Option<MachineDecl> {
        let id = UseId(self.reuse.uses.len());
        let mut source = link.parcel.source.clone();
        if !link.is_near {
            source.tokens = adapt::respanned(&source.tokens, written.span);
        }
        // Its mistakes have been reported where it is declared.
        let reported = self.errors.count();
        let used = syntax::parse_used(&source, id, self.errors).map(|mut used| {
            let mut machine = used.body.name.clone();
            machine.set_span(written.span);
            self.reuse.uses.push(Use {
                machine,
                path: written.path.clone(),
                is_near: link.is_near,
                outer,
                arguments: written.arguments.clone(),
                prefix: written.prefix.clone(),
                events: Vec::new(),
                functions: link.parcel.functions.clone(),
            });
            self.machine(&mut used, &link.parcel.links, Some(id));
            used
        });
        self.errors.forget_after(reported);
        self.reuse.is_broken |= link.parcel.is_broken;
        used
    }
}

/// What keeps the machine from standing in the holder at all.
fn obstacle(used: &MachineDecl, holder: &StateDecl) -> Option<String> {
    let (name, place) = (&used.body.name, &holder.name);
    Some(if !used.generics.params.is_empty() {
        format!("`{name}` is generic, so it cannot be used; name its types in it")
    } else if holder.kind == StateKind::Parallel {
        format!("`{place}` is parallel; give `{name}` a region: `state Region {{ use {name} }}`")
    } else if holder.kind == StateKind::Final {
        format!("the final state `{place}` cannot hold `{name}`; remove `final`")
    } else if !holder.items.states.is_empty() {
        format!(
            "`{place}` has other states or another `use`; give `{name}` a state of its own: \
             `state Other {{ use {name} }}`"
        )
    } else {
        return None;
    })
}

/// What keeps the host from calling the machine's code.
fn misfit(used: &MachineDecl, written: &UseDecl, host: &Host) -> Option<String> {
    let (name, host_name) = (&written.name, &host.name);
    let has = |state: &StateDecl, keyword| state.items.hooks.iter().any(|it| it.keyword == keyword);
    let mut states = used.body.descendants().chain([&used.body]);
    Some(if written.arguments.len() != used.context.len() {
        let names: Vec<_> = used.context.iter().map(|param| plain(&param.name)).collect();
        let list = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
        let noun = if names.len() == 1 { "argument" } else { "arguments" };
        format!(
            "`{name}` takes {} {noun} for its context, but this gives {}; write `use {name}{list}`",
            names.len(),
            written.arguments.len()
        )
    } else if used
        .body
        .descendants()
        .chain([&used.body])
        .flat_map(|it| &it.items.arms)
        .any(|arm| arm.binding.is_some())
    {
        format!(
            "`{name}` binds a whole event with `@`, which has its own event type, so it cannot be \
             used; bind the payloads, as in `on Event(value)`"
        )
    } else if used.is_async && !host.is_async {
        format!("`{name}` is async, so its host must be: write `async machine {host_name}`")
    } else if !used.parts.errors.is_empty() && !host.can_fail {
        format!(
            "`{name}` can fail, so its host must be able to: add `type Error = ..;` to `{host_name}`"
        )
    } else if states.any(|state| has(state, "changed")) {
        format!(
            "`{name}` has a `changed` hook, which takes its own state ids, so it cannot be used; \
             move the hook to `{host_name}`"
        )
    } else if has(&used.body, "task")
        && used.body.items.states.iter().any(|it| it.kind == StateKind::Final)
    {
        format!(
            "the `task` in the body of `{name}` would outlive its final states in a host; put the task and the other states in a group"
        )
    } else {
        return None;
    })
}
