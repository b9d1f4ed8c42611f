//! Which generics, and which bounds, the generated types need.

use super::tokens::{angled, where_clause};

use fsm_lang::model::{GenericKind, GenericParam, Generics, Machine};
use fsm_lang::program::Layout;
use fsm_lang::user_code::{Cursor, loose_plus, stream, tokens, words};
use proc_macro2::{Span, TokenStream};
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
        types.filter(|ty| !words(ty).contains("for")).for_each(|ty| paths(machine, ty, &mut found));
    }
    found
}

/// Adds the paths in `ty` that start at a generic parameter.
fn paths(machine: &Machine, ty: &TokenStream, found: &mut Vec<TokenStream>) {
    let ty = tokens(ty.clone());
    let input = &mut Cursor::new(&ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        let is_param = machine.generics.params.iter().any(|it| token.is(&it.name.to_string()));
        input.advance();
        if let Some(group) = token.any_group() {
            paths(machine, &group.stream(), found);
        } else if is_param && input.eat_pair("::") {
            input.advance();
            let _ = input.is("<") && input.angle_brackets();
            let path = stream(input.since(start));
            let path = quote!(::core::marker::PhantomData<#path>);
            if found.iter().all(|other| other.to_string() != path.to_string()) {
                found.push(path);
            }
        }
    }
}

/// The generics of the event enum, and a [`phantom`] for each that is in no payload.
///
/// Most payloads need only the parameters that they name. `T::Item` may also need a bound
/// that names others, and then the enum takes them all.
pub fn of_events(machine: &Machine) -> (Generics, Vec<TokenStream>) {
    let mut generics = Generics::default();
    if machine.events.iter().any(|event| event.borrows) {
        let (kind, name) = (GenericKind::Lifetime, quote!('event));
        generics.params.push(GenericParam { kind, declaration: name.clone(), name, default: None });
    }
    let Generics { params, predicates } = &machine.generics;
    if params.is_empty() {
        return (generics, Vec::new());
    }
    let payloads = machine.events.iter().flat_map(|event| &event.payload);
    let payloads = payloads.map(|param| &param.ty);
    let payloads = quote!(#(#payloads,)*);
    let mentioned = words(&payloads);
    let (used, unused): (Vec<_>, Vec<_>) =
        params.iter().partition(|param| words(&param.name).is_subset(&mentioned));
    let unused_names = words(&unused.iter().map(|param| param.name.clone()).collect());
    let fits = |bound: &TokenStream| words(bound).is_disjoint(&unused_names);

    let mut projections = Vec::new();
    paths(machine, &payloads, &mut projections);
    let projected = words(&projections.into_iter().collect());
    let is_projected = |name: &String| projected.contains(name) || mentioned.contains("as");
    let is_needed = |bound: &TokenStream| {
        let names = words(bound);
        used.iter().map(|it| it.name.to_string()).any(|it| names.contains(&it) && is_projected(&it))
    };
    let mut bounds = used.iter().map(|param| &param.declaration).chain(predicates);
    if bounds.any(|bound| !fits(bound) && is_needed(bound)) {
        generics.params.extend_from_slice(params);
        generics.predicates.clone_from(predicates);
        return (generics, unused.into_iter().filter_map(phantom).collect());
    }
    for param in used {
        let declaration = trimmed(&param.declaration, &fits).unwrap_or_else(|| param.name.clone());
        generics.params.push(GenericParam { declaration, default: None, ..param.clone() });
    }
    generics.predicates = predicates.iter().filter_map(|it| trimmed(it, &fits)).collect();
    (generics, Vec::new())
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
