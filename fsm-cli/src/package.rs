//! The current package, and its source files.

use crate::source::{Module, Source};
use anyhow::{Context, Result};
use cargo_metadata::{MetadataCommand, Package};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The nearest `Cargo.toml` in `folder` or above it.
pub fn manifest(folder: &Path) -> Result<PathBuf> {
    let folder = folder.canonicalize()?;
    let mut manifests = folder.ancestors().map(|folder| folder.join("Cargo.toml"));
    manifests.find(|path| path.is_file()).with_context(|| {
        format!("there is no Cargo.toml in {} or above it; run this in a package", folder.display())
    })
}

/// The package that holds `folder`; in a workspace's folder that is no package's, all its members.
pub fn packages(folder: &Path) -> Result<Vec<Package>> {
    let manifest = manifest(folder)?;
    let all = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?.packages;
    let is_own =
        |package: &Package| package.manifest_path.canonicalize().is_ok_and(|path| path == manifest);
    let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_own);
    Ok(if own.is_empty() { others } else { own })
}

/// Each file that the current package's targets reach by `mod` or `include!`, under any `cfg`.
///
/// A file that cannot be read is an error in the list, so that the others can still be used.
pub fn sources() -> Result<Vec<Result<Source>>> {
    let here = std::env::current_dir()?.canonicalize()?;
    let packages = packages(&here)?;
    let targets = packages.iter().flat_map(|package| &package.targets);
    let mut pending: Vec<_> =
        targets.rev().map(|target| Module::root(target.src_path.as_std_path())).collect();
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    while let Some(module) = pending.pop() {
        // A module has several possible files, and under a false `cfg` it needs none.
        let Ok(path) = module.path.canonicalize() else { continue };
        if seen.insert(path.clone()) {
            let path = path.strip_prefix(&here).unwrap_or(&path).to_owned();
            let source = Source::read(Module { path, ..module });
            pending.extend(source.iter().flat_map(|source| source.modules.iter().rev().cloned()));
            sources.push(source);
        }
    }
    Ok(sources)
}
