//! How the code at one spot in a generated function reaches the machine's data.
//!
//! The active leaf's struct is `state`, that of one of its regions `inner`, then `inner2` and so
//! on. A typestate method has `self` for `state`.

use super::emitter::Emitter;
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::plan::Slot;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

#[derive(Clone)]
pub struct Scope<'e> {
    emitter: &'e Emitter<'e>,
    /// The dispatcher, as a reference, or `None` where there is only a struct.
    pub whole: Option<TokenStream>,
    /// The struct of the machine's active leaf.
    pub top: TokenStream,
    /// `&` or `&mut`.
    pub reference: TokenStream,
    /// The slots of this many levels of regions are `&mut` locals, not fields of a struct.
    pub local_levels: usize,
    /// What to return for `error`, where `?` will not do.
    pub on_error: Option<TokenStream>,
    /// Whether the locals of [`Emitter::scratch`] exist.
    pub has_scratch: bool,
    /// The statement that starts the next round of a settling or an update, once an arm has fired.
    pub again: TokenStream,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// A site, then its regions.
    Inwards,
    /// The regions, then their site.
    Outwards,
    /// The exact reverse of `Inwards`.
    Backwards,
}

impl<'e> std::ops::Deref for Scope<'e> {
    type Target = Emitter<'e>;

    fn deref(&self) -> &Emitter<'e> {
        self.emitter
    }
}

impl Emitter<'_> {
    /// The scope of a method of the dispatcher that takes `&mut self`.
    pub fn in_dispatcher(&self) -> Scope<'_> {
        Scope { whole: Some(quote!(self)), has_scratch: true, ..self.in_struct(quote!(state)) }
    }

    /// The scope of a method of the dispatcher that takes `&self`.
    pub fn in_query(&self) -> Scope<'_> {
        Scope { reference: quote!(&), ..self.in_dispatcher() }
    }

    pub fn in_struct(&self, top: TokenStream) -> Scope<'_> {
        let (whole, on_error, reference) = (None, None, quote!(&mut));
        Scope {
            emitter: self,
            whole,
            top,
            reference,
            local_levels: 0,
            on_error,
            has_scratch: false,
            again: quote!(continue;),
        }
    }
}

impl Scope<'_> {
    /// The struct of the active leaf of the region that `state` is in.
    pub fn holder(&self, state: StateId) -> TokenStream {
        match self.plan.level(state) {
            0 => self.top.clone(),
            1 => quote!(inner),
            level => format_ident!("inner{level}").into_token_stream(),
        }
    }

    pub fn place(&self, slot: Slot) -> TokenStream {
        let name = self.plan.layout.name(slot);
        if self.plan.level(slot.owner) < self.local_levels {
            let name = local(name);
            return quote!(*#name);
        }
        let holder = self.holder(slot.owner);
        quote!(#holder.#name)
    }

    /// The place of what a state remembers, if anything asks for its history.
    pub fn memory(&self, state: StateId) -> Option<TokenStream> {
        let position = number(self.plan.layout.remembering.binary_search(&state).ok()?);
        let history = self.place(Slot::HISTORY);
        Some(quote!(#history[#position]))
    }

    pub fn borrow(&self, slot: Slot) -> TokenStream {
        let (reference, place) = (&self.reference, self.place(slot));
        quote!(#reference #place)
    }

    /// A reference to the enum of a region's leaves.
    pub fn region(&self, region: StateId) -> TokenStream {
        match region {
            StateId::ROOT => self.whole.to_token_stream(),
            _ => self.borrow(Slot::region(self.machine, region)),
        }
    }

    fn leaf_pattern(&self, leaf: StateId) -> TokenStream {
        let holder = if self.plan.is_empty(leaf) { quote!(_) } else { self.holder(leaf) };
        let variant = self.variant(leaf);
        quote!(#variant(#holder))
    }

    /// Runs the case of the region's active leaf, with its struct in scope.
    pub fn match_leaves(
        &self,
        region: StateId,
        mut cases: Vec<(StateId, TokenStream)>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        cases.retain(|(_, code)| !code.is_empty());
        let scrutinee = self.region(region);
        let is_exhaustive = cases.len() == self.leaf_counts[region.0];
        match &cases[..] {
            [] => otherwise.clone(),
            [(leaf, code)] if !is_exhaustive && otherwise.is_empty() => {
                let pattern = self.leaf_pattern(*leaf);
                quote!(if let #pattern = #scrutinee { #code })
            }
            _ => {
                let patterns = cases.iter().map(|(leaf, _)| self.leaf_pattern(*leaf));
                let bodies = cases.iter().map(|(_, code)| code);
                let otherwise = (!is_exhaustive).then(|| quote!(_ => { #otherwise }));
                quote!(match #scrutinee { #(#patterns => { #bodies })* #otherwise })
            }
        }
    }

    /// [`Self::match_leaves`] for a region that may be inactive, from the regions of `level` in.
    pub fn match_nested(
        &self,
        level: usize,
        mut region: StateId,
        cases: Vec<(StateId, TokenStream)>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let mut code = self.match_leaves(region, cases, otherwise);
        while self.plan.level(region) > level {
            let parallel = self.machine.parent(region);
            region = self.machine.region_of(parallel);
            code = self.match_leaves(region, vec![(parallel, code)], otherwise);
        }
        code
    }

    /// Runs `code` for a site and for the active sites in its regions, but for those that it
    /// answers with `None`.
    pub fn visit(
        &self,
        site: StateId,
        order: Order,
        code: &dyn Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let Some(own) = code(site) else { return TokenStream::new() };
        let regions = self.machine.regions(site).iter();
        let mut regions: Vec<_> = regions.map(|&it| self.visit_region(it, order, code)).collect();
        if order == Order::Backwards {
            regions.reverse();
        }
        match order {
            Order::Inwards => quote!(#own #(#regions)*),
            Order::Outwards | Order::Backwards => quote!(#(#regions)* #own),
        }
    }

    pub fn visit_region(
        &self,
        region: StateId,
        order: Order,
        code: &dyn Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let leaves = self.machine.leaves(region).into_iter();
        let cases = leaves.map(|leaf| (leaf, self.visit(leaf, order, code))).collect();
        self.match_leaves(region, cases, &TokenStream::new())
    }

    /// `code`, with the structs of a site that is known to be active in scope.
    pub fn at(&self, site: StateId, code: TokenStream) -> TokenStream {
        self.at_from(usize::from(self.whole.is_none()), site, code)
    }

    /// [`Self::at`], where the structs outside `level` are in scope already.
    pub fn at_from(&self, level: usize, site: StateId, code: TokenStream) -> TokenStream {
        if code.is_empty() {
            return code;
        }
        let leaves = self.machine.path(site).into_iter().filter(|&it| !self.machine.is_group(it));
        let bindings = leaves.skip(level).map(|leaf| {
            let (pattern, unreachable) = (self.leaf_pattern(leaf), unreachable());
            let region = self.region(self.machine.region_of(leaf));
            quote!(let #pattern = #region else { #unreachable };)
        });
        quote!(#(#bindings)* #code)
    }
}
