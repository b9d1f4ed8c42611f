//! Drives a machine as one member of a crowd, among others that come, go and take events.

use crate::chart::Event;
use crate::saving::Reload;
use crate::subject::{Answer, Begin, Queries, Start, Subject, View};
use crate::world::World;
use fastrand::Rng;
use fsm_core::crowd::{Failures, Id};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{mem, time::Duration};

const OTHERS: usize = 2;

/// The calls of a generated crowd.
pub trait Crowd {
    type Machine: Begin + Subject;

    fn empty() -> Self;
    fn add(&mut self, machine: Self::Machine, body: World) -> Id;
    fn take(&mut self, id: Id) -> Self::Machine;
    fn body(&mut self, id: Id) -> &mut World;
    fn ask(&mut self, id: Id, events: &[Event]) -> Queries;
    fn send(&mut self, id: Id, event: Event) -> Answer;
    /// Returns the members that failed.
    fn pass(&mut self, dt: Duration) -> Vec<Id>;
    fn view(&self, id: Id) -> View;
}

pub struct Member<C> {
    crowd: C,
    id: Id,
    others: Vec<Id>,
    rng: Rng,
}

impl<C: Crowd> Member<C> {
    fn add_other(&mut self) {
        let mut body = World::new(self.rng.u64(..));
        let machine = C::Machine::begin(&Start::New, &mut body);
        self.others.push(self.crowd.add(machine, body));
    }

    /// Makes the script's world the member's body for one call, even one that panics.
    fn in_world<T>(&mut self, w: &mut World, call: impl FnOnce(&mut C, Id) -> T) -> T {
        mem::swap(w, self.crowd.body(self.id));
        let result = catch_unwind(AssertUnwindSafe(|| call(&mut self.crowd, self.id)));
        mem::swap(w, self.crowd.body(self.id));
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl<C: Crowd> Begin for Member<C> {
    fn begin(start: &Start, w: &mut World) -> Self {
        let mut crowd = C::empty();
        let id = crowd.add(C::Machine::begin(start, w), World::new(0));
        let mut member = Self { crowd, id, others: Vec::new(), rng: Rng::with_seed(!w.seed) };
        (0..OTHERS).for_each(|_| member.add_other());
        member
    }
}

impl<C: Crowd> Subject for Member<C> {
    fn send(&mut self, event: Event, w: &mut World) -> Answer {
        let other = self.rng.usize(..OTHERS);
        if self.rng.u8(..8) == 0 {
            self.crowd.take(self.others.swap_remove(other));
            self.add_other();
        } else {
            self.crowd.send(self.others[other], event);
        }
        self.in_world(w, |crowd, id| crowd.send(id, event))
    }

    fn pass(&mut self, dt: Duration, w: &mut World) -> Answer {
        let has_failed = self.in_world(w, |crowd, id| crowd.pass(dt).contains(&id));
        if has_failed { Answer::Failed } else { Answer::Ok }
    }

    fn withdraw(&mut self) -> Vec<String> {
        let mut machine = self.crowd.take(self.id);
        let events = machine.withdraw();
        self.id = self.crowd.add(machine, World::new(0));
        events
    }

    fn reload(mut self, how: Reload) -> Self {
        let machine = self.crowd.take(self.id).reload(how);
        self.id = self.crowd.add(machine, World::new(0));
        self
    }

    fn view(&self) -> View {
        self.crowd.view(self.id)
    }

    fn ask(&mut self, events: &[Event]) -> Queries {
        self.crowd.ask(self.id, events)
    }
}

/// What a crowd's `update` returns.
pub trait Updated {
    fn failed(self) -> Vec<Id>;
}

impl Updated for () {
    fn failed(self) -> Vec<Id> {
        Vec::new()
    }
}

impl<E> Updated for Result<(), Failures<E>> {
    fn failed(self) -> Vec<Id> {
        self.err().into_iter().flatten().map(|(id, _)| id).collect()
    }
}

/// Implements `Crowd` for `MCrowd`.
macro_rules! crowd {
    ([$($update:ident)?] [$($next_deadline:ident)?]) => {
        use fsm_core::crowd::Id;

        impl Crowd for MCrowd {
            type Machine = M;

            fn empty() -> Self {
                Self::new()
            }

            fn add(&mut self, machine: M, body: World) -> Id {
                self.insert(machine, body)
            }

            fn take(&mut self, id: Id) -> M {
                self.remove(id).unwrap().0
            }

            fn body(&mut self, id: Id) -> &mut World {
                self.get_mut(id).unwrap()
            }

            fn ask(&mut self, id: Id, events: &[Event]) -> Queries {
                self.machine(id).unwrap().queries(events)
            }

            fn send(&mut self, id: Id, event: Event) -> Answer {
                Reply::<MState>::answer(self.handle(id, event.into())).0
            }

            fn pass(&mut self, _dt: Duration) -> Vec<Id> {
                Updated::failed({ $(self.$update(_dt))? })
            }

            fn view(&self, id: Id) -> View {
                let active = MState::ALL.iter().filter(|&&state| self.is(id, state).unwrap());
                View {
                    state: self.state(id).unwrap().to_string(),
                    active: active.map(|state| state.to_string()).collect(),
                    next_deadline: None$(.or(self.$next_deadline(id).unwrap()))?,
                }
            }
        }
    };
}
pub(crate) use crowd;
