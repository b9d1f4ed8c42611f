//! What is left of each `use` once it is spliced.

use super::parcel::{Export, SharedFunction};
use crate::syntax::{Code, UseId};
use crate::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

/// What a machine takes from others, and gives to them.
#[derive(Default)]
pub struct Reuse {
    /// Its own, and those in the machines that it uses.
    pub uses: Vec<Use>,
    /// Whether other machines call its code.
    pub is_shared: bool,
    /// Whether a reported mistake may keep the calls from fitting what they call.
    pub is_broken: bool,
    pub export: Option<Export>,
}

pub struct Use {
    /// The machine's own name, where the `use` names it.
    pub machine: Ident,
    pub path: TokenStream,
    /// Whether it is declared in the same macro call as its host.
    pub is_near: bool,
    /// The `use` that brought its host, unless that is the machine being built.
    pub outer: Option<UseId>,
    pub(crate) arguments: Vec<Code>,
    pub(crate) prefix: Option<Ident>,
    /// Each of its events, and what its host calls that.
    pub events: Vec<(Ident, Ident)>,
    pub(crate) functions: Vec<SharedFunction>,
}

impl Reuse {
    /// The `use` that brought an item, then the one that brought that, and so on.
    pub(crate) fn chain(&self, origin: Option<UseId>) -> impl Iterator<Item = UseId> {
        std::iter::successors(origin, |id| self.uses[id.0].outer)
    }

    /// The machine's own `use` by which an item came.
    pub fn direct(&self, origin: Option<UseId>) -> Option<UseId> {
        self.chain(origin).last()
    }

    /// Whether code from one origin can know of an item from another.
    pub(crate) fn knows(&self, code: Option<UseId>, item: Option<UseId>) -> bool {
        code.is_none_or(|code| self.chain(item).any(|it| it == code))
    }

    /// What the machine calls a state that an item names.
    pub(crate) fn state_name(&self, origin: Option<UseId>, name: &Ident) -> Ident {
        self.chain(origin).fold(name.clone(), |name, id| self.uses[id.0].prefixed(&name))
    }

    pub(crate) fn event_name(&self, origin: Option<UseId>, name: &Ident) -> Ident {
        self.chain(origin).fold(name.clone(), |name, id| {
            let found = self.uses[id.0].events.iter().find(|(own, _)| plain(own) == plain(&name));
            found.map_or(name.clone(), |(_, new)| format_ident!("{}", new, span = name.span()))
        })
    }
}

impl Use {
    pub(super) fn prefixed(&self, state: &Ident) -> Ident {
        let Some(prefix) = &self.prefix else { return state.clone() };
        format_ident!("{}{}", prefix, state, span = state.span())
    }
}
