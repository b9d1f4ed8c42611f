//! The type that a crowd stores beside each machine, from that of the first context parameter.

use crate::model::{GenericParam, Generics, Machine};
use crate::user_code::name_lifetimes;
use crate::user_code::{Token, inside, opened, tokens, whole_type};
use proc_macro2::{Delimiter, TokenStream};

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
            generics.params.insert(0, GenericParam::lifetime(lifetime));
        }
        let ty = self.with_impl_parameters(&borrowing, false, &mut generics);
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
