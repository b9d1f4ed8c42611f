//! Transitions that are looked up, since a `match` on unforeseeable events costs a mispredicted
//! branch each time. Tables are built at compile time, from leaves and events by number.
//!
//! A step is inlined even without optimisation, where its calls would cost more than a `match`.

const HAS_ARM: u8 = 1;
const RUNS_CODE: u8 = 2;
const FLAG_BITS: u32 = 2;

/// An event that a leaf has an arm for.
pub struct Cell {
    leaf: usize,
    event: usize,
    /// The last row that it fills, from that of `event`.
    last: usize,
    step: Hop,
}

impl Cell {
    /// The arm leads to `next` and does nothing else.
    pub const fn go(leaf: usize, event: usize, next: usize) -> Self {
        Self { leaf, event, last: event, step: Hop { next, flags: HAS_ARM } }
    }

    /// The arm runs code.
    pub const fn run(leaf: usize, event: usize) -> Self {
        Self { leaf, event, last: event, step: Hop { next: leaf, flags: HAS_ARM | RUNS_CODE } }
    }

    /// The event has a row for each value of its byte, and this holds for some of them.
    pub const fn for_bytes(self, first: u8, last: u8) -> Self {
        Self { event: byte_row(self.event, first), last: byte_row(self.event, last), ..self }
    }
}

#[inline(always)]
pub const fn byte_row(event: usize, byte: u8) -> usize {
    event + byte as usize
}

/// What an event does at a leaf.
pub struct Hop {
    /// The leaf afterwards, which is the same one if the event is refused.
    pub next: usize,
    flags: u8,
}

impl Hop {
    #[inline(always)]
    pub fn has_arm(&self) -> bool {
        self.flags & HAS_ARM != 0
    }

    /// Whether there is more to it than going to [`Self::next`].
    #[inline(always)]
    pub fn runs_code(&self) -> bool {
        self.flags & RUNS_CODE != 0
    }
}

/// Rows are by event, so that finding the row need not wait for the step before.
pub struct Table<const LEAVES: usize, const EVENTS: usize> {
    /// The low byte of the next leaf's number, which for most machines is all of it.
    low: [[u8; LEAVES]; EVENTS],
    /// The rest of that number, above the flags.
    high: [[u8; LEAVES]; EVENTS],
}

impl<const LEAVES: usize, const EVENTS: usize> Table<LEAVES, EVENTS> {
    /// An event with no cell is refused.
    pub const fn new(mut cells: &[Cell]) -> Self {
        let mut refusals = Table::<LEAVES, 1> { low: [[0; LEAVES]], high: [[0; LEAVES]] };
        let mut leaf = 0;
        while leaf < LEAVES {
            refusals.set(leaf, 0, leaf, 0);
            leaf += 1;
        }
        let mut table = Self { low: [refusals.low[0]; EVENTS], high: [refusals.high[0]; EVENTS] };
        while let [Cell { leaf, event, last, step }, rest @ ..] = cells {
            let mut row = *event;
            while row <= *last {
                table.set(*leaf, row, step.next, step.flags);
                row += 1;
            }
            cells = rest;
        }
        table
    }

    const fn set(&mut self, leaf: usize, event: usize, next: usize, flags: u8) {
        self.low[event][leaf] = next as u8;
        self.high[event][leaf] = ((next >> u8::BITS) as u8) << FLAG_BITS | flags;
    }

    #[inline(always)]
    pub const fn step(&self, leaf: usize, event: usize) -> Hop {
        let (low, flags) = (self.low[event][leaf] as usize, self.high[event][leaf]);
        let high = if LEAVES > 256 { (flags >> FLAG_BITS) as usize } else { 0 };
        Hop { next: high << u8::BITS | low, flags }
    }
}

const NIBBLE: usize = 4;
/// The bits of a rotated row that hold a leaf's number.
const NEXT: usize = 0b1111 * NIBBLE;
/// The two numbers that a [`ByteTable`] has to spare.
const REFUSAL: usize = 14 * NIBBLE;
const CODE: usize = 15 * NIBBLE;

/// What a packed row says for each leaf.
#[derive(Clone, Copy)]
enum Packing {
    Next,
    Flags,
    NextIfPlain,
}

impl<const LEAVES: usize, const ROWS: usize> Table<LEAVES, ROWS> {
    /// Each row as one word. Rotating it right by a leaf's number brings that leaf's value down.
    const fn pack(&self, packing: Packing) -> [u64; ROWS] {
        let (mut rows, mut cell) = ([0; ROWS], 0);
        while cell < LEAVES * ROWS {
            let (leaf, row) = (cell % LEAVES, cell / LEAVES);
            let Hop { next, flags } = self.step(leaf, row);
            let value = match (packing, flags) {
                (Packing::Flags, _) => flags as usize,
                (Packing::Next, _) | (_, HAS_ARM) => next * NIBBLE,
                (_, 0) => REFUSAL,
                _ => CODE,
            };
            rows[row] |= (value as u64).rotate_left((leaf * NIBBLE) as u32);
            cell += 1;
        }
        rows
    }
}

/// A table of up to 16 leaves, each with four bits of its event's row.
///
/// Leaves are numbered 0, 4, 8 and so on, by where their bits are. One step then waits for the last
/// only as long as a rotation and a mask take, which is less than half of a load.
pub struct PackedTable<const LEAVES: usize, const EVENTS: usize> {
    next: [u64; EVENTS],
    flags: [u64; EVENTS],
}

impl<const LEAVES: usize, const EVENTS: usize> PackedTable<LEAVES, EVENTS> {
    /// The cells number their leaves 0, 1, 2, as for a [`Table`].
    pub const fn new(cells: &[Cell]) -> Self {
        assert!(LEAVES * NIBBLE <= u64::BITS as usize);
        let table = Table::<LEAVES, EVENTS>::new(cells);
        Self { next: table.pack(Packing::Next), flags: table.pack(Packing::Flags) }
    }

    #[inline(always)]
    pub fn step(&self, leaf: usize, event: usize) -> Hop {
        let next = self.next[event].rotate_right(leaf as u32) as usize & NEXT;
        Hop { next, flags: self.flags[event].rotate_right(leaf as u32) as u8 }
    }
}

/// A [`PackedTable`] of up to 14 leaves, where refusals and code are rare. The two spare numbers
/// stand for those, so the usual step takes one load and one test.
pub struct ByteTable<const LEAVES: usize, const ROWS: usize>([u64; ROWS]);

impl<const LEAVES: usize, const ROWS: usize> ByteTable<LEAVES, ROWS> {
    pub const fn new(cells: &[Cell]) -> Self {
        assert!(LEAVES * NIBBLE <= REFUSAL);
        Self(Table::<LEAVES, ROWS>::new(cells).pack(Packing::NextIfPlain))
    }

    #[inline(always)]
    pub fn step(&self, leaf: usize, row: usize) -> Hop {
        let next = self.0[row].rotate_right(leaf as u32) as usize & NEXT;
        if next < LEAVES * NIBBLE {
            return Hop { next, flags: HAS_ARM };
        }
        crate::call::cold_path();
        Hop { next: leaf, flags: if next == CODE { HAS_ARM | RUNS_CODE } else { 0 } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(step: Hop) -> (usize, bool, bool) {
        (step.next, step.has_arm(), step.runs_code())
    }

    #[test]
    fn numbers_leaves_past_one_byte() {
        let cells = [Cell::go(3, 1, 4095), Cell::go(4095, 0, 256), Cell::run(300, 1)];
        let table = Table::<4096, 2>::new(&cells);
        assert_eq!(read(table.step(3, 1)), (4095, true, false));
        assert_eq!(read(table.step(4095, 0)), (256, true, false));
        assert_eq!(read(table.step(300, 1)), (300, true, true));
        assert_eq!(read(table.step(4095, 1)), (4095, false, false));
    }

    #[test]
    fn packs_every_leaf_of_sixteen() {
        for (leaf, next) in (0..16).flat_map(|leaf| (0..16).map(move |next| (leaf, next))) {
            let cells = [Cell::go(leaf, 1, next), Cell::run(next, 0)];
            let (table, packed) = (Table::<16, 2>::new(&cells), PackedTable::<16, 2>::new(&cells));
            for (leaf, event) in (0..16).flat_map(|leaf| [(leaf, 0), (leaf, 1)]) {
                let (next, has_arm, runs_code) = read(table.step(leaf, event));
                let packed = read(packed.step(leaf * NIBBLE, event));
                assert_eq!(packed, (next * NIBBLE, has_arm, runs_code));
            }
        }
    }
}
