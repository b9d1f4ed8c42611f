//! The machines that one macro call can use, and the order in which its own are built.

use super::adapt::foreign_types;
use super::parcel::{Export, Link, Parcel, SharedFunction, Size};
use super::serde_paths::{self, SerdePath, derives};
use super::splice::splice;
use super::uses::Reuse;
use crate::errors::Errors;
use crate::syntax::{Declarations, MachineDecl, Setting, UseDecl};
use crate::user_code::{flattened, name_lifetimes, plain, source_text, tokens};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Each takes one of the compiler's 128 levels of macro recursion.
const MAX_IMPORTS: usize = 48;

pub struct Library {
    /// The names of the call's own machines.
    near: HashSet<String>,
    /// Whether a path's last name says which machine it is, as it must where nothing resolves paths.
    goes_by_name: bool,
    /// The near machines that others use.
    wanted: HashSet<String>,
    parcels: HashMap<String, Rc<Parcel>>,
    /// Those of the machine that was spliced last.
    links: Vec<Link>,
    size: Size,
    serde_paths: Vec<SerdePath>,
}

impl Library {
    pub fn new(machines: &[MachineDecl], goes_by_name: bool) -> Self {
        let mut library = Self {
            near: machines.iter().map(|machine| plain(&machine.body.name)).collect(),
            goes_by_name,
            wanted: HashSet::new(),
            parcels: HashMap::new(),
            links: Vec::new(),
            size: Size::default(),
            serde_paths: Vec::new(),
        };
        let uses = machines.iter().flat_map(|machine| machine.body.uses());
        library.wanted = uses.filter_map(|written| library.near_name(written)).collect();
        library
    }

    fn near_name(&self, written: &UseDecl) -> Option<String> {
        let path = tokens(written.path.clone());
        let is_local = path.len() == 1 || path.len() == 4 && path[0].is("self");
        Some(plain(&written.name))
            .filter(|name| (is_local || self.goes_by_name) && self.near.contains(name))
    }

    /// Takes in the machines that are declared elsewhere. If they have not come yet, this gives the
    /// call that fetches them: the macro that `export` declares for each adds its parcel, and
    /// calls the next.
    pub fn import(&mut self, declarations: &Declarations) -> Option<TokenStream> {
        let Declarations { krate, machines, source, imports } = declarations;
        let mut known = HashSet::new();
        let mut far: Vec<_> = machines.iter().flat_map(|machine| machine.body.uses()).collect();
        far.retain(|it| self.near_name(it).is_none() && known.insert(source_text(&it.path)));
        if let Some(excess) = far.get(MAX_IMPORTS) {
            let message = format!(
                "one `state_machine!` uses at most {MAX_IMPORTS} machines from outside it; split it"
            );
            return Some(syn::Error::new(excess.span, message).into_compile_error());
        }
        if let Some(imports) = imports {
            let parcels = tokens(imports.clone());
            for (position, written) in far.iter().enumerate() {
                let Some(parcel) = parcels.get(position).and_then(Parcel::read) else {
                    let message =
                        "this machine comes from another version of `fsm-core`; depend on one";
                    return Some(syn::Error::new(written.span, message).into_compile_error());
                };
                self.parcels.insert(source_text(&written.path), Rc::new(parcel));
            }
            return None;
        }
        let (paths, answers, source) =
            (far.iter().map(|it| &it.path), &source.answers, &source.tokens);
        (!far.is_empty()).then(|| {
            quote! {
                #krate::__private::a_used_machine_must_be_in_scope_and_have_fsm_export! {
                    #([#paths])* [#krate::__private::imported] [#(#answers)*] { #source }
                }
            }
        })
    }

    /// Removes the first machine that uses none of the others.
    pub fn take_ready(
        &self,
        waiting: &mut Vec<MachineDecl>,
        errors: &mut Errors,
    ) -> Option<MachineDecl> {
        let awaited = |position: usize| {
            waiting[position].body.uses().into_iter().find_map(|written| {
                let name = self.near_name(written).filter(|it| !self.parcels.contains_key(it))?;
                Some((waiting.iter().position(|it| plain(&it.body.name) == name)?, written.span))
            })
        };
        waiting.first()?;
        let mut path: Vec<(usize, Span)> = Vec::new();
        let mut current = 0;
        while let Some((next, span)) = awaited(current) {
            path.push((current, span));
            if let Some(start) = path.iter().position(|(earlier, _)| *earlier == next) {
                let names = path[start..].iter().map(|(it, _)| plain(&waiting[*it].body.name));
                let message = format!(
                    "a machine cannot contain itself, but `{}` uses `{}`; remove one `use`",
                    waiting[current].body.name,
                    names.collect::<Vec<_>>().join("`, which uses `"),
                );
                errors.add(span, message);
                break;
            }
            current = next;
        }
        Some(waiting.remove(current))
    }

    pub fn splice(&mut self, machine: &mut MachineDecl, errors: &mut Errors) -> Reuse {
        let mut links: Vec<Link> = Vec::new();
        for written in machine.body.uses() {
            let (key, near) = (source_text(&written.path), self.near_name(written));
            if let Some(parcel) = self.parcels.get(near.as_ref().unwrap_or(&key))
                && links.iter().all(|link| link.key != key)
            {
                links.push(Link { key, is_near: near.is_some(), parcel: parcel.clone() });
            }
        }
        let (mut reuse, size) = splice(machine, &links, errors);
        reuse.is_shared = self.is_wanted(machine) && machine.generics.params.is_empty();
        self.serde_paths = serde_paths::redirect(machine, None);
        if !derives(machine, "Serialize") && !derives(machine, "Deserialize") {
            serde_paths::strip(machine);
        }
        (self.links, self.size) = (links, size);
        reuse
    }

    fn is_wanted(&self, machine: &MachineDecl) -> bool {
        is_exported(machine) || self.wanted.contains(&plain(&machine.body.name))
    }

    /// Lets others use the machine that was spliced last.
    pub fn add(
        &mut self,
        machine: &mut MachineDecl,
        functions: Vec<SharedFunction>,
        is_broken: bool,
    ) -> Option<Export> {
        if !self.is_wanted(machine) {
            return None;
        }
        let source = machine.source.clone();
        let size = Size { tokens: self.size.tokens + flattened(&source.tokens).len(), ..self.size };
        let parcel =
            Rc::new(Parcel { source, links: self.links.clone(), functions, is_broken, size });
        self.parcels.insert(plain(&machine.body.name), parcel.clone());
        is_exported(machine).then(|| {
            let types = foreign_types(machine).into_iter();
            let types = types.map(|ty| name_lifetimes(ty, "'event", &mut None)).collect();
            Export {
                parcel: parcel.to_token_stream(),
                types,
                serde_paths: std::mem::take(&mut self.serde_paths),
            }
        })
    }
}

fn is_exported(machine: &MachineDecl) -> bool {
    machine.body.attrs.options.iter().any(|(_, setting)| matches!(setting, Setting::Export))
}
