//! Answers `cfg` as a debug build for this computer would.

use crate::package;
use anyhow::{Context, Result, ensure};
use fsm_lang::user_code::{Token, regroup, split, stream, tokens};
use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::process::Command;

/// The compiler's own limit is lower.
const MAX_BRACKETS: usize = 256;

#[derive(clap::Args)]
pub struct Build {
    /// Features to take as enabled, besides the default ones
    #[arg(short = 'F', long, value_delimiter = ',')]
    features: Vec<String>,
    /// Another condition to take as true, such as `test`
    #[arg(long, value_name = "CONDITION")]
    cfg: Vec<String>,
}

pub struct Settings<'b> {
    build: &'b Build,
    /// Found only once a declaration asks.
    holding: Option<BTreeSet<String>>,
    /// The conditions that have been asked about.
    pub asked: BTreeSet<String>,
    /// Those that get the opposite answer.
    pub flipped: BTreeSet<String>,
}

impl<'b> Settings<'b> {
    pub fn new(build: &'b Build) -> Self {
        Self { build, holding: None, asked: BTreeSet::new(), flipped: BTreeSet::new() }
    }

    /// The same tokens with no `cfg_attr`, and no `cfg` but `cfg(any())`.
    pub fn resolve(&mut self, code: TokenStream) -> Result<TokenStream> {
        self.resolve_at(0, code)
    }

    fn resolve_at(&mut self, depth: usize, code: TokenStream) -> Result<TokenStream> {
        ensure!(depth < MAX_BRACKETS, "brackets nest more than {MAX_BRACKETS} deep");
        let mut resolved = Vec::new();
        for tree in code {
            let follows_hash =
                matches!(resolved.last(), Some(TokenTree::Punct(it)) if it.as_char() == '#');
            match tree {
                TokenTree::Group(group)
                    if follows_hash && group.delimiter() == Delimiter::Bracket =>
                {
                    resolved.pop();
                    for attribute in self.attributes(tokens(group.stream()))? {
                        resolved.push(Punct::new('#', Spacing::Alone).into());
                        resolved.push(regroup(&group, Delimiter::Bracket, attribute).into());
                    }
                }
                TokenTree::Group(group) => {
                    let inside = self.resolve_at(depth + 1, group.stream())?;
                    resolved.push(regroup(&group, group.delimiter(), inside).into());
                }
                other => resolved.push(other),
            }
        }
        Ok(resolved.into_iter().collect())
    }

    fn attributes(&mut self, attribute: Vec<Token>) -> Result<Vec<TokenStream>> {
        let mut pending = vec![attribute];
        let mut attributes = Vec::new();
        while let Some(attribute) = pending.pop() {
            let arguments = call(&attribute).map(|(name, list)| (name, split(list)));
            match arguments.as_ref().map(|(name, list)| (*name, list.as_slice())) {
                Some(("cfg", [condition])) if self.holds(condition)? => {}
                Some(("cfg", [_])) => {
                    attributes.push("cfg(any())".parse().expect("these are tokens"))
                }
                Some(("cfg_attr", [condition, inner @ ..])) => {
                    if self.holds(condition)? {
                        pending.extend(inner.iter().rev().cloned());
                    }
                }
                _ => attributes.push(stream(&attribute)),
            }
        }
        Ok(attributes)
    }

    fn holds(&mut self, condition: &[Token]) -> Result<bool> {
        if let Some((name, list)) = call(condition) {
            let answers =
                split(list).iter().map(|it| self.holds(it)).collect::<Result<Vec<_>>>()?;
            return Ok(match name {
                "all" => !answers.contains(&false),
                "any" => answers.contains(&true),
                _ => !answers.contains(&true),
            });
        }
        let name: String = condition.iter().map(|token| token.tree.to_string()).collect();
        if let Ok(constant) = name.parse() {
            return Ok(constant);
        }
        let holding = match &mut self.holding {
            Some(holding) => holding,
            unknown => unknown.insert(self.build.holding()?),
        };
        let holds = holding.contains(&name) != self.flipped.contains(&name);
        self.asked.insert(name);
        Ok(holds)
    }
}

impl Build {
    fn holding(&self) -> Result<BTreeSet<String>> {
        let rustc = Command::new("rustc").args(["--print", "cfg"]).output();
        let printed = rustc.context("cannot ask rustc which `cfg` conditions hold")?.stdout;
        let mut holding: BTreeSet<_> =
            String::from_utf8(printed)?.lines().map(str::to_owned).collect();
        holding.extend(self.cfg.iter().map(|condition| condition.replace(' ', "")));
        // A file outside any package has only the features that are given.
        let packages = package::packages(&std::env::current_dir()?).unwrap_or_default();
        let mut pending: Vec<_> =
            self.features.iter().flat_map(|it| it.split_whitespace()).collect();
        pending.push("default");
        while let Some(feature) = pending.pop() {
            if holding.insert(format!("feature=\"{feature}\"")) {
                let implied = packages.iter().filter_map(|it| it.features.get(feature)).flatten();
                pending.extend(implied.filter_map(|it| it.split('/').next()));
            }
        }
        Ok(holding)
    }
}

/// The parts of `name(..)`.
fn call(tokens: &[Token]) -> Option<(&str, &Group)> {
    let [name, list] = tokens else { return None };
    name.word().zip(list.group(Delimiter::Parenthesis))
}
