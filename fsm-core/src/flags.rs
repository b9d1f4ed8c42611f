//! One bit for each of some states, for the length of one call.

pub struct Flags<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Flags<WORDS> {
    #[inline]
    pub fn empty() -> Self {
        Self([0; WORDS])
    }

    #[inline]
    pub fn contains(&self, bit: usize) -> bool {
        self.0[bit / 32] & (1 << (bit % 32)) != 0
    }

    /// Sets the bit, and tells whether it was clear.
    #[inline]
    pub fn insert(&mut self, bit: usize) -> bool {
        let was_clear = !self.contains(bit);
        self.0[bit / 32] |= 1 << (bit % 32);
        was_clear
    }

    #[inline]
    pub fn remove(&mut self, bit: usize) {
        self.0[bit / 32] &= !(1 << (bit % 32));
    }
}
