//! One interface over the interpreter and the generated dispatchers.

use crate::chart::Event;
use crate::world::{Fault, World};
use fsm_core::{Failed, Refused};
use std::fmt::Debug;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

/// What the generated modules use.
pub mod prelude {
    pub(crate) use super::subject;
    pub use super::{Answer, Begin, Reply, Started, Subject, View, block_on};
    pub use crate::chart::Event;
    pub use crate::typestate::{Method, Typestate};
    pub use crate::world::{Fault, Token, World, millis};
    pub use std::{convert::identity, time::Duration};
}

pub trait Begin {
    fn begin(w: &mut World) -> Self;
}

pub trait Subject {
    fn send(&mut self, event: Event, w: &mut World) -> Answer;
    fn pass(&mut self, dt: Duration, w: &mut World) -> Answer;
    fn view(&self, events: &[Event]) -> View;
}

pub enum Answer {
    Ok,
    /// With the event that was handed back.
    Refused(String),
    Failed,
    Panicked,
}

/// What the queries say.
pub struct View {
    pub state: String,
    pub active: Vec<String>,
    pub accepts: Vec<bool>,
    pub is_finished: bool,
    pub next_deadline: Option<Duration>,
}

/// What a call through `&mut self` returns.
pub trait Reply<S> {
    /// The answer, and the state that an error names.
    fn answer(self) -> (Answer, Option<S>);
}

impl<S> Reply<S> for () {
    fn answer(self) -> (Answer, Option<S>) {
        (Answer::Ok, None)
    }
}

impl<S> Reply<S> for Fault {
    fn answer(self) -> (Answer, Option<S>) {
        (Answer::Failed, None)
    }
}

impl<S, Ev: Debug> Reply<S> for Refused<S, Ev> {
    fn answer(self) -> (Answer, Option<S>) {
        (Answer::Refused(format!("{:?}", self.event)), Some(self.state))
    }
}

impl<S, Ev: Debug> Reply<S> for Failed<S, Ev, Fault> {
    fn answer(self) -> (Answer, Option<S>) {
        match self {
            Failed::Refused(refused) => refused.answer(),
            Failed::Error { state, error: Fault } => (Answer::Failed, Some(state)),
        }
    }
}

impl<S, E: Reply<S>> Reply<S> for Result<(), E> {
    fn answer(self) -> (Answer, Option<S>) {
        self.map_or_else(E::answer, |()| (Answer::Ok, None))
    }
}

/// What `new` and `start` return. `Shape` lets the compiler pick the one impl that fits.
pub trait Started<M, Shape> {
    fn machine(self) -> M;
}

impl<M, T: Into<M>> Started<M, ()> for T {
    fn machine(self) -> M {
        self.into()
    }
}

impl<M, T: Into<M>> Started<M, Fault> for Result<T, Fault> {
    fn machine(self) -> M {
        self.expect("nothing fails at the start").into()
    }
}

/// `Send`, because an async machine's calls must be.
pub fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

/// Implements `Subject` for a dispatcher. `$finish` turns a call's return value into its result.
macro_rules! subject {
    (
        $machine:ident, $event:ident, $state:ident, $finish:ident,
        [$($update:ident)?] [$($next_deadline:ident)?]
        [$($kind:literal => $variant:ident $(($unwrap:ident))?),*]
    ) => {
        impl From<Event> for $event {
            fn from(event: Event) -> Self {
                match event.kind {
                    $($kind => Self::$variant $((event.payload.$unwrap()))?,)*
                    _ => unreachable!(),
                }
            }
        }

        impl Begin for $machine {
            fn begin(w: &mut World) -> Self {
                Started::machine($finish(Self::new(w)))
            }
        }

        impl Subject for $machine {
            fn send(&mut self, event: Event, w: &mut World) -> Answer {
                let (answer, named) = $finish(self.handle(event.into(), w)).answer();
                assert!(named.is_none_or(|state: $state| state == self.state()));
                answer
            }

            fn pass(&mut self, _dt: Duration, _w: &mut World) -> Answer {
                Reply::<$state>::answer({ $($finish(self.$update(_dt, _w)))? }).0
            }

            fn view(&self, events: &[Event]) -> View {
                let active = $state::ALL.iter().filter(|&&state| self.is(state));
                View {
                    state: self.state().to_string(),
                    active: active.map(|state| state.to_string()).collect(),
                    accepts: events.iter().map(|&event| self.accepts(&event.into())).collect(),
                    is_finished: self.is_finished(),
                    next_deadline: None$(.or(self.$next_deadline()))?,
                }
            }
        }
    };
}
pub(crate) use subject;
