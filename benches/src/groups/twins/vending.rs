//! Guards, payloads and state data: a vending machine.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use VendingEvent::{Cancel, Choose, Coin, Service, Take};
use fsm_core::Drive;

const KEY: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Till {
    sales: u64,
    returned: u64,
    counted: u64,
}

fsm_core::state_machine! {
    #[fsm(can, drive)]
    machine Vending(till: &mut Till) {
        #[derive(Clone, Copy)]
        events { Coin(value: u32), Choose(price: u32), Take, Cancel, Service(key: u32) }

        state Idle {
            on Coin(value) if value >= 5 => Paying { credit: value },
            on Service(key) if key == KEY => Open,
        }
        state Paying {
            credit: u32,
            on Coin(value) if value >= 5 do { *credit += value }
            on Choose(price) if price <= *credit do { till.sales += u64::from(price) }
                => Serving { change: *credit - price },
            on Cancel do { till.returned += u64::from(*credit) } => Idle,
        }
        state Serving { change: u32, on Take do { till.returned += u64::from(*change) } => Idle }
        state Open { on Service(key) if key == KEY => Idle, on Cancel => Idle }
    }
}

enum ByHand {
    Idle,
    Paying { credit: u32 },
    Serving { change: u32 },
    Open,
}

impl ByHand {
    #[inline(always)]
    fn handle(&mut self, event: VendingEvent, till: &mut Till) -> Result<(), VendingEvent> {
        match (&mut *self, event) {
            (Self::Idle, Coin(value)) if value >= 5 => *self = Self::Paying { credit: value },
            (Self::Idle, Service(KEY)) => *self = Self::Open,
            (Self::Paying { credit }, Coin(value)) if value >= 5 => *credit += value,
            (Self::Paying { credit }, Choose(price)) if price <= *credit => {
                till.sales += u64::from(price);
                *self = Self::Serving { change: *credit - price };
            }
            (Self::Paying { credit: amount }, Cancel)
            | (Self::Serving { change: amount }, Take) => {
                till.returned += u64::from(*amount);
                *self = Self::Idle;
            }
            (Self::Open, Service(KEY) | Cancel) => *self = Self::Idle,
            _ => return Err(event),
        }
        Ok(())
    }

    #[inline(always)]
    fn can(&self, event: VendingEvent) -> bool {
        match (self, event) {
            (Self::Idle | Self::Paying { .. }, Coin(value)) => value >= 5,
            (Self::Paying { credit }, Choose(price)) => price <= *credit,
            (Self::Idle | Self::Open, Service(key)) => key == KEY,
            (Self::Paying { .. } | Self::Open, Cancel) | (Self::Serving { .. }, Take) => true,
            _ => false,
        }
    }
}

pub fn rows(effort: Effort) -> [Row; 3] {
    let events = drawn(effort, |rng| match rng.u8(..8) {
        0..3 => Coin(rng.u32(..50)),
        3..5 => Choose(rng.u32(10..80)),
        5 => Take,
        6 => Cancel,
        _ => Service(rng.u32(..4)),
    });
    let row = |work, ours, by_hand| {
        let figures = race(effort.rounds(), events.len(), vec![ours, by_hand]);
        Row::new(work, "ns per event", figures, &[Target::WithinPercent(5.0)])
    };
    // Counts the events for which the test holds.
    macro_rules! counting {
        ($name:expr, $start:expr, |$machine:ident, $event:ident, $till:ident| $test:expr) => {
            player(
                $name,
                &events,
                ($start, Till::default()),
                #[inline(always)]
                |($machine, $till), $event| $till.counted += u64::from($test),
                |(_, till)| *till,
            )
        };
    }
    let start = || Vending::new(&mut Till::default());
    let by_hand =
        || counting!(BY_HAND, ByHand::Idle, |it, event, till| it.handle(event, till).is_err());
    let plain = counting!(OURS, start(), |it, event, till| it.handle(event, till).is_err());
    let driven = counting!(OURS, start(), |it, event, till| {
        Drive::handle(it, event, &mut (&mut *till,)).is_err()
    });
    let asking = counting!(OURS, start(), |it, event, till| {
        it.can(event, till) && it.handle(event, till).is_ok()
    });
    let asking_by_hand = counting!(BY_HAND, ByHand::Idle, |it, event, till| {
        it.can(event) && it.handle(event, till).is_ok()
    });
    [
        row("Guards and payloads", plain, by_hand()),
        row("The same, through `Drive`", driven, by_hand()),
        row("The same, asking `can` first", asking, asking_by_hand),
    ]
}
