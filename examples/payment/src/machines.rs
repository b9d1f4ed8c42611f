//! A till that sends payments, and a bank that must charge each of them once.

use std::time::Duration;

use fsm_core::state_machine;

pub const PAYMENTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Pay(usize),
    Receipt(usize),
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub machine Till(wire: &mut Vec<Message>) {
        events { Receipt(paid: usize) }

        state Paying {
            id: usize = 0,
            enter { wire.push(Message::Pay(*id)) }
            after 500ms => GaveUp,
            every 200ms do { wire.push(Message::Pay(*id)) }
            on Receipt(paid) if paid == *id => match paid + 1 {
                PAYMENTS => Paid,
                next => Paying { id: next },
            }
        }
        final state Paid,
        final state GaveUp
    }

    /// It knows a repeated payment for as long as `memory`.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub machine Bank(wire: &mut Vec<Message>, charges: &mut [u8; PAYMENTS], memory: Duration) {
        events { Pay(id: usize) }

        on Pay(id) do {
            charges[id] += 1;
            wire.push(Message::Receipt(id));
        } => Remembering { last: id },

        state Idle,
        state Remembering {
            last: usize,
            on Pay(id) if id <= *last do { wire.push(Message::Receipt(id)) }
            after memory => Idle,
        }
    }
}
