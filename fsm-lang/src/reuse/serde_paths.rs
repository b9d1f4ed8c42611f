//! A field's `#[serde(..)]` may name functions, which a host must reach through the used machine.

use super::adapt::respanned;
use crate::syntax::{Attributes, MachineDecl};
use crate::user_code::{Token, is_among, source_text, split, stream, string, words};
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream};
use quote::{format_ident, quote};

const OPTIONS: &str = "default skip_serializing_if serialize_with deserialize_with with";

/// A function that an option names, and the hidden one of the machine's that calls it.
pub struct SerdePath {
    pub name: Ident,
    /// Any of the options but `with`, which stands for two.
    pub option: String,
    pub path: TokenStream,
    /// The field's.
    pub ty: TokenStream,
}

pub fn derives(machine: &MachineDecl, name: &str) -> bool {
    let mut attributes = machine.body.attrs.rust.iter();
    attributes.any(|it| it.name == "derive" && words(&it.whole).contains(name))
}

/// Lists the functions. Given the machine's `path`, it makes each option name the hidden one.
pub fn redirect(machine: &mut MachineDecl, path: Option<&TokenStream>) -> Vec<SerdePath> {
    let halves = [("serialize", "Serialize"), ("deserialize", "Deserialize")];
    let halves = halves.into_iter().filter(|(_, name)| derives(machine, name));
    let halves: Vec<_> = halves.map(|(half, _)| half).collect();
    // A string has no `$crate`.
    let machine_path = path.map(source_text).unwrap_or_default().replace("$crate", "crate");
    let mut found = Vec::new();
    machine.body.for_each_mut(&mut |state| {
        for field in &mut state.items.fields {
            for attribute in field.attrs.rust.iter_mut().filter(|it| it.name == "serde") {
                let mut options = Vec::new();
                for written in attribute.arguments.iter().flat_map(split) {
                    let Some(functions) = named_functions(&written, &halves) else {
                        options.push(stream(&written));
                        continue;
                    };
                    for (option, path) in functions {
                        let name = format_ident!("__serde_{}", found.len());
                        let key = Ident::new(&option, written[0].span());
                        let mut value = Literal::string(&format!("{machine_path}::{name}"));
                        value.set_span(key.span());
                        options.push(quote!(#key = #value));
                        found.push(SerdePath { name, option, path, ty: stream(&field.ty) });
                    }
                }
                if path.is_none() {
                    continue;
                }
                let (name, list) = (&attribute.name, quote!(#(#options),*));
                let list = Group::new(Delimiter::Parenthesis, list);
                (attribute.whole, attribute.arguments) = (quote!(#[#name #list]), Some(list));
            }
        }
    });
    found
}

/// For `option = "path"`, each function that it stands for, with its own option.
fn named_functions(written: &[Token], halves: &[&str]) -> Option<Vec<(String, TokenStream)>> {
    let option = written.first()?.word().filter(|word| is_among(OPTIONS, word))?;
    let text = string(written.get(2..)?)?;
    let path = respanned(&text.parse().ok()?, written[2].span());
    if option != "with" {
        return Some(vec![(option.to_owned(), path)]);
    }
    let half = |half: &&str| {
        let function = format_ident!("{half}");
        (format!("{half}_with"), quote!(#path::#function))
    };
    Some(halves.iter().map(half).collect())
}

/// Removes the `#[serde(..)]` that used machines have brought to one that is not saved.
pub fn strip(machine: &mut MachineDecl) {
    let strip = |attrs: &mut Attributes| {
        attrs.rust.retain(|attribute| attrs.origin.is_none() || attribute.name != "serde");
    };
    machine.parts.events.iter_mut().for_each(|event| strip(&mut event.attrs));
    machine.body.for_each_mut(&mut |state| {
        strip(&mut state.attrs);
        state.items.arms.iter_mut().for_each(|arm| strip(&mut arm.attrs));
        state.items.fields.iter_mut().for_each(|field| strip(&mut field.attrs));
    });
}
