//! The parts of a machine as text, for error messages, docs and diagrams.

use super::{
    Arm, ArmId, EventId, EventPattern, Machine, Pattern, Presence, StateId, Term, Time, Trigger,
    UseId,
};
use crate::user_code::{plain, source_text};

impl Machine {
    pub fn name_of(&self, state: StateId) -> String {
        plain(if state == StateId::ROOT { &self.name } else { &self[state].name })
    }

    /// The name of the used machine that declares an item.
    pub fn origin_name(&self, origin: Option<UseId>) -> Option<String> {
        origin.map(|id| plain(&self.reuse.uses[id.0].machine))
    }

    /// A state's name in a picture, with the used machine that it comes from.
    pub fn title_of(&self, state: StateId) -> String {
        let origin = self.origin_name(self[state].origin).map(|name| format!(" (from {name})"));
        self.name_of(state) + &origin.unwrap_or_default()
    }

    pub fn event_name(&self, event: EventId) -> String {
        plain(&self[event].name)
    }

    /// How the arm begins, without its `in` and `if`: `on Hit(damage)`, `after 2s`, `when ready`.
    pub(crate) fn trigger_text(&self, arm: &Arm) -> String {
        match &arm.trigger {
            Trigger::On(patterns) => {
                let keyword = if arm.defers() { "defer" } else { "on" };
                let patterns: Vec<_> =
                    patterns.iter().map(|pattern| self.pattern_text(pattern)).collect();
                format!("{keyword} {}", patterns.join(" | "))
            }
            Trigger::AnyEvent => {
                let binding = arm.binding.as_ref().map(|(name, _)| format!("{name} @ "));
                format!("on {}_", binding.unwrap_or_default())
            }
            Trigger::When => {
                let presence =
                    arm.in_state.iter().map(|it| format!("in {}", self.presence_text(it)));
                let parts: Vec<_> = presence.chain(arm.guard.as_ref().map(source_text)).collect();
                format!("when {}", parts.join(" if "))
            }
            Trigger::After(time) => format!("after {}", self.time_text(time)),
            Trigger::Every(time) => format!("every {}", self.time_text(time)),
            Trigger::TaskDone(Some(pattern)) => format!("done {}", source_text(pattern)),
            Trigger::Completed if !arm.finals.is_empty() => {
                let names: Vec<_> = arm.finals.iter().map(|&it| self.name_of(it)).collect();
                format!("done {}", names.join(" & "))
            }
            Trigger::Completed | Trigger::TaskDone(None) => "done".to_owned(),
        }
    }

    pub(crate) fn presence_text(&self, presence: &Presence<StateId>) -> String {
        let term = |it: &Term<StateId>| {
            format!("{}{}", if it.is_active { "" } else { "!" }, self.name_of(it.state))
        };
        let all = |terms: &Vec<_>| terms.iter().map(term).collect::<Vec<_>>().join(" & ");
        presence.iter().map(all).collect::<Vec<_>>().join(" | ")
    }

    pub fn pattern_text(&self, pattern: &EventPattern) -> String {
        let name = self.event_name(pattern.event);
        if pattern.payload.iter().all(|value| matches!(value, Pattern::Ignored)) {
            return name;
        }
        let values = pattern.payload.iter().map(|value| match value {
            Pattern::Ignored => "_".to_owned(),
            Pattern::Name { name, .. } => name.to_string(),
            Pattern::Other { tokens, .. } => source_text(tokens),
        });
        format!("{name}({})", values.collect::<Vec<_>>().join(", "))
    }

    pub(crate) fn time_text(&self, time: &Time) -> String {
        match time {
            Time::Literal { text, .. } => text.clone(),
            Time::Field(field, _) => plain(&self[*field].name),
            Time::Expr(expr) => source_text(expr),
        }
    }

    /// A state, then each arm taken and where it led: `A -(on Go)-> B`.
    pub fn path_text(&self, first: StateId, hops: &[(ArmId, StateId)]) -> String {
        let hop = |&(arm, to): &(ArmId, StateId)| {
            format!("-({})-> {}", self.trigger_text(&self[arm]), self.name_of(to))
        };
        format!("{} {}", self.name_of(first), abridged(hops.iter().map(hop).collect()).join(" "))
            .trim_end()
            .to_owned()
    }
}

/// Replaces the middle of a list that is too long to read.
pub fn abridged(mut steps: Vec<String>) -> Vec<String> {
    const AT_EACH_END: usize = 16;
    if steps.len() > 2 * AT_EACH_END + 1 {
        let middle = AT_EACH_END..steps.len() - AT_EACH_END;
        let gap = format!("[{} more steps]", middle.len());
        steps.splice(middle, [gap]);
    }
    steps
}
