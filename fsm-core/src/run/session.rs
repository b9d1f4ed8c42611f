//! The machine while `run` has it. However that ends, no time and no event is lost.

use super::{Cancel, Clock, Mailbox};
use crate::time::{Lapse, Wait};
use core::time::Duration;

/// The next step of `run`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wake {
    /// If it is held, a timer is due but it is not its turn.
    Time {
        dt: Duration,
        is_held: bool,
    },
    Event,
    /// Some task has its output.
    Task,
}

/// How a step reaches `run`. For any other caller it is `()`.
pub trait Link {
    /// The time since the last lap.
    fn lap(&mut self) -> Option<Lapse>;

    /// Has the task of a state dropped.
    fn cancel(&self, state: usize) -> Cancel<'_>;
}

impl Link for () {
    #[inline]
    fn lap(&mut self) -> Option<Lapse> {
        None
    }

    #[inline]
    fn cancel(&self, _: usize) -> Cancel<'_> {
        Cancel::NEEDLESS
    }
}

pub struct RunLink<'run, C> {
    pub(super) clock: &'run C,
    mailbox: &'run Mailbox,
    /// The clock's reading up to which the machine has been given time, or is owed it.
    pub(super) machine_time: Duration,
    /// `None` between steps.
    awaited: Option<Wait>,
}

impl<C: Clock> RunLink<'_, C> {
    pub(super) fn take_elapsed(&mut self) -> Duration {
        let elapsed = self.clock.now().saturating_sub(self.machine_time);
        self.machine_time += elapsed;
        elapsed
    }
}

impl<C: Clock> Link for RunLink<'_, C> {
    fn lap(&mut self) -> Option<Lapse> {
        let time = Wait::new(self.take_elapsed());
        self.awaited = self.awaited.map(|awaited| awaited.plus(time));
        Some(Lapse { time, ..Lapse::NONE })
    }

    fn cancel(&self, state: usize) -> Cancel<'_> {
        self.mailbox.post(state)
    }
}

pub struct Session<'run, Machine, Event, Refusal, C: Clock, OnRefused: FnMut(Refusal)> {
    pub machine: &'run mut Machine,
    pub link: RunLink<'run, C>,
    /// An event that was read, and has not reached an arm or the deferred queue.
    pub event: Option<Event>,
    owe: Option<fn(&mut Machine, Lapse)>,
    refusal: fn(&Machine, Event) -> Refusal,
    on_refused: OnRefused,
}

impl<'run, Machine, Event, Refusal, C: Clock, OnRefused: FnMut(Refusal)>
    Session<'run, Machine, Event, Refusal, C, OnRefused>
{
    pub fn new(
        machine: &'run mut Machine,
        (clock, mailbox): (&'run C, &'run Mailbox),
        owe: Option<fn(&mut Machine, Lapse)>,
        refusal: fn(&Machine, Event) -> Refusal,
        on_refused: OnRefused,
    ) -> Self {
        if let Some(owe) = owe {
            owe(machine, Lapse::NONE);
        }
        let link = RunLink { clock, mailbox, machine_time: clock.now(), awaited: None };
        Self { machine, link, event: None, owe, refusal, on_refused }
    }

    pub fn begin_step(&mut self) -> (&mut Machine, &mut RunLink<'run, C>, &mut Option<Event>) {
        self.link.awaited = Some(Wait::ZERO);
        (self.machine, &mut self.link, &mut self.event)
    }

    pub fn end_step(&mut self, step: Wake) {
        self.owe_the_rest();
        if step == Wake::Event {
            self.hand_back();
        }
    }

    fn owe_the_rest(&mut self) {
        if let Some(owe) = self.owe
            && let Some(lapse) = self.link.lap()
        {
            let awaited = self.link.awaited.take().unwrap_or(Wait::ZERO);
            owe(self.machine, Lapse { awaited, ..lapse });
        }
    }

    pub fn refuse(&mut self, event: Event) {
        (self.on_refused)((self.refusal)(self.machine, event));
    }

    /// Refuses [`Self::event`], if it is still there.
    fn hand_back(&mut self) {
        if let Some(event) = self.event.take() {
            self.refuse(event);
        }
    }
}

impl<Machine, Event, Refusal, C: Clock, OnRefused: FnMut(Refusal)> Drop
    for Session<'_, Machine, Event, Refusal, C, OnRefused>
{
    fn drop(&mut self) {
        self.owe_the_rest();
        self.hand_back();
    }
}
