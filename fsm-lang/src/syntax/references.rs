//! Notes where states and events are named, so that an editor can complete and follow them.

use super::Parser;
use super::tree::{Reference, Referent};
use crate::user_code::Cursor;
use proc_macro2::Ident;

impl Parser<'_> {
    pub(super) fn state_reference(&mut self, input: &mut Cursor) -> Option<Ident> {
        let name = self.reference(input, "a state");
        self.note(Referent::State, name)
    }

    /// Keeps a name, or the lack of one, for an editor.
    pub(super) fn note(&mut self, to: Referent, name: Option<Ident>) -> Option<Ident> {
        self.references.push(Reference { to, name: name.clone() });
        name
    }

    /// Reads something whose names need not exist, if `cfg` turns it off.
    pub(super) fn unnoted<T>(&mut self, is_disabled: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.references.len();
        let outcome = read(self);
        if is_disabled {
            self.references.truncate(count);
        }
        outcome
    }
}
