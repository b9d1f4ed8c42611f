//! The inline queues of raised and of deferred events.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

/// The events raised during one call, oldest first. The macro proves that `N` is enough.
pub struct Raised<T, const N: usize> {
    ring: [Option<T>; N],
    oldest: usize,
    len: usize,
}

impl<T, const N: usize> Raised<T, N> {
    #[inline]
    pub fn empty() -> Self {
        Self { ring: [const { None }; N], oldest: 0, len: 0 }
    }

    #[inline]
    pub fn push(&mut self, event: T) {
        assert!(self.len < N, "fsm-core miscounted the raised events: please report this");
        self.ring[(self.oldest + self.len) % N] = Some(event);
        self.len += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let event = self.ring[self.oldest % N].take();
        self.oldest = (self.oldest + 1) % N;
        event
    }
}

/// The deferred events of a machine, oldest first.
///
/// An event is lifted out while it is offered again, so a gap stays if it is taken, or if user code
/// fails meanwhile.
#[derive(Clone, Copy)]
pub struct Deferred<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> Deferred<T, N> {
    pub fn empty() -> Self {
        Self([const { None }; N])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn has_room(&self) -> bool {
        self.0.iter().any(Option::is_none)
    }

    /// Adds the newest event. The caller has checked [`Self::has_room`].
    pub fn push(&mut self, event: T) {
        let len = self.close_gaps();
        self.0[len] = Some(event);
    }

    /// Returns how many events there are.
    pub fn close_gaps(&mut self) -> usize {
        let mut len = 0;
        for position in 0..N {
            if self.0[position].is_some() {
                self.0.swap(len, position);
                len += 1;
            }
        }
        len
    }

    pub fn lift(&mut self, position: usize) -> Option<T> {
        self.0.get_mut(position)?.take()
    }

    pub fn put_back(&mut self, position: usize, event: T) {
        self.0[position] = Some(event);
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
        self.iter().count().hash(state);
        self.iter().for_each(|event| event.hash(state));
    }
}
