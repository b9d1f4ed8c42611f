//! One face for the machines of every library.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub state: usize,
    /// What actions and hooks have added since the start.
    pub sum: u64,
}

/// Implemented by generated code.
pub trait Subject: 'static {
    type Event;

    fn start() -> Self;
    fn event(index: usize) -> Self::Event;
    /// Ignores a refusal, since statig reports none.
    fn handle(&mut self, event: &Self::Event);
    fn outcome(&self) -> Outcome;
}

/// A started machine and a list of events in its library's own type.
pub trait Runner {
    /// All the events, in a loop.
    fn run(&mut self);
    /// One event. With this `handle` has two callers, as it has in most programs.
    fn step(&mut self, event: usize);
    fn outcome(&self) -> Outcome;
}

pub struct Entrant {
    pub library: &'static str,
    pub load: fn(&[usize]) -> Box<dyn Runner>,
}

impl Entrant {
    pub fn of<S: Subject>(library: &'static str) -> Self {
        let load = |events: &[usize]| -> Box<dyn Runner> {
            let subject = S::start();
            let events = events.iter().copied().map(S::event).collect();
            Box::new(Loaded { sum_at_start: subject.outcome().sum, subject, events })
        };
        Self { library, load }
    }
}

struct Loaded<S: Subject> {
    subject: S,
    events: Vec<S::Event>,
    /// The libraries differ on whether starting runs hooks.
    sum_at_start: u64,
}

impl<S: Subject> Runner for Loaded<S> {
    fn run(&mut self) {
        feed(&mut self.subject, &self.events);
    }

    fn step(&mut self, event: usize) {
        self.subject.handle(&self.events[event]);
    }

    fn outcome(&self) -> Outcome {
        let outcome = self.subject.outcome();
        Outcome { sum: outcome.sum - self.sum_at_start, ..outcome }
    }
}

#[inline(never)]
fn feed<S: Subject>(subject: &mut S, events: &[S::Event]) {
    for event in events {
        subject.handle(event);
    }
}
