//! Machines with data, time or statechart features, each beside a twin written by hand.

mod carried;
mod enemy;
mod enemy_by_hand;
mod raised;
mod regions;
mod traced;
mod typestate;
mod used;
mod vending;

use crate::race::{Contender, Effort};
use crate::row::Row;
use anyhow::Result;

pub fn data(effort: Effort) -> Result<Vec<Row>> {
    let mut rows = vec![vending::row(effort), typestate::row(effort), carried::row(effort)];
    rows.extend(enemy::rows(effort));
    rows.extend(traced::rows(effort));
    Ok(rows)
}

pub fn statecharts(effort: Effort) -> Result<Vec<Row>> {
    Ok(regions::rows(effort)
        .into_iter()
        .chain(raised::rows(effort))
        .chain(used::rows(effort))
        .collect())
}

/// A contender that gives each of the events to `handle` in every round.
fn player<'a, Event: Copy, State: 'a, Outcome>(
    name: &'static str,
    events: &'a [Event],
    state: State,
    handle: impl Fn(&mut State, Event) + 'a,
    outcome: impl Fn(&State) -> Outcome + 'a,
) -> Contender<'a, Outcome> {
    let work = move |state: &mut State| feed(state, events, &handle);
    Contender::new(name, state, work, outcome)
}

#[inline(never)]
fn feed<State, Event: Copy>(
    state: &mut State,
    events: &[Event],
    handle: impl Fn(&mut State, Event),
) {
    events.iter().for_each(|&event| handle(state, event));
}
