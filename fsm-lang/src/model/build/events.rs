//! Events: their declarations, the patterns that match them, and `raise`.

use super::attributes::whole;
use super::builder::Builder;
use super::code::{Role, unused_name};
use super::patterns;
use crate::model::{
    EVENT_LIFETIME, Event, EventId, EventPattern, Param, Pattern, Raise, StateId, escaped,
    snake_case,
};
use crate::syntax::{self, EventUse};
use crate::user_code::{name_lifetimes, plain};

impl Builder<'_> {
    pub(super) fn declare_events(&mut self) {
        let parts = &self.source.parts;
        self.machine.event_attrs = whole(&parts.event_attrs);
        let inherited = self.machine[StateId::ROOT].waivers;
        let inherited =
            self.settings(&parts.event_attrs, "`events`", &["allow"], inherited).waivers;
        for written in &parts.events {
            let name = written.name.clone();
            if let Some(first) = self.event_names.declare(&name, self.machine.events.len()) {
                let message = format!("the event `{name}` is declared twice");
                let first = self.machine.events[first].name.span();
                self.conflict(name.span(), message, first, format!("the first `{name}` is here"));
                continue;
            }
            let settings = self.settings(&written.attrs, "an event", &["name", "allow"], inherited);
            let method = settings.name.unwrap_or_else(|| escaped(&snake_case(&name), name.span()));
            let (payload, borrows) = self.payload(&written.payload);
            let attrs = whole(&written.attrs);
            let waivers = settings.waivers;
            self.machine.events.push(Event { attrs, name, method, payload, borrows, waivers });
        }
    }

    /// The payload, and whether it borrows.
    fn payload(&mut self, written: &[syntax::ParamDecl]) -> (Vec<Param>, bool) {
        let mut payload: Vec<Param> = Vec::new();
        let mut elided = None;
        for param in written {
            let mut name = param.name.clone();
            let earlier = |name: &str| payload.iter().find(|other| plain(&other.name) == name);
            if let Some(first) = earlier(&plain(&name)) {
                let message = format!("the payload has two values named `{name}`; rename one");
                self.conflict(name.span(), message, first.name.span(), "the first is here");
            }
            // A method takes the payload beside the context, and no code uses the payload's names.
            let is_taken =
                |name: &str| earlier(name).is_some() || self.context_named(name).is_some();
            if is_taken(&plain(&name)) {
                name = unused_name(&name, is_taken);
            }
            let ty = match self.is_nameable(&param.ty, "a payload") {
                true => name_lifetimes(&param.ty, EVENT_LIFETIME, &mut elided),
                false => self.errors.stand_in_type(),
            };
            payload.push(Param { attrs: whole(&param.attrs), name, ty });
        }
        let mut generics = self.machine.generics.params.iter();
        let is_declared = generics.any(|param| param.name.to_string() == EVENT_LIFETIME);
        (payload, elided.is_some() && !is_declared)
    }

    /// The pattern, and whether it binds everything that was written.
    pub(super) fn event_pattern(&mut self, used: &EventUse) -> Option<(EventPattern, bool)> {
        let (event, is_certain) = self.event_named(used)?;
        let length = self.machine[event].payload.len();
        let written = used.arguments.as_deref().unwrap_or_default();
        let rest = written.iter().position(|pattern| patterns::is_rest(pattern));
        let patterns = written.iter().filter(|pattern| !patterns::is_rest(pattern));
        let mut payload: Vec<_> = patterns.map(|pattern| patterns::pattern(pattern)).collect();
        let given = payload.len();
        let fits = match rest {
            Some(_) => given <= length && given + 1 == written.len(),
            None => given == length || used.arguments.is_none(),
        };
        if !fits && is_certain {
            self.wrong_length(used, event, "this pattern has", given);
        }
        let gap = rest.unwrap_or(given).min(given);
        payload.splice(gap..gap, (given..length).map(|_| Pattern::Ignored));
        payload.truncate(length);
        Some((EventPattern { event, span: used.name.span(), payload }, fits && !used.is_partial))
    }

    /// With `is_blind`, the values are left out, as they may name bindings that were lost.
    pub(super) fn raises(
        &mut self,
        written: &[EventUse],
        role: Role,
        is_blind: bool,
    ) -> Vec<Raise> {
        let mut raises = Vec::new();
        for used in written {
            let Some((event, is_certain)) = self.event_named(used) else { continue };
            let length = self.machine[event].payload.len();
            let values = used.arguments.as_deref().unwrap_or_default();
            if values.len() != length && is_certain && !used.is_partial {
                self.wrong_length(used, event, "this gives", values.len());
            }
            let payload = match values.len() == length && !is_blind {
                true => values.iter().map(|value| self.code(value, role)).collect(),
                false => vec![self.errors.stand_in(); length],
            };
            raises.push(Raise { event, span: used.name.span(), payload, origin: self.origin });
        }
        raises
    }

    fn wrong_length(&mut self, used: &EventUse, event: EventId, subject: &str, given: usize) {
        let Event { name, payload, .. } = &self.machine[event];
        let names: Vec<_> = payload.iter().map(|param| param.name.to_string()).collect();
        let (carried, form) = match names.len() {
            0 => ("no values".to_owned(), name.to_string()),
            1 => ("1 value".to_owned(), format!("{name}({})", names[0])),
            count => (format!("{count} values"), format!("{name}({})", names.join(", "))),
        };
        let message = format!("`{name}` carries {carried}, but {subject} {given}; write `{form}`");
        self.errors.add(used.name.span(), message);
    }
}
