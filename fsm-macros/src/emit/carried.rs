//! Keeps a large field at one offset in every leaf that holds it, so that a switch need not copy it.

use super::emitter::Emitter;
use super::tokens::words;
use crate::model::StateId;
use crate::plan::{Slot, SlotKind, sets_repr};
use proc_macro2::TokenStream;
use quote::quote;

const PLAIN: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    Option String Duration std core time";
const POINTERS: &str = "& * Arc Box Rc Vec";

impl Emitter<'_> {
    /// Ancestors' slots come first in a struct, so `repr(C)` gives them equal offsets there, and
    /// equal alignment gives the structs equal offsets in the enum. It costs some padding.
    pub fn steady_layout(&self, leaf: StateId, slots: &[Slot]) -> Option<TokenStream> {
        let is_costly_to_move = |slot: &Slot| match slot.kind {
            SlotKind::Field(field) => slot.owner != leaf && !is_small(&self.machine[field].ty),
            kind => kind == SlotKind::Deferred,
        };
        let is_ours_to_choose = !self.machine[leaf].attrs.iter().any(sets_repr);
        (is_ours_to_choose && slots.iter().any(is_costly_to_move))
            .then(|| quote!(#[repr(C, align(8))]))
    }
}

/// A macro cannot know a size. A wrong guess costs time or padding, and nothing else.
fn is_small(ty: &TokenStream) -> bool {
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    ty.clone().into_iter().next().is_some_and(|first| is_among(POINTERS, &first.to_string()))
        || words(ty).iter().all(|word| is_among(PLAIN, word))
}
