//! All that a host needs of a used machine, and the tokens in which that travels between macro calls.

use super::serde_paths::SerdePath;
use crate::syntax::Source;
use crate::user_code::{Token, inside, regroup, stream, string};
use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::rc::Rc;

pub struct Parcel {
    pub source: Source,
    pub links: Vec<Link>,
    pub functions: Vec<SharedFunction>,
    /// Whether a mistake has been reported in it, which no host should repeat.
    pub is_broken: bool,
    pub size: Size,
}

/// A machine that another uses.
#[derive(Clone)]
pub struct Link {
    /// The text of the path that names it.
    pub key: String,
    pub is_near: bool,
    pub parcel: Rc<Parcel>,
}

/// Of a machine with all that it uses.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub states: usize,
    pub tokens: usize,
    pub height: usize,
    /// How deep its `use`s nest.
    pub depth: usize,
}

/// A piece of a machine's code, as a hidden function of its dispatcher.
#[derive(Clone)]
pub struct SharedFunction {
    pub name: Ident,
    pub fields: Vec<Ident>,
    /// The positions of the context's parameters that it takes.
    pub context: Vec<usize>,
    pub is_async: bool,
    pub can_fail: bool,
    pub is_phased: bool,
    /// Whether it is told that a machine which it uses has ended.
    pub asks_for_end: bool,
}

/// What `#[fsm(export)]` declares.
pub struct Export {
    pub parcel: TokenStream,
    /// The types that hosts name by their position here.
    pub types: Vec<TokenStream>,
    pub serde_paths: Vec<SerdePath>,
}

impl ToTokens for Parcel {
    fn to_tokens(&self, output: &mut TokenStream) {
        let Self { source: Source { tokens, answers }, functions, is_broken, size, .. } = self;
        let source = without_dollars(tokens);
        let links = self.links.iter().map(|Link { key, is_near, parcel }| {
            let parcel = &**parcel;
            quote!([#key #is_near #parcel])
        });
        let size =
            [size.states, size.tokens, size.height, size.depth].map(Literal::usize_unsuffixed);
        output.extend(quote! {
            { (#source) [#(#answers)*] [#(#links)*] [#(#functions)*] #is_broken [#(#size)*] }
        });
    }
}

impl ToTokens for SharedFunction {
    fn to_tokens(&self, output: &mut TokenStream) {
        let Self { name, fields, is_async, can_fail, is_phased, asks_for_end, .. } = self;
        let context = self.context.iter().copied().map(Literal::usize_unsuffixed);
        output.extend(quote! {
            [#name [#(#fields)*] [#(#context)*] #is_async #can_fail #is_phased #asks_for_end]
        });
    }
}

impl Parcel {
    pub fn read(token: &Token) -> Option<Self> {
        let [source, answers, links, functions, is_broken, size] = &inside(token)[..] else {
            return None;
        };
        let link = |token: &Token| {
            let [key, is_near, parcel] = &inside(token)[..] else { return None };
            let (key, parcel) = (string(std::slice::from_ref(key))?, Rc::new(Self::read(parcel)?));
            Some(Link { key, is_near: is_near.is("true"), parcel })
        };
        let [states, tokens, height, depth] = numbers(size)?[..] else { return None };
        let answers = inside(answers).iter().map(|answer| answer.is("true")).collect();
        Some(Self {
            source: Source { tokens: stream(&inside(source)), answers },
            links: inside(links).iter().map(link).collect::<Option<_>>()?,
            functions: inside(functions).iter().map(read_function).collect::<Option<_>>()?,
            is_broken: is_broken.is("true"),
            size: Size { states, tokens, height, depth },
        })
    }
}

fn read_function(token: &Token) -> Option<SharedFunction> {
    let [name, fields, context, is_async, can_fail, is_phased, asks_for_end] = &inside(token)[..]
    else {
        return None;
    };
    Some(SharedFunction {
        name: name.ident()?.clone(),
        fields: inside(fields).iter().filter_map(Token::ident).cloned().collect(),
        context: numbers(context)?,
        is_async: is_async.is("true"),
        can_fail: can_fail.is("true"),
        is_phased: is_phased.is("true"),
        asks_for_end: asks_for_end.is("true"),
    })
}

fn numbers(list: &Token) -> Option<Vec<usize>> {
    inside(list).iter().map(|number| number.tree.to_string().parse().ok()).collect()
}

/// The parcel is the body of a `macro_rules!`, which would take a `$` for its own.
fn without_dollars(code: &TokenStream) -> TokenStream {
    let kept = |tree| match tree {
        TokenTree::Punct(mark) if mark.as_char() == '$' => None,
        TokenTree::Group(group) => {
            Some(regroup(&group, group.delimiter(), without_dollars(&group.stream())).into())
        }
        tree => Some(tree),
    };
    code.clone().into_iter().filter_map(kept).collect()
}
