//! The inline queues of raised and of deferred events.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::mem::{Discriminant, discriminant};

/// The events raised during one call, oldest first. The macro proves that `N` is enough.
pub struct Raised<T, const N: usize> {
    ring: [Option<T>; N],
    oldest: usize,
    next: usize,
}

impl<T, const N: usize> Default for Raised<T, N> {
    #[inline]
    fn default() -> Self {
        Self { ring: [const { None }; N], oldest: 0, next: 0 }
    }
}

impl<T, const N: usize> Raised<T, N> {
    #[inline]
    pub fn push(&mut self, event: T) {
        let place = &mut self.ring[self.next % N];
        assert!(place.is_none(), "fsm-core miscounted the raised events: please report this");
        *place = Some(event);
        self.next = (self.next + 1) % N;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let event = self.ring[self.oldest % N].take()?;
        self.oldest = (self.oldest + 1) % N;
        Some(event)
    }
}

/// Who offers an event.
#[derive(Clone, Copy)]
pub enum Sender {
    Caller,
    Raised,
    Deferred,
}

/// The deferred events of a machine, oldest first.
///
/// An event is lifted out while it is offered again, so a gap stays if it is taken, or if user code
/// fails meanwhile.
#[derive(Clone, Copy)]
pub struct Deferred<T, const N: usize> {
    places: [Option<T>; N],
    /// The places from here on are free, so no call need look at them.
    end: u32,
    len: u32,
}

impl<T, const N: usize> Deferred<T, N> {
    pub const fn empty() -> Self {
        Self { places: [const { None }; N], end: 0, len: 0 }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.places.iter().take(self.end as usize).flatten()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.len() < N
    }

    /// Whether an event can join. The room beyond `limit` is for raised ones.
    #[inline]
    pub fn admits(&self, sender: Sender, limit: usize) -> bool {
        match sender {
            Sender::Caller => self.len() < limit,
            Sender::Raised => self.has_room(),
            Sender::Deferred => false,
        }
    }

    #[inline]
    pub fn has_alike(&self, event: &T) -> bool {
        !self.is_empty() && self.iter().any(|other| discriminant(other) == discriminant(event))
    }

    pub fn take_all(&mut self) -> impl Iterator<Item = T> + use<T, N> {
        core::mem::replace(self, Self::empty()).places.into_iter().flatten()
    }

    /// Adds the newest event. The caller has checked that there is room.
    #[inline]
    pub fn push(&mut self, event: T) {
        let end = self.close_gaps();
        self.put_back(end, event);
        self.end += 1;
    }

    /// Keeps a new event that cannot be handed back, in the place that one of its kind has left.
    pub fn keep(&mut self, event: T) {
        if self.has_room() {
            self.push(event);
        }
    }

    /// The oldest event of the new one's kind. If that is not the new one, the new one waits.
    #[inline]
    pub fn oldest_alike(&mut self, event: T) -> T {
        let kind = Some(discriminant(&event));
        let Some(oldest) = (0..self.end as usize).find_map(|position| self.lift(position, kind))
        else {
            return event;
        };
        self.push(event);
        oldest
    }

    /// Returns how many events there are.
    #[inline]
    pub fn close_gaps(&mut self) -> usize {
        if self.len < self.end {
            let mut free = 0;
            for position in 0..self.end as usize {
                if self.places[position].is_some() {
                    self.places.swap(free, position);
                    free += 1;
                }
            }
            self.end = self.len;
        }
        self.len()
    }

    /// Takes an event out, unless it is of another kind than the one given.
    #[inline]
    pub fn lift(&mut self, position: usize, kind: Option<Discriminant<T>>) -> Option<T> {
        let is_alike = |event: &mut T| kind.is_none_or(|kind| kind == discriminant(event));
        let event = self.places.get_mut(position)?.take_if(is_alike)?;
        self.len -= 1;
        Some(event)
    }

    /// Fills the gap that [`Self::lift`] left.
    #[inline]
    pub fn put_back(&mut self, position: usize, event: T) {
        self.places[position] = Some(event);
        self.len += 1;
    }
}

/// A new event, while the waiting ones of its kind are offered. If that fails, or is dropped, this
/// joins the queue, where one of those has left room.
pub struct Held<'m, Machine, T, const N: usize> {
    pub machine: &'m mut Machine,
    event: Option<T>,
    queue: fn(&mut Machine) -> &mut Deferred<T, N>,
}

impl<'m, Machine, T, const N: usize> Held<'m, Machine, T, N> {
    pub fn new(
        machine: &'m mut Machine,
        event: T,
        queue: fn(&mut Machine) -> &mut Deferred<T, N>,
    ) -> Self {
        Self { machine, event: Some(event), queue }
    }

    pub fn release(mut self) -> T {
        self.event.take().expect("the event is held until now")
    }
}

impl<Machine, T, const N: usize> Drop for Held<'_, Machine, T, N> {
    fn drop(&mut self) {
        if let Some(event) = self.event.take() {
            (self.queue)(self.machine).keep(event);
        }
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Deferred<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

// Where the gaps are makes no difference to a machine, so it makes none to these.
impl<T: PartialEq, const N: usize> PartialEq for Deferred<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Eq, const N: usize> Eq for Deferred<T, N> {}

impl<T: PartialOrd, const N: usize> PartialOrd for Deferred<T, N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.iter().partial_cmp(other.iter())
    }
}

impl<T: Ord, const N: usize> Ord for Deferred<T, N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other.iter())
    }
}

impl<T: Hash, const N: usize> Hash for Deferred<T, N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|event| event.hash(state));
    }
}
