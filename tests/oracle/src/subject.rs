//! One interface over the interpreter and the generated dispatchers.

use crate::chart::{Event, Place, StateId};
use crate::saving::Reload;
use crate::world::{Fault, Mishap, Mishaps, World};
use fsm_core::{Failed, Refused, crowd::Undelivered};
use std::fmt::{self, Debug};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

pub trait Begin {
    /// The scripts that it can play.
    const MEETS: &[Mishaps] = &[Mishaps::Never, Mishaps::Panics];

    fn begin(start: &Start, w: &mut World) -> Self;
}

pub trait Subject {
    fn send(&mut self, event: Event, w: &mut World) -> Answer;
    fn pass(&mut self, dt: Duration, w: &mut World) -> Answer;
    /// Takes the deferred events.
    fn withdraw(&mut self) -> Vec<String>;
    fn reload(self, how: Reload) -> Self;
    fn view(&self) -> View;
    fn ask(&mut self, events: &[Event]) -> Queries;

    /// `can`, as `Ok` or `Refused`.
    fn probe(&mut self, _: Event, _: &mut World) -> Answer {
        unreachable!("this machine has no `can`")
    }
}

pub enum Start {
    New,
    /// With the leaf's `in_*` builder.
    Built(StateId),
    /// From a save of these places, whose data a world with this seed gave.
    Saved {
        places: Vec<Place>,
        seed: u64,
        text: String,
    },
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::New => write!(f, "new"),
            Self::Built(leaf) => write!(f, "in_s{leaf}"),
            Self::Saved { text, .. } => write!(f, "load {text}"),
        }
    }
}

pub enum Answer {
    Ok,
    /// With the event that was handed back.
    Refused(String),
    Failed,
    Panicked,
}

impl From<bool> for Answer {
    fn from(can: bool) -> Self {
        if can { Self::Ok } else { Self::Refused("by `can`".into()) }
    }
}

impl From<Result<bool, Fault>> for Answer {
    fn from(can: Result<bool, Fault>) -> Self {
        can.map_or(Self::Failed, Self::from)
    }
}

/// What is read after each call.
pub struct View {
    pub state: String,
    pub active: Vec<String>,
    pub next_deadline: Option<Duration>,
}

/// What a crowd can answer only by lending the machine.
pub struct Queries {
    pub accepts: Vec<bool>,
    pub is_finished: bool,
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

impl<S, Ev: Debug, E> Reply<S> for Undelivered<S, Ev, E> {
    fn answer(self) -> (Answer, Option<S>) {
        match self {
            Undelivered::Refused(refused) => refused.answer(),
            Undelivered::Error { state, .. } => (Answer::Failed, Some(state)),
            Undelivered::Stale { .. } => panic!("a member is lost"),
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
    fn started(self) -> M;
}

impl<M, T: Into<M>> Started<M, ()> for T {
    fn started(self) -> M {
        self.into()
    }
}

impl<M, T: Into<M>> Started<M, Fault> for Result<T, Fault> {
    fn started(self) -> M {
        self.expect("nothing fails at the start").into()
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// `Send`, because an async machine's calls must be. A future that hangs is dropped, and then
/// it panics, as the interpreter does.
pub fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let woken = Arc::new(Woken(AtomicBool::new(true)));
    let (waker, mut future) = (Waker::from(woken.clone()), Box::pin(future));
    while woken.0.swap(false, Relaxed) {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return output;
        }
    }
    drop(future);
    resume_unwind(Box::new(Mishap))
}

/// Implements `Subject` for a dispatcher. `$finish` turns a call's return value into its result.
macro_rules! subject {
    (
        $machine:ident, $event:ident, $state:ident, $finish:ident, [$($mishaps:ident),*],
        [$($update:ident)?] [$($next_deadline:ident)?] [$($take_deferred:ident)?]
        [$($load:ident $reload:ident)?] [$($can:ident)?]
        [$($kind:literal => $variant:ident $(($unwrap:ident))?),*]
        [$($leaf:literal => $builder:ident),*]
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
            const MEETS: &[Mishaps] = &[$(Mishaps::$mishaps),*];

            fn begin(start: &Start, w: &mut World) -> Self {
                match start {
                    Start::New => Started::started($finish(Self::new(w))),
                    $(Start::Built($leaf) => Self::$builder(w).into(),)*
                    $(Start::Saved { text, .. } => $load(text),)?
                    _ => unreachable!(),
                }
            }
        }

        impl $machine {
            fn queries(&self, events: &[Event]) -> Queries {
                let accepts = events.iter().map(|&event| self.accepts(&event.into())).collect();
                Queries { accepts, is_finished: self.is_finished() }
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

            fn withdraw(&mut self) -> Vec<String> {
                let events = std::iter::empty::<$event>()$(.chain(self.$take_deferred()))?;
                events.map(|event| format!("{event:?}")).collect()
            }

            fn reload(self, _how: Reload) -> Self {
                Some(self)$(.map(|machine| $reload(machine, _how)))?.unwrap()
            }

            fn ask(&mut self, events: &[Event]) -> Queries {
                self.queries(events)
            }

            $(fn probe(&mut self, event: Event, w: &mut World) -> Answer {
                assert_eq!(self.accepted().any(|name| name == $event::from(event).name()), self.accepts(&event.into()));
                $finish(self.$can(event.into(), w)).into()
            })?

            fn view(&self) -> View {
                let active = $state::ALL.iter().filter(|&&state| self.is(state));
                View {
                    state: self.state().to_string(),
                    active: active.map(|state| state.to_string()).collect(),
                    next_deadline: None$(.or(self.$next_deadline()))?,
                }
            }
        }
    };
}
pub(crate) use subject;
