//! Machines that are nothing but their tag, read and made with no `match`.
//!
//! The optimiser reduces such a `match` to a move only some of the time. When it does not, each
//! step through a table has the mispredicted branch that the table is there to avoid.

use core::mem::{ManuallyDrop, needs_drop};

/// An enum of one byte, whose `COUNT` tags are the first multiples of a power of two.
///
/// Nothing rests on the implementer's word: the build fails if it is not so.
pub trait Tagged<const COUNT: usize>: Sized {
    const LEAVES: [Self; COUNT];
}

#[inline(always)]
#[expect(unsafe_code)]
pub const fn tag<M>(machine: &M) -> usize {
    const { assert!(size_of::<M>() == 1 && size_of::<Option<M>>() == 1) };
    // SAFETY: `M` is one byte. `Option` keeps its own tag there, so the byte is always initialised,
    // and is in no `UnsafeCell`.
    unsafe { *(machine as *const M as *const u8) as usize }
}

#[inline(always)]
pub fn set_tag<M: Tagged<COUNT>, const COUNT: usize>(machine: &mut M, next: usize) {
    // A state may have been given a destructor, which must not run while the machine stays in it.
    if const { !needs_drop::<M>() } || next != tag(machine) {
        *machine = from_tag(next);
    }
}

#[inline(always)]
#[expect(unsafe_code)]
fn from_tag<M: Tagged<COUNT>, const COUNT: usize>(tag: usize) -> M {
    union Byte<M> {
        tag: u8,
        leaf: ManuallyDrop<M>,
    }

    assert!(
        tag < const { spacing(M::LEAVES) * COUNT } && tag & const { spacing(M::LEAVES) - 1 } == 0
    );
    // SAFETY: one of the constants in `LEAVES` is this byte and nothing else, and safe code can
    // copy a constant as often as it likes.
    ManuallyDrop::into_inner(unsafe { Byte { tag: tag as u8 }.leaf })
}

const fn spacing<M, const COUNT: usize>(leaves: [M; COUNT]) -> usize {
    let (spacing, mut position) = (tag(&leaves[1]), 0);
    assert!(spacing.is_power_of_two());
    while position < COUNT {
        assert!(tag(&leaves[position]) == position * spacing);
        position += 1;
    }
    core::mem::forget(leaves);
    spacing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    #[repr(u8)]
    enum Light {
        Red(()) = 0,
        Amber(()) = 4,
        Green(()) = 8,
    }

    impl Tagged<3> for Light {
        const LEAVES: [Self; 3] = [Self::Red(()), Self::Amber(()), Self::Green(())];
    }

    #[test]
    fn makes_each_leaf_from_its_tag() {
        assert_eq!(Light::LEAVES.each_ref().map(tag), [0, 4, 8]);
        assert_eq!([0, 4, 8].map(from_tag::<Light, 3>), Light::LEAVES);
    }

    #[test]
    #[should_panic = "assertion failed"]
    fn refuses_a_tag_between_two_leaves() {
        from_tag::<Light, 3>(5);
    }

    #[test]
    #[should_panic = "assertion failed"]
    fn refuses_a_tag_past_the_last_leaf() {
        from_tag::<Light, 3>(12);
    }
}
