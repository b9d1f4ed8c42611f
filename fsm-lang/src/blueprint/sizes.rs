//! What follows from the likely size of the user's data. A macro cannot know a size, and a wrong
//! guess costs time, padding or stack, and nothing else.

use super::Blueprint;
use crate::model::{Machine, StateId};
use crate::program::{Program, Slot, SlotKind};
use crate::user_code::{is_among, is_primitive, sets_repr, words};
use proc_macro2::TokenStream;

const SMALL: &str = "Option String Duration std core time";
const POINTERS: &str = "& * Arc Box Rc Vec";

impl Blueprint {
    /// Whether the dispatcher keeps its tag apart. An update of every frame asks for the leaf
    /// several times, and a tag that the compiler hides among the paused states is slow to read.
    pub fn has_plain_tag(&self) -> bool {
        let Program { machine, layout, .. } = &self.program;
        self.calls.update_has_opening()
            && !layout.shelves.is_empty()
            && !layout.timers.is_empty()
            && machine.leaves(StateId::ROOT).len() <= 256
            && !machine.attrs.iter().any(sets_repr)
    }
}

impl Program {
    /// Whether a leaf keeps its ancestors' fields at fixed offsets, so that a switch need not copy
    /// them. It costs some padding, so it is only for one that shares something which may be large.
    pub fn has_fixed_offsets(&self, leaf: StateId) -> bool {
        let machine = &self.machine;
        let is_costly_to_move = |slot: &Slot| match slot.kind {
            SlotKind::Field(field) => slot.owner != leaf && !is_small(&machine[field].ty),
            kind => kind == SlotKind::Deferred,
        };
        let is_ours_to_choose = !machine[leaf].attrs.iter().any(sets_repr);
        is_ours_to_choose && self.layout.held_by(machine, leaf).iter().any(is_costly_to_move)
    }

    /// An alignment that no slot is likely to exceed. The machine's own slots are in every leaf,
    /// and so cannot make two of them differ.
    pub fn common_alignment(&self) -> usize {
        let states = self.machine.state_ids().skip(1);
        let slots = states.flat_map(|state| self.layout.owned_by(state));
        let types = slots.map(|slot| slot.as_field().map(|it| self.machine[it].ty.to_string()));
        let alignment = |ty: Option<String>| match ty.as_deref() {
            Some("bool" | "i8" | "u8") => 1,
            Some("i16" | "u16") => 2,
            Some("char" | "f32" | "i32" | "u32") => 4,
            _ => 8,
        };
        types.map(alignment).max().unwrap_or(1)
    }
}

pub fn may_be_large(machine: &Machine) -> bool {
    machine.fields.iter().any(|field| !is_small(&field.ty))
}

fn is_small(ty: &TokenStream) -> bool {
    ty.clone().into_iter().next().is_some_and(|first| is_among(POINTERS, &first.to_string()))
        || words(ty).iter().all(|word| is_primitive(word) || is_among(SMALL, word))
}
