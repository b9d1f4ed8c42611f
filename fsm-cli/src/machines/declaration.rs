//! One machine's tokens. They are found without parsing, so that a mistake in one machine does not
//! hide the others.

use crate::source::Source;
use fsm_lang::user_code::{Token, inside, plain, split, stream, tokens};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use std::collections::HashMap;
use std::rc::Rc;

/// The path for each name that a file imports.
type Imports = HashMap<String, Vec<String>>;

pub struct Declaration {
    pub name: String,
    pub file: String,
    /// Of the name.
    pub span: Span,
    /// Which of the file's calls has it.
    pub call: usize,
    pub imports: Rc<Imports>,
    tokens: Vec<Token>,
    name_position: usize,
}

impl Declaration {
    pub fn all_in(source: &Source) -> Vec<Self> {
        let mut imports = Imports::new();
        if !source.calls.is_empty() {
            find_imports(source.text.parse().unwrap_or_default(), &mut imports);
        }
        let imports = Rc::new(imports);
        let mut declarations = Vec::new();
        for (call, body) in source.calls.iter().map(|call| tokens(call.body.stream())).enumerate() {
            let mut rest = body.as_slice();
            while let Some(keyword) = rest.iter().position(|token| token.is("machine")) {
                let is_body = |&position: &usize| {
                    let is_argument = |next: &Token| next.is(">") || next.is(",");
                    rest[position].group(Delimiter::Brace).is_some()
                        && !rest.get(position + 1).is_some_and(is_argument)
                };
                let end = (keyword..rest.len()).find(is_body).map_or(rest.len(), |it| it + 1);
                let (own, later) = rest.split_at(end);
                declarations.extend(own.get(keyword + 1).and_then(Token::ident).map(|name| Self {
                    name: plain(name),
                    file: source.path.display().to_string(),
                    span: name.span(),
                    call,
                    imports: imports.clone(),
                    tokens: own.to_vec(),
                    name_position: keyword + 1,
                }));
                rest = later;
            }
        }
        declarations
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.span.start().line)
    }

    /// Its tokens, under the name by which another machine uses it.
    pub fn renamed(&self, name: &str) -> TokenStream {
        let mut tokens = self.tokens.clone();
        if name != self.name {
            tokens[self.name_position].tree = Ident::new(name, self.span).into();
        }
        stream(&tokens)
    }
}

/// The path of each machine that a declaration uses.
pub fn uses(declaration: &TokenStream) -> Vec<Vec<String>> {
    let paths = fsm_lang::used_paths(declaration).into_iter().map(|it| path(&tokens(it)).0);
    paths.filter(|names| !names.is_empty()).collect()
}

/// The names of the path that `tokens` begin with, and the tokens after it.
fn path(mut tokens: &[Token]) -> (Vec<String>, &[Token]) {
    let mut names = Vec::new();
    let mut wants_name = true;
    while let Some((first, rest)) = tokens.split_first() {
        match first.ident() {
            Some(name) if wants_name => names.push(plain(name)),
            None if first.is(":") => {}
            _ => break,
        }
        (wants_name, tokens) = (first.is(":"), rest);
    }
    (names, tokens)
}

fn find_imports(file: TokenStream, imports: &mut Imports) {
    let mut levels = vec![tokens(file)];
    let mut trees = Vec::new();
    while let Some(level) = levels.pop() {
        for item in level.split_inclusive(|token| token.is(";")) {
            let keyword = item.iter().rposition(|token| token.is("use"));
            let keyword = keyword.filter(|_| item[item.len() - 1].is(";"));
            trees.extend(keyword.map(|it| (Vec::new(), item[it + 1..].to_vec())));
        }
        levels.extend(level.iter().filter(|it| it.group(Delimiter::Brace).is_some()).map(inside));
    }
    while let Some((start, tree)) = trees.pop() {
        let (names, rest) = path(&tree);
        let whole = [start, names].concat();
        if let Some(braces) = rest.first().and_then(|token| token.group(Delimiter::Brace)) {
            trees.extend(split(braces).into_iter().map(|inner| (whole.clone(), inner)));
            continue;
        }
        let alias = rest.get(1).filter(|_| rest[0].is("as")).and_then(Token::ident).map(plain);
        if let Some(name) = alias.or(whole.last().cloned()).filter(|_| !whole.is_empty()) {
            imports.entry(name).or_insert(whole);
        }
    }
}
