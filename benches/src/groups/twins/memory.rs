//! The three ways in which a machine remembers: history, a paused state and deferred events.

use super::player;
use crate::events::random_and_cycle;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};

const MOST_WAITING: usize = 8;

fsm_core::state_machine! {
    machine Washer(sum: &mut u64) {
        #[derive(Clone, Copy)]
        events { Next, Open, Close }

        state Running {
            on Open => Halted,
            state Wash { on Next do { *sum += 1 } => Rinse }
            state Rinse { on Next do { *sum += 2 } => Spin }
            state Spin { on Next do { *sum += 3 } => Wash }
        }
        state Halted { on Close => history Running }
    }

    machine Game(sum: &mut u64) {
        #[derive(Clone, Copy)]
        events { Turn, Pause, Resume }

        state Playing {
            on Pause => push Menu,
            state Round {
                turns: u32 = 0,
                on Turn do { *turns += 1; *sum += 1 } => match *turns { 3 => Score, _ => stay },
            }
            state Score { on Turn do { *sum += 2 } => Round }
        }
        state Menu { on Resume => pop }
    }

    machine Printer(sum: &mut u64) {
        #[derive(Clone, Copy)]
        events { Print(pages: u32), Finish }

        state Idle { on Print(pages) do { *sum += u64::from(pages) } => Busy }
        state Busy { defer Print, on Finish => Idle }
    }
}

#[derive(Default)]
struct WasherByHand {
    stage: u8,
    is_halted: bool,
}

impl WasherByHand {
    #[inline(always)]
    fn handle(&mut self, event: WasherEvent, sum: &mut u64) {
        match (self.is_halted, event) {
            (false, WasherEvent::Next) => {
                *sum += u64::from(self.stage) + 1;
                self.stage = if self.stage == 2 { 0 } else { self.stage + 1 };
            }
            (false, WasherEvent::Open) => self.is_halted = true,
            (true, WasherEvent::Close) => self.is_halted = false,
            _ => {}
        }
    }
}

#[derive(Default)]
struct GameByHand {
    /// The score is shown after three.
    turns: u32,
    is_paused: bool,
}

impl GameByHand {
    #[inline(always)]
    fn handle(&mut self, event: GameEvent, sum: &mut u64) {
        match (self.is_paused, event) {
            (false, GameEvent::Turn) if self.turns == 3 => (self.turns, *sum) = (0, *sum + 2),
            (false, GameEvent::Turn) => (self.turns, *sum) = (self.turns + 1, *sum + 1),
            (false, GameEvent::Pause) => self.is_paused = true,
            (true, GameEvent::Resume) => self.is_paused = false,
            _ => {}
        }
    }
}

#[derive(Default)]
struct PrinterByHand {
    ring: [u32; MOST_WAITING],
    printed: usize,
    queued: usize,
    is_busy: bool,
}

impl PrinterByHand {
    #[inline(always)]
    fn handle(&mut self, event: PrinterEvent, sum: &mut u64) {
        match (self.is_busy, event) {
            (false, PrinterEvent::Print(pages)) => {
                *sum += u64::from(pages);
                self.is_busy = true;
            }
            (true, PrinterEvent::Print(pages)) if self.queued - self.printed < MOST_WAITING => {
                self.ring[self.queued % MOST_WAITING] = pages;
                self.queued += 1;
            }
            (true, PrinterEvent::Finish) if self.printed < self.queued => {
                *sum += u64::from(self.ring[self.printed % MOST_WAITING]);
                self.printed += 1;
            }
            (true, PrinterEvent::Finish) => self.is_busy = false,
            _ => {}
        }
    }
}

/// Races a machine and its twin on the cycle, and on its events at random.
macro_rules! rows {
    ($effort:expr, $work:literal, $machine:ident, $twin:ident, $cycle:expr) => {
        random_and_cycle($effort, &$cycle).map(|(input, events)| {
            let ours = player(
                OURS,
                &events,
                ($machine::new(&mut 0), 0),
                #[inline(always)]
                |(machine, sum), event| _ = machine.handle(event, sum),
                |(_, sum)| *sum,
            );
            let by_hand = player(
                BY_HAND,
                &events,
                ($twin::default(), 0),
                #[inline(always)]
                |(machine, sum), event| machine.handle(event, sum),
                |(_, sum)| *sum,
            );
            let figures = race($effort.rounds(), events.len(), vec![ours, by_hand]);
            Row::new($work, "ns per event", figures, &[Target::WithinPercent(5.0)]).on(input)
        })
    };
}

pub fn rows(effort: Effort) -> impl Iterator<Item = Row> {
    use GameEvent::{Pause, Resume, Turn};
    use PrinterEvent::{Finish, Print};
    use WasherEvent::{Close, Next, Open};
    let printing = [Print(1), Print(2), Finish, Finish, Print(3), Finish, Finish];
    let rows = [
        rows!(effort, "History", Washer, WasherByHand, [Next, Next, Open, Next, Close]),
        rows!(effort, "`push` and `pop`", Game, GameByHand, [Turn, Turn, Pause, Turn, Resume]),
        rows!(effort, "Deferred events", Printer, PrinterByHand, printing),
    ];
    rows.into_iter().flatten()
}
