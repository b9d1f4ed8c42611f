//! What an empty `trace` hook costs, in a machine with guards and in one that is a table.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{OURS, Row, Target};

const UNTRACED: &str = "with no hook";

/// Races the declaration with and without the hook, on random events.
macro_rules! row {
    ($work:literal, $effort:ident, $sum:ident, { $($body:tt)* }) => {{
        fsm_core::state_machine! {
            machine Traced($sum: &mut u64) {
                #[derive(Clone, Copy)]
                events { A, B, C(n: u8) }
                trace(_) {}
                $($body)*
            }
            machine Plain($sum: &mut u64) {
                #[derive(Clone, Copy)]
                events { A, B, C(n: u8) }
                $($body)*
            }
        }
        let traced = drawn($effort, |rng| {
            [TracedEvent::A, TracedEvent::B, TracedEvent::C(rng.u8(..))][rng.usize(..3)]
        });
        let plain = drawn($effort, |rng| {
            [PlainEvent::A, PlainEvent::B, PlainEvent::C(rng.u8(..))][rng.usize(..3)]
        });
        let contenders = vec![
            player(
                OURS,
                &traced,
                (Traced::new(&mut 0), 0),
                #[inline(always)]
                |(machine, sum), event| *sum += u64::from(machine.handle(event, sum).is_err()),
                |(machine, sum)| (machine.state().name(), *sum),
            ),
            player(
                UNTRACED,
                &plain,
                (Plain::new(&mut 0), 0),
                #[inline(always)]
                |(machine, sum), event| *sum += u64::from(machine.handle(event, sum).is_err()),
                |(machine, sum)| (machine.state().name(), *sum),
            ),
        ];
        let figures = race($effort.rounds(), plain.len(), contenders);
        Row::new($work, "ns per event", figures, &[Target::Times(0.95, UNTRACED)])
    }};
}

pub fn rows(effort: Effort) -> [Row; 2] {
    [
        row!("An empty `trace` hook, with guards", effort, sum, {
            state Idle { on C(n) if n > 50 => Busy { credit: n }, on A => Off }
            state Busy {
                credit: u8,
                on A => push Held,
                on C(n) if n < *credit do { *sum += u64::from(n) } => Idle,
            }
            state Held { on B => pop, on C(0..20) => Off }
            state Off { on B => Idle }
        }),
        row!("An empty `trace` hook, in a table", effort, sum, {
            state Low {
                on C => Three,
                state One { on A => Two }
                state Two { on A => One, on B => Four }
            }
            state Three { on A => Four, on B => Low }
            state Four { on B => Three, on C => Two }
        }),
    ]
}
