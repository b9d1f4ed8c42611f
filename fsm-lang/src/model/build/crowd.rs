//! The type that a crowd stores beside each machine, from that of the first context parameter.

use crate::model::{GenericKind, GenericParam, Generics, Machine};
use crate::user_code::name_lifetimes;
use crate::user_code::{Cursor, Token, inside, opened, regroup, stream, tokens, whole_type};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, quote};

pub struct Body {
    pub ty: TokenStream,
    /// The machine's, and a parameter for each `impl Trait` and one for the elided lifetimes.
    pub generics: Generics,
    pub holding: Holding,
    pub is_mutable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Value,
    /// A slice, a `str` or a trait object.
    Boxed,
    /// The reference itself, since its lifetime is named and so outlasts any loan.
    Reference,
}

impl Machine {
    pub fn crowd_body(&self) -> Option<Body> {
        let whole = opened(&self.options.crowd.and(self.context.first())?.ty);
        let syn::Type::Reference(reference) = whole_type(&whole)? else { return None };
        let is_mutable = reference.mutability.is_some();
        let prefix = 1 + 2 * usize::from(reference.lifetime.is_some()) + usize::from(is_mutable);
        let referent = unwrapped(whole[prefix..].to_vec());
        let (holding, ty) = match (reference.lifetime, whole_type(&referent)) {
            (Some(lifetime), _) if lifetime.ident != "_" => (Holding::Reference, &whole),
            (_, Some(syn::Type::Slice(_) | syn::Type::TraitObject(_))) => {
                (Holding::Boxed, &referent)
            }
            (_, Some(syn::Type::Path(ty))) if ty.path.is_ident("str") => {
                (Holding::Boxed, &referent)
            }
            _ => (Holding::Value, &referent),
        };

        let mut generics = self.generics.clone();
        let mut elided = None;
        let lifetime = self.unused_parameter("'body");
        let borrowing = tokens(name_lifetimes(ty, &lifetime.to_string(), &mut elided));
        if elided.is_some() {
            generics.params.insert(0, param(GenericKind::Lifetime, lifetime.clone(), lifetime));
        }
        let ty = name_impls(self, &borrowing, &mut generics);
        Some(Body { ty, generics, holding, is_mutable })
    }
}

/// The type without the parentheses, or the `macro_rules!` fragment, around the whole of it.
fn unwrapped(ty: Vec<Token>) -> Vec<Token> {
    let [only] = ty.as_slice() else { return ty };
    let in_parentheses = matches!(whole_type(&ty), Some(syn::Type::Paren(_)));
    if in_parentheses || only.group(Delimiter::None).is_some() {
        unwrapped(inside(only))
    } else {
        ty
    }
}

/// The type with a new parameter for each `impl Trait`.
fn name_impls(machine: &Machine, ty: &[Token], generics: &mut Generics) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        if token.is("impl") && input.ty().is_ok() {
            let bounds =
                name_impls(machine, &without_maybe_sized(input.since(start + 1)), generics);
            let name = machine.unused_parameter(&format!("Impl{}", generics.params.len()));
            named.extend(name.clone());
            // It comes last, so those before it can have no default.
            generics.params.iter_mut().for_each(|earlier| earlier.default = None);
            generics.params.push(param(GenericKind::Type, name.clone(), quote!(#name: #bounds)));
            continue;
        }
        input.advance();
        if let Some(group) = token.any_group() {
            let contents = name_impls(machine, &inside(token), generics);
            regroup(group, group.delimiter(), contents).to_tokens(&mut named);
        } else {
            token.tree.to_tokens(&mut named);
        }
    }
    named
}

fn without_maybe_sized(bounds: &[Token]) -> Vec<Token> {
    let kept = bounds.split_inclusive(|token| token.is("+")).filter(|bound| !bound[0].is("?"));
    tokens(kept.map(stream).collect())
}

fn param(kind: GenericKind, name: TokenStream, declaration: TokenStream) -> GenericParam {
    GenericParam { kind, name, declaration, default: None }
}
