//! Raised events: an order that reserves and then ships by itself. By hand it is a loop.

use super::player;
use crate::events::random_and_cycle;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use OrderEvent::{Cancel, Deliver, Pay, Place, Refund, Reserve, Ship};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Books {
    paid: u64,
    shipped: u64,
    refunded: u64,
}

fsm_core::state_machine! {
    machine Order(books: &mut Books) {
        #[derive(Clone, Copy)]
        events { Place, Reserve, Pay, Ship, Deliver, Cancel, Refund }

        state Browsing { on Place raise Reserve => Placed }
        state Placed { on Reserve => Reserved }
        state Reserved { on Pay do { books.paid += 1 } => Paid, on Cancel => Browsing }
        state Paid { enter raise Ship, on Ship do { books.shipped += 1 } => Shipped }
        state Shipped { on Deliver => Browsing, on Cancel raise Refund => Returned }
        state Returned { on Refund do { books.refunded += 1 } => Browsing }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ByHand {
    Browsing,
    Placed,
    Reserved,
    Paid,
    Shipped,
    Returned,
}

impl ByHand {
    #[inline(always)]
    fn handle(&mut self, event: OrderEvent, books: &mut Books) -> Result<(), OrderEvent> {
        let mut raised = self.step(event, books)?;
        while let Some(event) = raised {
            raised = self.step(event, books).unwrap_or(None);
        }
        Ok(())
    }

    /// Takes one event, and answers the event that this raises.
    #[inline(always)]
    fn step(
        &mut self,
        event: OrderEvent,
        books: &mut Books,
    ) -> Result<Option<OrderEvent>, OrderEvent> {
        let raised;
        (*self, raised) = match (*self, event) {
            (Self::Browsing, Place) => (Self::Placed, Some(Reserve)),
            (Self::Placed, Reserve) => (Self::Reserved, None),
            (Self::Reserved, Pay) => {
                books.paid += 1;
                (Self::Paid, Some(Ship))
            }
            (Self::Paid, Ship) => {
                books.shipped += 1;
                (Self::Shipped, None)
            }
            (Self::Reserved, Cancel) | (Self::Shipped, Deliver) => (Self::Browsing, None),
            (Self::Shipped, Cancel) => (Self::Returned, Some(Refund)),
            (Self::Returned, Refund) => {
                books.refunded += 1;
                (Self::Browsing, None)
            }
            _ => return Err(event),
        };
        Ok(raised)
    }
}

pub fn rows(effort: Effort) -> [Row; 2] {
    let cycle = [Place, Pay, Deliver, Place, Cancel, Place, Pay, Cancel];
    random_and_cycle(effort, &cycle).map(|(input, events)| {
        let mut books = Books::default();
        let ours = player(
            OURS,
            &events,
            (Order::new(&mut books), books),
            #[inline(always)]
            |(order, books), event| _ = order.handle(event, books),
            |(order, books)| (order.is(OrderState::Browsing), *books),
        );
        let by_hand = player(
            BY_HAND,
            &events,
            (ByHand::Browsing, books),
            #[inline(always)]
            |(order, books), event| _ = order.handle(event, books),
            |(order, books)| (*order == ByHand::Browsing, *books),
        );
        let figures = race(effort.rounds(), events.len(), vec![ours, by_hand]);
        let targets = [Target::WithinPercent(5.0)];
        Row::new("Raised events", "ns per event", figures, &targets).on(input)
    })
}
