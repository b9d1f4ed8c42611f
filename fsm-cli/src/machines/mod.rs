//! The machines that some files declare, each built with those that it uses.

mod cfg;
mod declaration;

pub use cfg::{Build, Settings};
pub use declaration::Declaration;

use crate::package;
use crate::source::{Module, Source};
use anyhow::{Context, Result, anyhow, bail};
use fsm_lang::model::{Machine, StateId};
use fsm_lang::spelling::nearest;
use proc_macro2::{Ident, Span, TokenStream};
use std::path::Path;

#[derive(Default)]
pub struct Catalogue {
    pub declarations: Vec<Declaration>,
    /// The package's files that could not be read, which may be why a machine is missing.
    failures: Vec<anyhow::Error>,
}

impl Catalogue {
    /// The current package's. Outside a package it is empty, and says so when a search fails.
    pub fn of_package() -> Self {
        let mut catalogue = Self::default();
        for source in package::sources().unwrap_or_else(|error| vec![Err(error)]) {
            match source {
                Ok(source) => catalogue.declarations.extend(Declaration::all_in(&source)),
                Err(error) => catalogue.failures.push(error),
            }
        }
        catalogue
    }

    /// Adds a file, which need not be the package's, and gives its name in the catalogue.
    pub fn add(&mut self, path: &Path) -> Result<String> {
        let real = path.canonicalize().ok();
        let mut known = self.declarations.iter().map(|declaration| &declaration.file);
        if let Some(file) = known.find(|file| Path::new(file).canonicalize().ok() == real) {
            return Ok(file.clone());
        }
        self.declarations.extend(Declaration::all_in(&Source::read(Module::root(path))?));
        Ok(path.display().to_string())
    }

    pub fn named<'c>(&'c self, name: &str) -> Vec<&'c Declaration> {
        self.declarations.iter().filter(|declaration| declaration.name == name).collect()
    }

    /// Says that no machine has this name, and what may have been meant.
    pub fn unknown(&self, name: &str) -> String {
        let mut names: Vec<_> = self.declarations.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let near: Vec<_> = nearest(name, names.clone()).into_iter().map(|it| names[it]).collect();
        let advice = match (near.as_slice(), names.len()) {
            ([], 1..=12) => format!("; it has `{}`", names.join("`, `")),
            ([], _) => String::new(),
            _ => format!("; did you mean `{}`?", near.join("` or `")),
        };
        format!("this package has no machine `{name}`{advice}{}", self.unread())
    }

    pub fn unread(&self) -> String {
        self.failures.iter().map(|error| format!("\nnote: {error:#}")).collect()
    }

    pub fn build(&self, declaration: &Declaration, settings: &mut Settings) -> Result<Machine> {
        let mut input = TokenStream::new();
        let mut wanted = vec![(declaration.name.clone(), declaration)];
        let mut done = 0;
        while let Some((name, host)) = wanted.get(done).cloned() {
            let tokens = settings.resolve(host.renamed(&name))?;
            for path in declaration::uses(&tokens) {
                let used = self.used(host, &path)?;
                let name = path[path.len() - 1].clone();
                match wanted.iter().find(|(other, _)| *other == name) {
                    None => wanted.push((name, used)),
                    Some((_, other)) if std::ptr::eq(*other, used) => {}
                    Some((_, other)) => bail!(
                        "{} and {} are both used as `{name}`; import one under another name",
                        other.place(),
                        used.place()
                    ),
                }
            }
            input.extend(tokens);
            done += 1;
        }
        let machines = fsm_lang::models(input).map_err(|error| {
            let file = self.file_of(error.span()).unwrap_or(&declaration.file);
            anyhow!("{file}:{}: {error}", error.span().start().line)
        })?;
        let own = machines.into_iter().find(|it| it.name_of(StateId::ROOT) == declaration.name);
        let mut own = own.with_context(|| {
            format!("{}: its `cfg` does not hold; see `--features`", declaration.place())
        })?;
        // A picture names a used machine as it is declared, not as it was imported.
        for used in &mut own.reuse.uses {
            if let Some((_, declared)) = wanted.iter().find(|(name, _)| used.machine == name) {
                used.machine = Ident::new(&declared.name, declared.span);
            }
        }
        Ok(own)
    }

    pub fn file_of(&self, span: Span) -> Option<&str> {
        let text = span.file();
        self.declarations.iter().find(|it| it.span.file() == text).map(|it| it.file.as_str())
    }

    /// The machine that a `use` in `host` names. Nothing resolves paths here, so of several with
    /// one name it is the one whose file the path, or the host's import of it, has most of.
    fn used(&self, host: &Declaration, path: &[String]) -> Result<&Declaration> {
        let imported = host.imports.get(&path[0]).map(|start| [start, &path[1..]].concat());
        let path = imported.as_deref().unwrap_or(path);
        let (name, modules) = path.split_last().expect("a path has a name");
        let fit = |other: &Declaration| {
            let file = Path::new(&other.file).with_extension("");
            let shared = modules.iter().filter(|&it| file.iter().any(|part| part == it.as_str()));
            let folders = Path::new(&other.file).iter().zip(Path::new(&host.file));
            let nearness = folders.take_while(|(a, b)| a == b).count();
            let in_same_call = other.file == host.file && other.call == host.call;
            (!std::ptr::eq(other, host), shared.count(), nearness, in_same_call)
        };
        let mut candidates = self.named(name);
        let best = candidates.iter().map(|it| fit(it)).max();
        candidates.retain(|it| Some(fit(it)) == best);
        match candidates.as_slice() {
            [only] => Ok(only),
            [] => {
                bail!("{}: `{}` uses `{name}`, but {}", host.place(), host.name, self.unknown(name))
            }
            _ => bail!(
                "{}: `use {name}` could mean any of these:{}",
                host.place(),
                listed(&candidates)
            ),
        }
    }
}

/// A line for each.
pub fn listed(declarations: &[&Declaration]) -> String {
    declarations.iter().map(|it| format!("\n    {}  {}", it.place(), it.name)).collect()
}
