//! `#[fsm(drive)]`.

use fsm_core::{Drive, Failed, Machine, state_machine};
use futures_util::FutureExt;
use std::fmt::Write;
use std::time::Duration;

state_machine! {
    #[fsm(drive)]
    machine Latch {
        events { Set }
        state Low { on Set => High }
        final state High
    }

    #[fsm(drive)]
    machine Kettle<const LIMIT: u8>(out: &mut (impl Write + ?Sized), name: &str, heat: u8) {
        type Error = std::fmt::Error;
        events { Boil(note: &str), Note(text: &str) }

        state Cold { on Boil(note) if heat < LIMIT do { write!(out, "{note}")? } raise Note(name) => Hot }
        state Hot { on Note(text) do { write!(out, " {text}")? } after 2s => Ready }
        final state Ready
    }

    #[fsm(drive)]
    machine Clock(ticks: &mut u32) {
        events { Stop }
        state Running { every 1s do { *ticks += 1 } on Stop => Stopped }
        final state Stopped
    }

    #[fsm(drive)]
    async machine Idler {
        state Waiting { after 5s => Waiting }
    }
}

/// Gives the event to any machine, and lets its next timer fire.
fn step<M: Drive<E, C>, E, C>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Result<M::State, Failed<M::State, E, M::Error>> {
    machine.handle(event, context)?;
    let dt = machine.next_deadline().unwrap_or_default();
    machine.update(dt, context).map_err(|error| Failed::Error { state: machine.state(), error })?;
    Ok(machine.state())
}

#[test]
fn one_function_drives_machines_with_and_without_errors_timers_and_context() {
    let mut latch = Latch::new();
    assert_eq!(step(&mut latch, LatchEvent::Set, &mut ()).unwrap(), LatchState::High);
    assert!(matches!(step(&mut latch, LatchEvent::Set, &mut ()), Err(Failed::Refused(_))));
    assert!(Machine::is_finished(&latch) && Machine::is(&latch, LatchState::High));

    let mut out = String::new();
    let mut kettle = Kettle::<9>::new(&mut out, "", 0);
    let context = &mut (&mut out as &mut dyn Write, "tea", 3);
    assert_eq!(step(&mut kettle, KettleEvent::Boil("more"), context).unwrap(), KettleState::Ready);
    assert_eq!(out, "more tea");
}

#[test]
fn a_machine_can_be_a_trait_object() {
    type Driven<'a> =
        dyn Drive<ClockEvent, (&'a mut u32,), State = ClockState, Error = std::convert::Infallible>;
    let mut ticks = 0;
    let clock: &mut Driven = &mut Clock::new(&mut 0);
    let Ok(()) = clock.update(Duration::from_secs(3), &mut (&mut ticks,));
    assert_eq!(ticks, 3);
}

#[test]
fn an_async_machine_answers_the_queries() {
    let idler = Idler::new().now_or_never().unwrap();
    assert_eq!(Machine::next_deadline(&idler), Some(Duration::from_secs(5)));
}
