//! Which structs keep their ancestors' fields at fixed offsets, so that a switch need not copy them.

use super::{Plan, Slot, SlotKind};
use crate::model::{Machine, StateId};
use crate::user_code::{is_among, sets_repr, words};
use proc_macro2::TokenStream;

const PLAIN: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    Option String Duration std core time";
const POINTERS: &str = "& * Arc Box Rc Vec";

impl Plan<'_> {
    /// It costs some padding, so it is only for a leaf that shares something which may be large.
    pub fn has_fixed_offsets(&self, leaf: StateId) -> bool {
        let machine = self.machine;
        let is_costly_to_move = |slot: &Slot| match slot.kind {
            SlotKind::Field(field) => slot.owner != leaf && !is_small(&machine[field].ty),
            kind => kind == SlotKind::Deferred,
        };
        let is_ours_to_choose = !machine[leaf].attrs.iter().any(sets_repr);
        is_ours_to_choose && self.layout.held_by(machine, leaf).iter().any(is_costly_to_move)
    }
}

/// An alignment that no slot is likely to exceed. The machine's own slots are in every leaf, and
/// so cannot make two of them differ.
pub(super) fn common_alignment(machine: &Machine, slots: &[Vec<Slot>]) -> usize {
    let mut common = 1;
    for slot in slots[1..].iter().flatten() {
        let SlotKind::Field(field) = slot.kind else { return 8 };
        common = common.max(match machine[field].ty.to_string().as_str() {
            "bool" | "i8" | "u8" => 1,
            "i16" | "u16" => 2,
            "char" | "f32" | "i32" | "u32" => 4,
            _ => 8,
        });
    }
    common
}

/// A macro cannot know a size. A wrong guess costs time or padding, and nothing else.
fn is_small(ty: &TokenStream) -> bool {
    ty.clone().into_iter().next().is_some_and(|first| is_among(POINTERS, &first.to_string()))
        || words(ty).iter().all(|word| is_among(PLAIN, word))
}
