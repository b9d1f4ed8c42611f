//! Generics, in the forms that definitions, impls and markers take.

use super::tokens::{angled, where_clause};

use fsm_lang::model::{GenericKind, GenericParam, Generics, Machine};
use fsm_lang::program::Layout;
use fsm_lang::user_code::words;
use proc_macro2::TokenStream;
use quote::quote;

pub struct SplitGenerics {
    /// The parameters of a type's definition, defaults included, without the angle brackets.
    pub defined: Vec<TokenStream>,
    pub declared: TokenStream,
    pub args: TokenStream,
    pub where_clause: TokenStream,
}

impl SplitGenerics {
    pub fn new(generics: &Generics) -> Self {
        let params = generics.params.iter();
        let defined = params.clone().map(|param| {
            let (declaration, default) = (&param.declaration, param.default.iter());
            quote!(#declaration #(= #default)*)
        });
        let declared: Vec<_> = params.clone().map(|param| param.declaration.clone()).collect();
        Self {
            defined: defined.collect(),
            declared: angled(&declared),
            args: angled(&params.map(|param| param.name.clone()).collect::<Vec<_>>()),
            where_clause: where_clause(&generics.predicates),
        }
    }
}

/// A type that uses the parameter, if it is of a kind that must be used.
pub fn phantom(param: &GenericParam) -> Option<TokenStream> {
    let name = &param.name;
    match param.kind {
        GenericKind::Lifetime => Some(quote!(&#name ())),
        GenericKind::Type => Some(quote!(::core::marker::PhantomData<#name>)),
        GenericKind::Const => None,
    }
}

/// Each `T::Item` that a machine with derives holds. A derive bounds those that it sees in the
/// fields, so every type that holds another of the machine's must show them all.
pub fn associated_types(machine: &Machine, layout: &Layout) -> Vec<TokenStream> {
    let mut found = Vec::new();
    if !machine.derives.is_empty() && !machine.generics.params.is_empty() {
        let payloads = layout.deferred_events.iter().flat_map(|&event| &machine[event].payload);
        let types = machine.fields.iter().map(|it| &it.ty).chain(payloads.map(|it| &it.ty));
        // What a `for<'a>` binds cannot be named outside it.
        types
            .filter(|ty| !words(ty).contains("for"))
            .for_each(|ty| machine.projections(ty, &mut found));
    }
    found.iter().map(|path| quote!(::core::marker::PhantomData<#path>)).collect()
}
