//! What lasts for one call of a machine.

/// How many transitions the choices of one settling can make.
const MOST_CHOICES: u16 = 1_000;

/// Each mark is a bit, and `WORDS` of 32 hold them all.
pub struct Call<const WORDS: usize, Queue = ()> {
    pub raised: Queue,
    /// The states that have made a transition in this settling, and the arms that have stayed.
    pub fired: Marks<WORDS>,
    /// The states whose `update` hook has run in this stay.
    pub updated: Marks<WORDS>,
    /// The timers that have fired at this moment of an update.
    pub rang: Marks<WORDS>,
    choices: u16,
}

#[expect(clippy::new_without_default, reason = "the caller may have no prelude")]
impl<const WORDS: usize, Queue: Default> Call<WORDS, Queue> {
    #[inline]
    pub fn new() -> Self {
        let (fired, updated, rang) = (Marks::NONE, Marks::NONE, Marks::NONE);
        Self { raised: Queue::default(), fired, updated, rang, choices: 0 }
    }

    /// The call, for a function that is seldom called.
    #[inline]
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self::new())
    }

    #[inline]
    pub fn may_choose(&self) -> bool {
        self.choices < MOST_CHOICES
    }

    #[inline]
    pub fn spend_choice(&mut self) {
        self.choices += 1;
    }

    #[inline]
    pub fn end_settling(&mut self) {
        self.fired = Marks::NONE;
        self.choices = 0;
    }
}

pub struct Marks<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Marks<WORDS> {
    pub(crate) const NONE: Self = Self([0; WORDS]);

    #[inline]
    pub fn has(&self, mark: usize) -> bool {
        self.0[mark / 32] & (1 << (mark % 32)) != 0
    }

    #[inline]
    pub fn set(&mut self, mark: usize) {
        self.0[mark / 32] |= 1 << (mark % 32);
    }

    /// Sets the mark, and tells whether it was clear.
    #[inline]
    pub fn insert(&mut self, mark: usize) -> bool {
        let was_clear = !self.has(mark);
        self.set(mark);
        was_clear
    }

    #[inline]
    pub fn clear(&mut self, mark: usize) {
        self.0[mark / 32] &= !(1 << (mark % 32));
    }
}

/// Tells the optimiser that this way is seldom taken. `core::hint` has it only from Rust 1.95.
#[cold]
#[inline]
pub fn cold_path() {}
