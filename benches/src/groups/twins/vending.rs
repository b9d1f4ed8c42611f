//! Guards, payloads and state data: a vending machine.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use VendingEvent::{Cancel, Choose, Coin, Service, Take};

const KEY: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Till {
    sales: u64,
    returned: u64,
    refusals: u64,
}

fsm_core::state_machine! {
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
}

pub fn row(effort: Effort) -> Row {
    let events = drawn(effort, |rng| match rng.u8(..8) {
        0..3 => Coin(rng.u32(..50)),
        3..5 => Choose(rng.u32(10..80)),
        5 => Take,
        6 => Cancel,
        _ => Service(rng.u32(..4)),
    });
    let mut till = Till::default();
    let ours = player(
        OURS,
        &events,
        (Vending::new(&mut till), till),
        |(machine, till), event| till.refusals += u64::from(machine.handle(event, till).is_err()),
        |(_, till)| *till,
    );
    let by_hand = player(
        BY_HAND,
        &events,
        (ByHand::Idle, till),
        |(machine, till), event| till.refusals += u64::from(machine.handle(event, till).is_err()),
        |(_, till)| *till,
    );
    let figures = race(effort.rounds(), events.len(), vec![ours, by_hand]);
    Row::new("Guards and payloads", "ns per event", figures, &[Target::WithinPercent(5.0)])
}
