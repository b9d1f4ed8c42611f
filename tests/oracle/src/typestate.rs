//! Drives a machine through its structs' methods, whatever their signatures.
//!
//! The `Shape` parameters let the compiler pick the one impl that fits a method.

use crate::chart::Event;
use crate::saving::Reload;
use crate::subject::{Answer, Begin, Queries, Reply, Start, Subject, View};
use crate::world::{Mishaps, World};
use std::time::Duration;

pub trait Typestate: Sized {
    type Id;

    fn start_typed(w: &mut World) -> Self;
    fn call_method(self, event: Event, w: &mut World) -> (Self, Answer);
}

/// Starts and takes events through the structs. Time passes through the dispatcher.
pub struct Typed<M>(Option<M>);

impl<M: Begin + Typestate> Begin for Typed<M> {
    // A method that takes `self` drops the machine if it panics.
    const MEETS: &[Mishaps] = &[Mishaps::Never];

    fn begin(start: &Start, w: &mut World) -> Self {
        Self(Some(if let Start::New = start { M::start_typed(w) } else { M::begin(start, w) }))
    }
}

impl<M: Subject + Typestate> Subject for Typed<M> {
    fn send(&mut self, event: Event, w: &mut World) -> Answer {
        let (machine, answer) = self.0.take().unwrap().call_method(event, w);
        self.0 = Some(machine);
        answer
    }

    fn pass(&mut self, dt: Duration, w: &mut World) -> Answer {
        self.0.as_mut().unwrap().pass(dt, w)
    }

    fn withdraw(&mut self) -> Vec<String> {
        self.0.as_mut().unwrap().withdraw()
    }

    fn reload(self, how: Reload) -> Self {
        Self(self.0.map(|machine| machine.reload(how)))
    }

    fn view(&self) -> View {
        self.0.as_ref().unwrap().view()
    }

    fn ask(&mut self, events: &[Event]) -> Queries {
        self.0.as_mut().unwrap().ask(events)
    }

    fn probe(&mut self, event: Event, w: &mut World) -> Answer {
        self.0.as_mut().unwrap().probe(event, w)
    }
}

/// What a method that takes `self` returns.
pub trait Successor<M, Shape> {
    fn split(self) -> (M, Answer);
}

impl<M, T: Into<M>> Successor<M, ()> for T {
    fn split(self) -> (M, Answer) {
        (self.into(), Answer::Ok)
    }
}

impl<M, T: Into<M>, S: Into<M>, E: Reply<S>> Successor<M, (S,)> for Result<T, E> {
    fn split(self) -> (M, Answer) {
        match self.map_err(E::answer) {
            Ok(next) => (next.into(), Answer::Ok),
            Err((answer, state)) => (state.expect("an error hands the state back").into(), answer),
        }
    }
}

/// An event's method on the struct `S` of the machine `M`.
pub trait Method<M, S, Shape> {
    fn send(self, state: S, event: Event, w: &mut World) -> (M, Answer);
}

pub struct ByValue;
pub struct ByReference;

impl<M, S, F, R, Shape> Method<M, S, (ByValue, Shape)> for F
where
    F: FnOnce(S, &mut World) -> R,
    R: Successor<M, Shape>,
{
    fn send(self, state: S, _: Event, w: &mut World) -> (M, Answer) {
        self(state, w).split()
    }
}

impl<M, S, F, R, Shape> Method<M, S, (ByValue, u64, Shape)> for F
where
    F: FnOnce(S, u64, &mut World) -> R,
    R: Successor<M, Shape>,
{
    fn send(self, state: S, event: Event, w: &mut World) -> (M, Answer) {
        self(state, event.payload.unwrap(), w).split()
    }
}

impl<M: Typestate, S: Into<M>, F, R: Reply<M::Id>> Method<M, S, ByReference> for F
where
    F: FnOnce(&mut S, &mut World) -> R,
{
    fn send(self, mut state: S, _: Event, w: &mut World) -> (M, Answer) {
        let (answer, _) = self(&mut state, w).answer();
        (state.into(), answer)
    }
}

impl<M: Typestate, S: Into<M>, F, R: Reply<M::Id>> Method<M, S, (ByReference, u64)> for F
where
    F: FnOnce(&mut S, u64, &mut World) -> R,
{
    fn send(self, mut state: S, event: Event, w: &mut World) -> (M, Answer) {
        let (answer, _) = self(&mut state, event.payload.unwrap(), w).answer();
        (state.into(), answer)
    }
}
