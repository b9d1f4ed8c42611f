//! What an arm needs to know about the active states, decided now wherever the site tells.

use super::{Plan, Slot};
use crate::model::{Place, StateId, StateKind};

#[derive(Clone, PartialEq, Eq)]
pub enum Condition {
    Always,
    Never,
    /// `state` is active in `region`, which is a region of a parallel state around the site.
    Active {
        region: StateId,
        state: StateId,
    },
    /// `interrupt` is not among the states that are paused under its sibling `holder`.
    NotPaused {
        holder: StateId,
        interrupt: StateId,
    },
    /// This slot holds paused states. Only an interrupt built by `in_*` has none.
    Occupied(Slot),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn known(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Self::Always, Self::Never, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Self::Never, Self::Always, Self::Any)
    }

    fn join(
        parts: impl IntoIterator<Item = Self>,
        neutral: Self,
        decisive: Self,
        several: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut open: Vec<Self> = parts.into_iter().filter(|part| *part != neutral).collect();
        match open.len() {
            _ if open.contains(&decisive) => decisive,
            0 | 1 => open.pop().unwrap_or(neutral),
            _ => several(open),
        }
    }
}

impl Plan<'_> {
    pub fn is_active(&self, site: StateId, state: StateId) -> Condition {
        let machine = self.machine;
        if machine.contains(state, site) {
            return Condition::Always;
        }
        let meeting = machine.common_ancestor(site, state);
        if !machine.is_parallel(meeting) {
            return Condition::Never;
        }
        let region = machine.child_holding(meeting, state);
        if region == state { Condition::Always } else { Condition::Active { region, state } }
    }

    /// Whether the `done` arms of an active state hold.
    pub(super) fn is_complete(&self, site: StateId, state: StateId) -> Condition {
        let machine = self.machine;
        let children = machine[state].children.iter().copied();
        match machine[state].kind {
            StateKind::Final => Condition::Always,
            StateKind::Parallel => Condition::all(children.map(|r| self.is_complete(site, r))),
            StateKind::Plain => Condition::any(
                children
                    .filter(|&child| machine.is_final(child))
                    .map(|child| self.is_active(site, child)),
            ),
        }
    }

    pub(super) fn are_active(&self, site: StateId, places: &[Place]) -> Condition {
        Condition::all(places.iter().map(|place| self.is_active(site, place.state)))
    }

    /// Whether an interrupt is neither active nor paused.
    pub(super) fn can_push(&self, site: StateId, interrupt: StateId) -> Condition {
        let holder = self.machine.child_holding(self.machine.parent(interrupt), site);
        match self.layout.paused_slot(holder, interrupt) {
            Some(_) if holder != interrupt => Condition::NotPaused { holder, interrupt },
            _ => Condition::known(holder != interrupt),
        }
    }
}
