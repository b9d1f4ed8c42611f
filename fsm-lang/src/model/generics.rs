//! Generic parameters, split just far enough to be repeated on each generated item.

use proc_macro2::TokenStream;

/// The lifetime of whatever an event's payload borrows.
pub const EVENT_LIFETIME: &str = "'event";

#[derive(Clone, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    /// The predicates of the `where` clause, without their commas.
    pub predicates: Vec<TokenStream>,
}

#[derive(Clone)]
pub struct GenericParam {
    pub kind: GenericKind,
    /// `'a`, `T` or `N`.
    pub name: TokenStream,
    /// `'a: 'b`, `T: Clone` or `const N: usize`.
    pub declaration: TokenStream,
    pub default: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}
