//! Timers that come due together whatever their length: those on one field, and those of zero.

use super::config::{Cell, NOTHING};
use super::walker::Walker;
use crate::model::{Arm, ArmId, Time};

/// Notes that the timer fires, and whether one that would win the tie has yet to.
pub fn take_turn(walker: &mut Walker, timer: ArmId) {
    let subject = walker.premises.subject;
    let (machine, config) = (subject.machine, &mut walker.config);
    if walker.premises.is_anywhere || !tie(&machine[timer], &machine[timer]) {
        return;
    }
    let own_rank = subject.ranks.get(&timer);
    for other in config.timers(machine, &config.active(machine)) {
        let rank = subject.ranks.get(&other).filter(|_| tie(&machine[timer], &machine[other]));
        if rank > own_rank {
            config.set(machine[other].state, Cell::Preceded(timer), NOTHING);
        } else if rank.is_some() && rank < own_rank {
            walker.record.has_overtaken |= !config.has(machine[timer].state, Cell::Preceded(other));
        }
    }
}

fn tie(first: &Arm, second: &Arm) -> bool {
    match (first.time(), second.time()) {
        (Some(Time::Field(first, _)), Some(Time::Field(second, _))) => first == second,
        (Some(Time::Literal { nanos: 0, .. }), Some(Time::Literal { nanos: 0, .. })) => true,
        _ => false,
    }
}
