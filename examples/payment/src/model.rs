//! Both machines and the wire between them, as a model for stateright.

use std::time::Duration;

use stateright::{Model, Property};

use crate::machines::{Bank, BankEvent, Message, PAYMENTS, Till, TillEvent};

pub const CHARGED_ONCE: &str = "no payment is charged twice";

/// A wire that is quick, but can lose any message.
pub struct LossyWire {
    pub bank_memory: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    pub till: Till,
    pub bank: Bank,
    pub wire: Vec<Message>,
    pub charges: [u8; PAYMENTS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Deliver(Message),
    Lose(Message),
    Wait(Duration),
}

impl Model for LossyWire {
    type State = World;
    type Action = Action;

    fn init_states(&self) -> Vec<World> {
        let (mut wire, mut charges) = (Vec::new(), [0; PAYMENTS]);
        let till = Till::new(&mut wire);
        let bank = Bank::new(&mut wire, &mut charges, self.bank_memory);
        vec![World { till, bank, wire, charges }]
    }

    fn actions(&self, world: &World, actions: &mut Vec<Action>) {
        for &message in &world.wire {
            actions.extend([Action::Deliver(message), Action::Lose(message)]);
        }
        // Nothing happens between two deadlines, so time goes straight to the next.
        if world.wire.is_empty() {
            let deadlines = [world.till.next_deadline(), world.bank.next_deadline()];
            actions.extend(deadlines.into_iter().flatten().min().map(Action::Wait));
        }
    }

    fn next_state(&self, world: &World, action: Action) -> Option<World> {
        let mut next = world.clone();
        let World { till, bank, wire, charges } = &mut next;
        if let Action::Deliver(message) | Action::Lose(message) = action {
            wire.remove(wire.iter().position(|&other| other == message)?);
        }
        match action {
            Action::Deliver(Message::Pay(id)) => {
                bank.handle(BankEvent::Pay(id), wire, charges, self.bank_memory).ok()?;
            }
            // The till refuses a receipt that it is not waiting for.
            Action::Deliver(Message::Receipt(id)) => _ = till.handle(TillEvent::Receipt(id), wire),
            Action::Lose(_) => {}
            Action::Wait(dt) => {
                till.update(dt, wire);
                bank.update(dt, wire, charges, self.bank_memory);
            }
        }
        Some(next)
    }

    // With a second property to look for, stateright would go on, and keep a longer path.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(CHARGED_ONCE, |_, world: &World| {
            world.charges.iter().all(|&count| count <= 1)
        })]
    }
}
