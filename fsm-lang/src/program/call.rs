//! The calls by which a host runs the code of a machine that it uses.

use crate::model::UseId;
use crate::reuse::SharedFunction;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

pub struct UsedCall {
    pub origin: UseId,
    /// Absent after a mistake.
    pub callee: Option<SharedFunction>,
    /// The path of the used machine, and where the `use` names it.
    pub path: TokenStream,
    pub span: Span,
    /// The fields, under the names that the caller has for them, and the context.
    pub arguments: Vec<TokenStream>,
    /// Whether it follows the host's own code in a hook.
    pub is_late: bool,
    /// Whether it is left out once the used machine has ended.
    pub stops_at_end: bool,
}

impl UsedCall {
    /// A statement, and then the call. It goes through a pointer, so that the compiler's error for a
    /// wrong argument is the same in every call, and is shown once.
    pub fn tokens(&self, leading: &[TokenStream]) -> TokenStream {
        let Some(SharedFunction { name, .. }) = &self.callee else {
            return quote!(__fsm::mistaken());
        };
        let (path, arguments) = (&self.path, [leading, &self.arguments].concat());
        let span = self.span.resolved_at(Span::mixed_site());
        let (name, types) =
            (Ident::new(&name.to_string(), span), arguments.iter().map(|_| quote!(_)));
        quote_spanned!(span=> let callee: fn(#(#types),*) -> _ = #path::#name; callee(#(#arguments),*))
    }
}
