//! How a machine reaches the types and the events of one that it uses.

use crate::queue::Raised;

/// The types of an exported machine's fields and payloads, which a host may have no name for.
pub trait Part<'event, const POSITION: usize> {
    type Type;
}

/// An exported machine. `Host` is a type of the crate that asks, since the compiler otherwise
/// allows for `Event` being the host's own event enum, and refuses the `From` between them.
pub trait Exported<'event, Host> {
    type Event;
}

#[diagnostic::on_unimplemented(
    message = "two events of one name have different payloads: `{Self}` and `{Used}`",
    label = "this machine's event has `{Used}`",
    note = "give them one payload, or rename one: `use Machine(..) {{ event Name = Other }}`"
)]
pub trait SamePayload<Used> {}

#[diagnostic::do_not_recommend]
impl<T> SamePayload<T> for T {}

pub const fn same_payload<Own: SamePayload<Used>, Used>() -> usize {
    0
}

/// Where shared code raises an event: its own machine's queue, or a host's.
pub trait Sink<Event> {
    fn push(&mut self, event: Event);
}

impl<Event, const N: usize> Sink<Event> for Raised<Event, N> {
    #[inline]
    fn push(&mut self, event: Event) {
        Self::push(self, event);
    }
}

/// A host's queue, and the function that makes a used machine's event into the host's.
pub struct Relay<'q, Queue: ?Sized, Convert>(pub &'q mut Queue, pub Convert);

impl<Used, Host, Queue: Sink<Host> + ?Sized, Convert: Fn(Used) -> Host> Sink<Used>
    for Relay<'_, Queue, Convert>
{
    #[inline]
    fn push(&mut self, event: Used) {
        self.0.push(self.1(event));
    }
}

/// Stands for a call in a declaration that has a compile error, without making code unreachable.
pub fn mistaken<T>() -> T {
    unreachable!()
}
