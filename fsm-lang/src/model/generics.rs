//! The generics of the items that do not simply take the machine's.

use super::{GenericKind, GenericParam, Generics, Machine};
use crate::user_code::{
    Cursor, Token, loose_plus, replace_impl_traits, same_tokens, stream, tokens, words,
};
use proc_macro2::{Span, TokenStream};
use quote::quote;

impl GenericParam {
    pub fn lifetime(name: TokenStream) -> Self {
        Self { kind: GenericKind::Lifetime, declaration: name.clone(), name, default: None }
    }
}

impl Machine {
    /// The generics of the event enum, and those of them that are in no payload.
    ///
    /// Most payloads need only the parameters that they name. `T::Item` may also need a bound
    /// that names others, and then the enum takes them all.
    pub fn event_generics(&self) -> (Generics, Vec<&GenericParam>) {
        let mut generics = Generics::default();
        if self.events.iter().any(|event| event.borrows) {
            generics.params.push(GenericParam::lifetime(quote!('event)));
        }
        let Generics { params, predicates } = &self.generics;
        if params.is_empty() {
            return (generics, Vec::new());
        }
        let payloads = self.events.iter().flat_map(|event| &event.payload);
        let payloads = payloads.map(|param| &param.ty);
        let payloads = quote!(#(#payloads,)*);
        let mentioned = words(&payloads);
        let (used, unused): (Vec<_>, Vec<_>) =
            params.iter().partition(|param| words(&param.name).is_subset(&mentioned));
        let unused_names = words(&unused.iter().map(|param| param.name.clone()).collect());
        let fits = |bound: &TokenStream| words(bound).is_disjoint(&unused_names);

        let mut projections = Vec::new();
        self.projections(&payloads, &mut projections);
        let projected = words(&projections.into_iter().collect());
        let is_projected = |name: &String| projected.contains(name) || mentioned.contains("as");
        let is_needed = |bound: &TokenStream| {
            let names = words(bound);
            used.iter()
                .map(|it| it.name.to_string())
                .any(|it| names.contains(&it) && is_projected(&it))
        };
        let mut bounds = used.iter().map(|param| &param.declaration).chain(predicates);
        if bounds.any(|bound| !fits(bound) && is_needed(bound)) {
            generics.params.extend_from_slice(params);
            generics.predicates.clone_from(predicates);
            return (generics, unused);
        }
        for param in used {
            let declaration =
                trimmed(&param.declaration, &fits).unwrap_or_else(|| param.name.clone());
            generics.params.push(GenericParam { declaration, default: None, ..param.clone() });
        }
        generics.predicates = predicates.iter().filter_map(|it| trimmed(it, &fits)).collect();
        (generics, Vec::new())
    }

    /// Adds the paths in `ty` that start at a generic parameter, such as `T::Item`.
    pub fn projections(&self, ty: &TokenStream, found: &mut Vec<TokenStream>) {
        let ty = tokens(ty.clone());
        let input = &mut Cursor::new(&ty, Span::call_site());
        while let Some(token) = input.peek(0) {
            let start = input.position;
            let is_param = self.generics.params.iter().any(|it| token.is(&it.name.to_string()));
            input.advance();
            if let Some(group) = token.any_group() {
                self.projections(&group.stream(), found);
            } else if is_param && input.eat_pair("::") {
                input.advance();
                let _ = input.is("<") && input.angle_brackets();
                let path = stream(input.since(start));
                if found.iter().all(|other| !same_tokens(other, &path)) {
                    found.push(path);
                }
            }
        }
    }

    /// The type with a parameter for each `impl Trait`, which joins `generics`.
    pub fn with_impl_parameters(
        &self,
        ty: &[Token],
        may_be_unsized: bool,
        generics: &mut Generics,
    ) -> TokenStream {
        replace_impl_traits(ty, &mut |bounds| {
            let bounds = tokens(bounds);
            let bounds = bounds.split_inclusive(|token| token.is("+"));
            let bounds = bounds.filter(|bound| may_be_unsized || !bound[0].is("?")).map(stream);
            let name = self.unused_parameter(&format!("Impl{}", generics.params.len()));
            let (kind, declaration) = (GenericKind::Type, quote!(#name: #(#bounds)*));
            // It comes last, so those before it can have no default.
            generics.params.iter_mut().for_each(|earlier| earlier.default = None);
            generics.params.push(GenericParam {
                kind,
                name: name.clone(),
                declaration,
                default: None,
            });
            name
        })
    }
}

/// `T: A + B`, with only the bounds that fit.
fn trimmed(whole: &TokenStream, fits: &dyn Fn(&TokenStream) -> bool) -> Option<TokenStream> {
    if fits(whole) {
        return Some(whole.clone());
    }
    let whole = tokens(whole.clone());
    let input = &mut Cursor::new(&whole, Span::call_site());
    while !input.is_empty() && !input.is_colon() {
        if !input.eat_pair("::") {
            input.advance();
        }
    }
    let (subject, mut rest) = (stream(input.since(0)), whole.get(input.position + 1..)?);
    let mut kept = Vec::new();
    while !rest.is_empty() {
        let end = loose_plus(rest).unwrap_or(rest.len());
        kept.extend(Some(stream(&rest[..end])).filter(fits));
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    (fits(&subject) && !kept.is_empty()).then(|| quote!(#subject: #(#kept)+*))
}
