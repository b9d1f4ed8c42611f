//! A file of Rust, with the `state_machine!` calls and the modules in it.

use anyhow::{Context, Result, anyhow};
use fsm_lang::user_code::{Cursor, Token, flattened, split, string, tokens};
use proc_macro2::{Delimiter, Group, Span, TokenStream};
use std::path::{Path, PathBuf};

const MACRO: &str = "state_machine";

pub struct Source {
    pub path: PathBuf,
    /// As it is on disk. Spans give their `byte_range` and line in it.
    pub text: String,
    /// In the order of the text, without any that is inside another.
    pub calls: Vec<Call>,
    /// The files that it may bring in.
    pub modules: Vec<Module>,
}

pub struct Call {
    /// The macro's name.
    pub name: Span,
    /// The brackets that hold the declarations.
    pub body: Group,
    /// Whether `rustfmt::skip` is on the call or on something around it.
    pub is_skipped: bool,
}

#[derive(Clone)]
pub struct Module {
    pub path: PathBuf,
    /// Where the files of its own modules are.
    pub folder: PathBuf,
    pub is_skipped: bool,
}

impl Module {
    /// A file whose modules are beside it.
    pub fn root(path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path).to_owned();
        Self { path: path.to_owned(), folder, is_skipped: false }
    }
}

impl Source {
    pub fn read(module: Module) -> Result<Self> {
        let text = std::fs::read_to_string(&module.path)
            .with_context(|| format!("cannot read {}", module.path.display()))?;
        Self::new(module, text)
    }

    pub fn new(module: Module, text: String) -> Result<Self> {
        let stream = text.parse::<TokenStream>().map_err(|error| {
            let (path, line) = (module.path.display(), error.span().start().line);
            anyhow!(
                "{path}:{line}: a bracket, quote or comment has no partner, or this is not Rust"
            )
        })?;
        let mut source = Self { path: module.path, text, calls: Vec::new(), modules: Vec::new() };
        let mut names = vec![MACRO.to_owned()];
        let file = Scope {
            stream,
            folder: module.folder,
            paths_from: Module::root(&source.path).folder,
            is_skipped: module.is_skipped,
        };
        let mut pending = vec![file];
        while let Some(scope) = pending.pop() {
            pending.extend(source.search(scope, &mut names));
        }
        source.calls.sort_by_key(|call| call.name.byte_range().start);
        Ok(source)
    }

    /// Notes the calls and modules at one level of brackets, and gives the levels inside it.
    fn search(&mut self, mut scope: Scope, names: &mut Vec<String>) -> Vec<Scope> {
        let tokens = tokens(std::mem::take(&mut scope.stream));
        let input = &mut Cursor::new(&tokens, Span::call_site());
        let mut inner = Vec::new();
        // What the attributes of the current item say.
        let mut is_skipped = scope.is_skipped;
        let mut paths = Vec::new();
        while let Some(token) = input.peek(0) {
            input.advance();
            let arguments = input.peek(1).and_then(Token::any_group).filter(|_| input.is("!"));
            if token.is("#") {
                let is_inner = input.eat("!");
                if let Some(attribute) = input.group(Delimiter::Bracket) {
                    is_skipped |= skips(&attribute);
                    scope.is_skipped |= is_inner && is_skipped;
                    paths.extend(path_values(&attribute));
                }
            } else if token.is(MACRO) && input.eat("as") {
                names.extend(input.word().map(str::to_owned));
            } else if let Some(body) = arguments
                && names.iter().any(|name| token.is(name))
            {
                self.calls.push(Call { name: token.span(), body: body.clone(), is_skipped });
                *input = input.ahead(2);
            } else if let Some(arguments) = arguments.filter(|_| token.is("include")) {
                let beside = Module::root(&self.path).folder;
                let file = split(arguments).first().and_then(|file| string(file));
                self.modules.extend(
                    file.map(|file| Module { is_skipped, ..Module::root(&beside.join(file)) }),
                );
            } else if let Some(name) = input.word().filter(|_| token.is("mod")) {
                input.advance();
                let folder = scope.folder.join(name.trim_start_matches("r#"));
                let mut given = paths.iter().map(|path| scope.paths_from.join(path));
                if let Some(body) = input.group(Delimiter::Brace) {
                    let folder = given.next().unwrap_or(folder);
                    let paths_from = folder.clone();
                    inner.push(Scope { stream: body.stream(), folder, paths_from, is_skipped });
                } else {
                    let given = given.map(|path| Module { is_skipped, ..Module::root(&path) });
                    let usual = [folder.with_extension("rs"), folder.join("mod.rs")]
                        .map(|path| Module { path, folder: folder.clone(), is_skipped });
                    self.modules.extend(given.chain(usual));
                }
            } else if let Some(group) = token.any_group() {
                inner.push(Scope { stream: group.stream(), is_skipped, ..scope.clone() });
            }
            if input.follows(";") || (input.follows_braces() && !input.is("else")) {
                is_skipped = scope.is_skipped;
                paths.clear();
            }
        }
        inner
    }
}

#[derive(Clone)]
struct Scope {
    stream: TokenStream,
    folder: PathBuf,
    /// What a `#[path]` here is relative to.
    paths_from: PathBuf,
    is_skipped: bool,
}

/// Whether the brackets of an attribute hold a `rustfmt::skip` that covers this macro.
pub fn skips(attribute: &Group) -> bool {
    let tokens = flattened(&attribute.stream());
    let words: Vec<_> = tokens.iter().filter_map(Token::word).collect();
    let is_for_others = words.contains(&"attributes") || words.contains(&"macros");
    words.windows(2).any(|pair| pair == ["rustfmt", "skip"])
        && (!is_for_others || words.contains(&MACRO))
}

/// Each `path = ".."` in an attribute, which may be a `cfg_attr`.
fn path_values(attribute: &Group) -> Vec<String> {
    let tokens = flattened(&attribute.stream());
    let settings = tokens.windows(3).filter(|three| three[0].is("path") && three[1].is("="));
    settings.filter_map(|three| string(&three[2..])).collect()
}
