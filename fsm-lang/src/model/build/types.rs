//! The little that the model needs to know about the user's types.

use super::builder::Builder;
use crate::user_code::{Token, inside, name_lifetimes, opened, stream, whole_type};
use proc_macro2::{Span, TokenStream};

pub fn is_reference(ty: &TokenStream) -> bool {
    matches!(whole_type(&opened(ty)), Some(syn::Type::Reference(_)))
}

fn find(ty: &[Token], word: &str) -> Option<Span> {
    ty.iter().find_map(|it| if it.is(word) { Some(it.span()) } else { find(&inside(it), word) })
}

impl Builder<'_> {
    /// A type that the machine holds, which can neither elide a lifetime nor be `impl Trait`.
    pub(super) fn stored_type(&mut self, ty: &[Token], what: &str) -> TokenStream {
        let mut elided = None;
        name_lifetimes(ty, "'static", &mut elided);
        if let Some(span) = elided {
            let message = format!(
                "{what} needs a named lifetime: write `'static`, or declare one, as in \
                 `machine {}<'a>`",
                self.machine.name
            );
            self.errors.add(span, message);
            return self.errors.stand_in_type();
        }
        if self.is_nameable(ty, what) { stream(ty) } else { self.errors.stand_in_type() }
    }

    pub(super) fn is_nameable(&mut self, ty: &[Token], what: &str) -> bool {
        if let Some(span) = find(ty, "Self") {
            let message = format!("{what} cannot name `Self`; write `{}`", self.machine.name);
            self.errors.add(span, message);
            return false;
        }
        let Some(span) = find(ty, "impl") else { return true };
        let message = format!(
            "{what} cannot be `impl Trait`; give the machine a type parameter, as in \
             `machine {}<T: Trait>`",
            self.machine.name
        );
        self.errors.add(span, message);
        false
    }
}
