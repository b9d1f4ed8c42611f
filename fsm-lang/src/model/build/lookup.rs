//! Finds a state or an event by name. A misspelt one is taken for the nearest.

use super::builder::{Builder, MAX_EVENTS};
use crate::model::{Event, EventId, Param, StateId, Waivers, escaped, snake_case};
use crate::syntax::EventUse;
use crate::user_code::plain;
use proc_macro2::{Ident, Span};
use quote::format_ident;

impl Builder<'_> {
    pub(super) fn state_named(&mut self, name: &Ident) -> Option<StateId> {
        let text = plain(&self.machine.reuse.state_name(self.origin, name));
        if let Some(id) = self.state_names.get(&text) {
            return Some(StateId(id));
        }
        let (ids, advice) = self.state_names.guess(&text);
        let advice = match (advice, self.state_names.choices()) {
            _ if self.event_names.get(&text).is_some() && ids.is_empty() => {
                format!("`{text}` is an event; to send it, write `raise {text}` before any `=>`")
            }
            _ if text == "defer" => {
                "to keep an event for later, write `defer` and its name, with no `on` or `=>`"
                    .to_owned()
            }
            (Some(advice), _) => advice,
            (None, Some(choices)) => format!("declare it with `state {text}`, or use {choices}"),
            (None, None) => format!("declare it with `state {text}`"),
        };
        self.errors.add(name.span(), format!("no state named `{text}`; {advice}"));
        self.lost_a_path |= ids.len() != 1;
        ids.first().copied().map(StateId)
    }

    /// The event, and whether it is certainly the one that was meant.
    pub(super) fn event_named(&mut self, used: &EventUse) -> Option<(EventId, bool)> {
        let text = plain(&self.machine.reuse.event_name(self.origin, &used.name));
        if let Some(id) = self.event_names.get(&text) {
            return Some((EventId(id), id < self.event_names.declared_count()));
        }
        let (ids, advice) = self.event_names.guess(&text);
        let advice = advice.unwrap_or_else(|| match self.event_names.choices() {
            Some(choices) => format!("add it to `events {{ .. }}`, or use {choices}"),
            None => format!("declare it in the machine's body: `events {{ {text} }}`"),
        });
        self.errors.add(used.name.span(), format!("no event named `{text}`; {advice}"));
        if ids.len() > 1 {
            ids.iter().for_each(|&id| self.machine.events[id].waivers.unused_event = true);
        }
        let event = ids.first().copied().map(EventId).or_else(|| self.assume_event(used))?;
        Some((event, false))
    }

    /// Declares an event that was only used, so that code which sends it still compiles.
    fn assume_event(&mut self, used: &EventUse) -> Option<EventId> {
        let id = Some(self.machine.events.len()).filter(|&id| id < MAX_EVENTS)?;
        let value = |position| Param {
            attrs: Vec::new(),
            name: format_ident!("_value{position}", span = Span::mixed_site()),
            ty: self.errors.stand_in_type(),
        };
        self.machine.events.push(Event {
            attrs: Vec::new(),
            name: used.name.clone(),
            method: escaped(&snake_case(&used.name), used.name.span()),
            payload: (0..used.arguments.as_ref().map_or(0, Vec::len)).map(value).collect(),
            borrows: false,
            waivers: Waivers { unused_event: true, ..Waivers::default() },
        });
        self.machine.assumed_events += 1;
        self.event_names.assume(&used.name, id);
        Some(EventId(id))
    }
}
