//! The states that one target leaves and enters, seen from one site.

use super::{Plan, Slot};
use crate::lists::sorted_set;
use crate::model::{ArmId, Entry, Hook, Inside, Machine, Route, StateId, Target};

#[derive(Clone)]
pub struct Transition<'m> {
    pub arm: ArmId,
    pub site: StateId,
    /// The group whose active descendants are left.
    pub domain: StateId,
    /// The region whose leaf is replaced: the site's own, or one around it.
    pub region: StateId,
    /// That region's leaf before the transition.
    pub from: StateId,
    pub kind: TransitionKind<'m>,
}

#[derive(Clone, Copy)]
pub enum TransitionKind<'m> {
    Go(&'m Route),
    Push(&'m Route),
    Pop { interrupt: StateId },
    Move { to: &'m Route, otherwise: &'m Route },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    Exit,
    Pause,
}

impl Leaving {
    pub fn hook(self, machine: &Machine, state: StateId) -> Option<&Hook> {
        let hooks = &machine[state].hooks;
        match self {
            Self::Exit => hooks.exit.as_ref(),
            Self::Pause => hooks.pause.as_ref(),
        }
    }
}

impl<'m> Transition<'m> {
    pub fn leaving(&self) -> Leaving {
        if matches!(self.kind, TransitionKind::Push(_)) { Leaving::Pause } else { Leaving::Exit }
    }

    /// The route that the first switch takes. A `pop` has none.
    pub fn route(&self) -> Option<&'m Route> {
        match self.kind {
            TransitionKind::Go(route) | TransitionKind::Push(route) => Some(route),
            TransitionKind::Move { otherwise, .. } => Some(otherwise),
            TransitionKind::Pop { .. } => None,
        }
    }

    /// The states of the region that are left or paused, from the inside out.
    pub fn left(&self, machine: &Machine) -> Vec<StateId> {
        machine.outwards(self.from).take_while(|&state| state != self.domain).collect()
    }

    /// Whether leaving `state` gives up the states that it has paused.
    pub fn abandons(&self, machine: &Machine, state: StateId) -> bool {
        let keeps = match self.kind {
            TransitionKind::Push(_) => true,
            TransitionKind::Pop { interrupt } => interrupt == state,
            TransitionKind::Go(route) | TransitionKind::Move { otherwise: route, .. } => {
                route.entry.state == state
            }
        };
        machine[state].is_interrupt && !keeps
    }

    /// Whether the slot is still there, untouched, after the switch.
    pub fn keeps(&self, machine: &Machine, slot: Slot) -> bool {
        machine.contains(slot.owner, self.domain)
    }
}

impl<'m> Plan<'m> {
    pub(super) fn transition(
        &self,
        site: StateId,
        arm: ArmId,
        target: &'m Target,
    ) -> Option<Transition<'m>> {
        let machine = self.machine;
        let kind = match target {
            Target::Go(route) => TransitionKind::Go(route),
            Target::Push(route) => TransitionKind::Push(route),
            &Target::Pop { interrupt } => TransitionKind::Pop { interrupt },
            Target::Move { to, otherwise } => TransitionKind::Move { to, otherwise },
            Target::Stay | Target::Defer | Target::Match { .. } => return None,
        };
        let domain = machine.widest_domain(target)?;
        let region = machine.region_of(domain);
        Some(Transition { arm, site, domain, region, from: machine.leaf_in(region, site), kind })
    }

    /// The leaves of every region in which an entry can end, in document order.
    pub fn landings(&self, entry: &Entry) -> Vec<StateId> {
        let mut leaves = Vec::new();
        entry.walk(&mut |entry, _| {
            leaves.extend((!self.machine.is_group(entry.state)).then_some(entry.state));
        });
        sorted_set(leaves)
    }

    /// The leaves of every region that can be active after the first switch, in document order.
    pub fn arrives_in(&self, transition: &Transition) -> Vec<StateId> {
        match transition.kind {
            TransitionKind::Go(route)
            | TransitionKind::Push(route)
            | TransitionKind::Move { otherwise: route, .. } => self.landings(&route.entry),
            TransitionKind::Pop { interrupt } => {
                self.layout.pausable[&interrupt].iter().flat_map(|&leaf| self.sites(leaf)).collect()
            }
        }
    }

    /// The one leaf of its own region that an entry without history leads to.
    pub fn landing(&self, mut entry: &Entry) -> StateId {
        while let Inside::Child(child) = &entry.inside {
            entry = child;
        }
        entry.state
    }

    /// Whether leaving the regions of a parallel state runs any code.
    pub fn regions_react(&self, parallel: StateId, leaving: Leaving) -> bool {
        let machine = self.machine;
        let reacts = |state| leaving.hook(machine, state).or(machine[state].hooks.task.as_ref());
        machine.subtree(parallel).skip(1).any(|state| reacts(state).is_some())
    }

    /// The `exit` hooks of whatever can be paused while `interrupt` is active.
    pub fn paused_exits(&self, interrupt: StateId) -> Vec<&'m Hook> {
        let machine = self.machine;
        let domain = machine.parent(interrupt);
        let paused = machine[domain].children.iter().filter(|&&sibling| sibling != interrupt);
        let states = paused.flat_map(|&sibling| machine.subtree(sibling));
        states.filter_map(|state| machine[state].hooks.exit.as_ref()).collect()
    }

    /// Whether a hook that the transition runs raises an event.
    pub(super) fn hooks_raise(&self, transition: &Transition) -> bool {
        let machine = self.machine;
        let mut hooks = Vec::new();
        if transition.leaving() == Leaving::Exit {
            let left = transition.left(machine);
            let states = left.iter().copied().chain(machine.subtree(transition.from));
            hooks.extend(states.filter_map(|state| machine[state].hooks.exit.as_ref()));
            for state in left.into_iter().filter(|&state| transition.abandons(machine, state)) {
                hooks.extend(self.paused_exits(state));
            }
        }
        let route = match transition.kind {
            TransitionKind::Move { to, .. } => Some(to),
            _ => transition.route(),
        };
        hooks.iter().any(|hook| !hook.raises.is_empty())
            || route.is_some_and(|route| self.entry_raises(&route.entry))
    }

    pub(super) fn entry_raises(&self, entry: &Entry) -> bool {
        let mut raises = false;
        entry.walk(&mut |entry, _| {
            let hook = self.machine[entry.state].hooks.enter.as_ref();
            raises |= hook.is_some_and(|hook| !hook.raises.is_empty());
        });
        raises
    }
}

pub(super) fn remembering_states(machine: &Machine) -> Vec<StateId> {
    let routes = machine.arms.iter().flat_map(|arm| arm.target.routes());
    sorted_set(routes.flat_map(|route| recalled_states(&route.entry)).collect())
}

pub(super) fn recalled_states(entry: &Entry) -> Vec<StateId> {
    let mut states = Vec::new();
    entry.walk(&mut |entry, _| {
        states.extend(matches!(entry.inside, Inside::Recall { .. }).then_some(entry.state));
    });
    states
}

/// The entry as it goes in a new machine, which remembers nothing.
pub fn without_history(entry: Entry) -> Entry {
    fn forget(inside: Inside) -> Inside {
        match inside {
            Inside::Nothing => Inside::Nothing,
            Inside::Child(child) => Inside::Child(Box::new(without_history(*child))),
            Inside::Regions(all) => Inside::Regions(all.into_iter().map(without_history).collect()),
            Inside::Recall { otherwise, .. } => forget(*otherwise),
        }
    }
    Entry { inside: forget(entry.inside), ..entry }
}
