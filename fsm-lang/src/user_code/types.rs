//! Has syn read the types, bounds and attributes at a cursor.

use super::{Cursor, Token, inside, regroup};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};

/// How deep a type can nest, which bounds syn's recursion.
pub const MAX_TYPE_LEVELS: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum Unparsed {
    Malformed,
    TooDeep,
}

impl Cursor<'_> {
    /// Reads what `parser` takes, or nothing.
    ///
    /// The tree is only to be looked at, as it lacks the expressions and fragments.
    pub fn parse<T>(&mut self, parser: fn(ParseStream) -> syn::Result<T>) -> Result<T, Unparsed> {
        let mut ahead = *self;
        let outline = outline(&mut ahead, 0)?;
        let and_rest = |input: ParseStream| Ok((parser(input)?, input.parse::<TokenStream>()?));
        let (tree, rest) = and_rest.parse2(outline).map_err(|_| Unparsed::Malformed)?;
        self.position = ahead.position - rest.into_iter().count();
        Ok(tree)
    }

    /// Reads a type, with a `+` outside its brackets only if it is an `impl A + B`.
    pub fn ty(&mut self) -> Result<syn::Type, Unparsed> {
        self.parse(if self.is("impl") { syn::parse::Parse::parse } else { syn::Type::without_plus })
    }

    /// Reads from `<` to its `>`, or nothing if there is none.
    pub fn angle_brackets(&mut self) -> bool {
        let mut inside = *self;
        let mut depth = 0_usize;
        while !inside.ends_arm_head() {
            if inside.eat_pair("->") {
                continue;
            }
            depth += usize::from(inside.is("<"));
            depth = depth.saturating_sub(usize::from(inside.is(">")));
            inside.advance();
            if depth == 0 {
                *self = inside;
                return true;
            }
        }
        false
    }
}

/// The tokens that a type here could span, one for one, with a stand-in for each expression and
/// `macro_rules!` fragment. Those are left to the compiler, which knows more Rust than syn.
fn outline(input: &mut Cursor, mut level: usize) -> Result<TokenStream, Unparsed> {
    let start = input.position;
    let mut open_angles = 0_usize;
    let mut trees = Vec::new();
    while let Some(token) = input.peek(0).filter(|_| !input.ends_arm_head()) {
        let is_block = input.is_group(Delimiter::Brace) && !input.follows("!");
        let is_equals = token.is("=") && !input.follows("!");
        let ends_type = is_block || is_equals || [",", ".", "as"].iter().any(|text| token.is(text));
        if ends_type && open_angles == 0 && input.position > start {
            break;
        }
        let is_arrow = token.is(">") && input.follows("-");
        open_angles += usize::from(token.is("<"));
        open_angles = open_angles.saturating_sub(usize::from(token.is(">") && !is_arrow));
        let is_pointer = token.is("&") || token.is("*");
        level += usize::from(is_arrow || is_pointer || token.is("unsafe"));
        if level + open_angles > MAX_TYPE_LEVELS {
            return Err(Unparsed::TooDeep);
        }
        trees.push(outline_of(token, input, level + open_angles)?);
        input.advance();
    }
    Ok(trees.into_iter().collect())
}

fn outline_of(token: &Token, input: &Cursor, level: usize) -> Result<TokenTree, Unparsed> {
    let Some(group) = token.any_group() else { return Ok(token.tree.clone()) };
    let contents = match group.delimiter() {
        Delimiter::None => return Ok(Ident::new("Fragment", token.span()).into()),
        Delimiter::Brace => quote!(0),
        _ if input.follows("#") || input.follows("!") => quote!(unread),
        _ if level >= MAX_TYPE_LEVELS => return Err(Unparsed::TooDeep),
        _ => {
            let tokens = inside(token);
            let list = &mut Cursor::new(&tokens, token.span());
            let mut parts = TokenStream::new();
            while let Some(next) = list.peek(0) {
                if next.is(";") {
                    parts.extend(quote!(; 0));
                    break;
                } else if next.is(",") || list.ends_arm_head() {
                    parts.extend([next.tree.clone()]);
                    list.advance();
                } else {
                    parts.extend(outline(list, level + 1)?);
                }
            }
            parts
        }
    };
    Ok(regroup(group, group.delimiter(), contents).into())
}

/// The tree of the tokens, if they are one whole type.
pub fn whole_type(tokens: &[Token]) -> Option<syn::Type> {
    let input = &mut Cursor::new(tokens, Span::call_site());
    input.parse(syn::parse::Parse::parse).ok().filter(|_| input.is_empty())
}

/// Where there is a `+` outside any brackets, which only a whole `impl A + B` can have.
pub fn loose_plus(ty: &[Token]) -> Option<usize> {
    let input = &mut Cursor::new(ty, Span::call_site());
    if input.is("impl") {
        return None;
    }
    while !input.is_empty() && !input.is("+") {
        if !(input.is("<") && input.angle_brackets()) {
            input.advance();
        }
    }
    input.peek(0).map(|_| input.position)
}
