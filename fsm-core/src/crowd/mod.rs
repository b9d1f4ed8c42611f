//! Many machines of one declaration, stored by state: what `#[fsm(crowd)]` is built on.
//!
//! The manual's page is [Crowds](crate::manual::crowds).

// A member is *awake*, in the list of its leaf, and is given every update. Or it only waits, and
// is *asleep* in a list of the timer wheel until a timer is due or something is asked of it.

mod errors;
mod ids;
mod lists;
#[cfg(feature = "serde")]
mod load;
pub(crate) mod member;
#[cfg(feature = "serde")]
mod save;
mod sleep;
#[cfg(feature = "rayon")]
mod threads;
pub(crate) mod update;
mod wheel;
#[cfg(feature = "rayon")]
mod workload;

pub use errors::{Failures, Stale, Undelivered};
pub use ids::Id;

use alloc::vec::Vec;
use core::{fmt, time::Duration};
use ids::Ids;
use lists::{Cursor, Lists, Place};
use member::Member;
use wheel::Wheel;

/// Machines, each with the body that its first context parameter borrows.
///
/// A generated crowd, such as `EnemyCrowd`, dereferences to this. The generated one adds the calls
/// that run your code: `spawn`, `update` and `handle`.
#[derive(Clone)]
pub struct Crowd<M, B> {
    ids: Ids,
    /// The lists of those awake, then those of the wheel.
    members: Lists<(M, B)>,
    wheel: Wheel,
    /// For each list of those awake, the members that were there when the update began.
    waiting: Vec<Cursor>,
    /// The slot of a sleeper whose timers `machine` has put right, until the next call.
    lent: Option<u32>,
    #[cfg(feature = "rayon")]
    workload: workload::Workload,
}

impl<M: Member, B> Crowd<M, B> {
    /// How many members there are, finished ones included.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the id names a member.
    pub fn contains(&self, id: Id) -> bool {
        self.ids.slot(id).is_ok()
    }

    /// Adds a machine that has been started already. No hook runs.
    ///
    /// # Panics
    /// If the crowd would have more than two billion members.
    pub fn insert(&mut self, machine: M, body: B) -> Id {
        let Ok(id) = self.insert_with(|_| Ok::<_, core::convert::Infallible>((machine, body)));
        id
    }

    /// Adds the member that `make` gives for its id. If that fails or panics, the id is stale.
    #[doc(hidden)]
    pub fn insert_with<E>(&mut self, make: impl FnOnce(Id) -> Result<(M, B), E>) -> Result<Id, E> {
        let (id, slot, (machine, body)) = self.ids.issue_for(make)?;
        self.members.insert(machine.leaf(), slot, (machine, body));
        self.waiting.resize(M::AWAKE_LISTS, Cursor::END);
        Ok(id)
    }

    /// Takes a member out, to live on as a lone machine or be dropped. No hook runs.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: Id) -> Result<(M, B), Stale> {
        let place = self.wake(id)?;
        self.ids.retire(id);
        Ok(self.members.remove(place))
    }

    /// Drops the members for which `keep` is false. No hook runs.
    pub fn retain(&mut self, mut keep: impl FnMut(Id, M::State, &mut B) -> bool) {
        let unwanted =
            self.iter_mut().filter_map(|(id, state, body)| (!keep(id, state, body)).then_some(id));
        for id in unwanted.collect::<Vec<_>>() {
            drop(self.remove(id));
        }
    }

    /// A member's active leaf.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn state(&self, id: Id) -> Result<M::State, Stale> {
        Ok(self.members[self.place(id)?].0.state())
    }

    /// Whether a member is in a state, which may be a group or lie in a region.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn is(&self, id: Id, state: M::State) -> Result<bool, Stale> {
        Ok(self.members[self.place(id)?].0.is(state))
    }

    /// A member's body.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn get(&self, id: Id) -> Result<&B, Stale> {
        Ok(&self.members[self.place(id)?].1)
    }

    /// A member's body, to change. Its `when` arms see the change in the next update.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn get_mut(&mut self, id: Id) -> Result<&mut B, Stale> {
        let place = self.place(id)?;
        Ok(&mut self.members[place].1)
    }

    /// A member's machine, to read its fields, clone it or save it.
    ///
    /// This takes `&mut self` because it brings a sleeping member's timers up to date. The member
    /// sleeps on, and nothing that the crowd does later is changed.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn machine(&mut self, id: Id) -> Result<&M, Stale> {
        Ok(self.lend(self.ids.slot(id)?))
    }

    /// How much time must pass for a member's next timer to fire, if any is running.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn next_deadline(&self, id: Id) -> Result<Option<Duration>, Stale> {
        let slot = self.ids.slot(id)?;
        let (machine, _) = &self.members[self.members.place(slot)];
        Ok(machine.soonest().deadline().map(|deadline| deadline.saturating_sub(self.lag(slot))))
    }

    /// Every member, with its active leaf, in an order that is the same on every run.
    pub fn iter(&self) -> impl Iterator<Item = (Id, M::State, &B)> {
        self.members
            .iter()
            .map(|(slot, (machine, body))| (self.ids.id(slot), machine.state(), body))
    }

    /// Like [`iter`](Self::iter), with bodies to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, M::State, &mut B)> {
        let (ids, members) = (&self.ids, self.members.iter_mut());
        members.map(|(slot, (machine, body))| (ids.id(slot), machine.state(), body))
    }

    fn place(&self, id: Id) -> Result<Place, Stale> {
        Ok(self.members.place(self.ids.slot(id)?))
    }
}

// What the generated methods call.
//
// User code runs on a member where it lies, and the member moves afterwards. So a panic leaves it
// at worst awake in the list of another leaf, from which the next update moves it.
#[doc(hidden)]
impl<M: Member, B> Crowd<M, B> {
    pub const fn empty() -> Self {
        // Of 24 bytes for each member, the tables between ids and places take up to 14.
        let padding = size_of::<(M, B)>() - size_of::<M>() - size_of::<B>();
        let slack = if padding < 8 { 10 - padding } else { 2 };
        let members = Lists::new(M::AWAKE_LISTS + wheel::LISTS, slack);
        Self {
            ids: Ids::new(),
            members,
            wheel: Wheel::new(),
            waiting: Vec::new(),
            lent: None,
            #[cfg(feature = "rayon")]
            workload: workload::Workload::UNKNOWN,
        }
    }

    pub fn deliver<Ev, E, F: Into<Undelivered<M::State, Ev, E>>>(
        &mut self,
        id: Id,
        event: Ev,
        handle: impl FnOnce(&mut M, Ev, &mut B) -> Result<(), F>,
    ) -> Result<(), Undelivered<M::State, Ev, E>> {
        let Ok(place) = self.wake(id) else { return Err(Undelivered::Stale { id, event }) };
        let (machine, body) = &mut self.members[place];
        let result = handle(machine, event, body);
        let leaf = machine.leaf();
        self.members.relocate(place, leaf);
        result.map_err(Into::into)
    }
}

/// Prints each member's id, state and body.
impl<M: Member<State: fmt::Debug>, B: fmt::Debug> fmt::Debug for Crowd<M, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(id, state, body)| (id, (state, body)))).finish()
    }
}

/// Makes room for `more` items. Doubling would cost more than all else that a member needs.
fn grow<T>(table: &mut Vec<T>, more: usize) {
    if table.capacity() - table.len() < more {
        table.reserve_exact(more + table.len() / 8 + 4);
    }
}
