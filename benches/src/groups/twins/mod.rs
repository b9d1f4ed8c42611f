//! Machines with data, time or statechart features, each beside a twin written by hand.

mod carried;
mod enemy;
mod enemy_by_hand;
mod memory;
mod raised;
mod regions;
mod timers;
mod traced;
mod typestate;
mod used;
mod vending;

use crate::race::{Contender, Effort};
use crate::row::Row;
use anyhow::Result;

pub fn data(effort: Effort) -> Result<Vec<Row>> {
    let mut rows = Vec::from(vending::rows(effort));
    rows.extend([typestate::row(effort), carried::row(effort)]);
    rows.extend(timers::rows(effort));
    rows.extend(enemy::rows(effort));
    rows.extend(traced::rows(effort));
    Ok(rows)
}

pub fn statecharts(effort: Effort) -> Result<Vec<Row>> {
    let rows = [regions::rows, raised::rows, used::rows].into_iter().flat_map(|rows| rows(effort));
    Ok(rows.chain(memory::rows(effort)).collect())
}

/// A contender that gives each of the events to `handle` in every round. That is called from two
/// places, and should be inlined, so that the machine's own method has two callers.
fn player<'a, Event: Copy, State: 'a, Outcome>(
    name: &'static str,
    events: &'a [Event],
    state: State,
    handle: impl Fn(&mut State, Event) + Copy + 'a,
    outcome: impl Fn(&State) -> Outcome + 'a,
) -> Contender<'a, Outcome> {
    let work = move |state: &mut State| {
        handle(state, events[0]);
        feed(state, &events[1..], handle);
    };
    Contender::new(name, state, work, outcome)
}

#[inline(never)]
fn feed<State, Event: Copy>(
    state: &mut State,
    events: &[Event],
    handle: impl Fn(&mut State, Event),
) {
    for &event in events {
        handle(state, event);
    }
}
