//! How the code at one spot in a generated function reaches the machine's data.
//!
//! The active leaf's struct is `state`, that of one of its regions `inner`, then `inner2` and so
//! on. A typestate method has `self` for `state`.

use super::emitter::Emitter;
use super::tokens::*;
use crate::gather::Gather;
use crate::model::StateId;
use crate::plan::{Condition, Slot, SlotKind};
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

/// A local that lasts one call and is lent to each private method of the dispatcher.
pub struct Scratch {
    pub name: TokenStream,
    pub ty: TokenStream,
    pub empty: TokenStream,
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

    pub fn raised_scratch(&self) -> Scratch {
        let (runtime, event) = (&self.runtime, &self.event_type);
        let capacity = number(self.plan.raised_capacity);
        let ty = quote!(#runtime::Raised<#event, #capacity>);
        Scratch { name: quote!(raised), ty, empty: quote!(#runtime::Raised::empty()) }
    }

    pub fn notify_scratch(&self) -> Option<Scratch> {
        let states = &self.state_enum;
        let ty = quote!(impl ::core::ops::FnMut(#states));
        self.plan.notifies_run().then(|| Scratch {
            name: quote!(notify),
            ty,
            empty: quote!(|_| {}),
        })
    }

    /// The raised events, and the states whose `update` hook has run in this stay.
    pub fn step_scratch(&self) -> Vec<Scratch> {
        let raised = self.plan.raises().then(|| self.raised_scratch());
        let updated = self.plan.tracks_updates().then(|| {
            let (runtime, words) = (&self.runtime, self.flag_words(&self.plan.updating_states));
            let (ty, empty) =
                (quote!(#runtime::Flags<#words>), quote!(#runtime::Flags::<#words>::empty()));
            Scratch { name: quote!(updated), ty, empty }
        });
        raised.into_iter().chain(updated).gather()
    }

    pub fn scratch(&self) -> Vec<Scratch> {
        self.step_scratch().into_iter().chain(self.notify_scratch()).gather()
    }

    pub fn flag_words(&self, states: &[StateId]) -> proc_macro2::Literal {
        number(states.len().div_ceil(32))
    }

    /// The scratch and the context, as the last parameters of a private method.
    pub fn step_params(&self) -> TokenStream {
        let (scratch, context) =
            (self.scratch().into_iter().map(Scratch::param), &self.context_params);
        quote!(#(#scratch)* #context)
    }
}

impl Scratch {
    pub fn param(self) -> TokenStream {
        let Self { name, ty, .. } = self;
        quote!(#name: &mut #ty,)
    }

    pub fn declaration(self) -> TokenStream {
        let Self { name, empty, .. } = self;
        quote!(let #name = &mut #empty;)
    }
}

impl Scope<'_> {
    /// The arguments for [`Emitter::step_params`].
    pub fn step_args(&self) -> TokenStream {
        let scratch = self.scratch().into_iter().map(|scratch| self.lend(scratch));
        let context = &self.context_args;
        quote!(#(#scratch,)* #context)
    }

    pub fn lend(&self, Scratch { name, empty, .. }: Scratch) -> TokenStream {
        if self.has_scratch { name } else { quote!(&mut #empty) }
    }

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
        let mut regions: Vec<_> = regions.map(|&it| self.visit_region(it, order, code)).gather();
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
        let cases = leaves.map(|leaf| (leaf, self.visit(leaf, order, code))).gather();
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

    pub fn test(&self, condition: &Condition) -> TokenStream {
        let tests =
            |parts: &[Condition]| parts.iter().map(|part| self.test(part)).gather::<Vec<_>>();
        match condition {
            Condition::Always => quote!(true),
            Condition::Never => quote!(false),
            &Condition::Active { region, state } => {
                let place = self.place(Slot::region(self.machine, region));
                let pattern = self.active_pattern(region, state);
                quote!(::core::matches!(#place, #pattern))
            }
            &Condition::NotPaused { holder, interrupt } => {
                // Its own slot would not tell, since one built by `in_*` has paused nothing.
                let layout = &self.plan.layout;
                let tests = layout.owned_by(holder).iter().filter_map(|&slot| {
                    let SlotKind::Paused(above) = slot.kind else { return None };
                    let leaves =
                        layout.pausable[&above].range(interrupt..=self.machine[interrupt].last);
                    let names: Vec<_> = leaves.map(|&leaf| self.state_name(leaf)).gather();
                    let (place, paused) = (self.place(slot), self.paused_enum(above));
                    let pattern = some(quote!(#(#paused::#names { .. })|*));
                    (!names.is_empty()).then(|| quote!(!::core::matches!(#place, #pattern)))
                });
                quote!(#(#tests)&&*)
            }
            &Condition::Occupied(slot) => {
                let place = self.place(slot);
                quote!(#place.is_some())
            }
            Condition::All(parts) => {
                let parts = tests(parts);
                quote!((#(#parts)&&*))
            }
            Condition::Any(parts) => {
                let parts = tests(parts);
                quote!((#(#parts)||*))
            }
        }
    }

    /// `then` or `otherwise`, with a test only if it is not known which.
    pub fn branch_on(
        &self,
        condition: &Condition,
        then: TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        match condition {
            Condition::Always => then,
            Condition::Never => otherwise,
            _ => if_else(self.test(condition), then, otherwise),
        }
    }

    /// The values of a region's enum in which `state` is active.
    pub fn active_pattern(&self, region: StateId, state: StateId) -> TokenStream {
        let machine = self.machine;
        let leaf = machine.leaf_in(region, state);
        if leaf == state {
            let variants = machine.leaves(state).into_iter().map(|leaf| self.variant(leaf));
            return quote!(#(#variants(_))|*);
        }
        let inner = machine.child_holding(leaf, state);
        let (variant, name) = (self.variant(leaf), mention(&machine[leaf].struct_name));
        let field = self.plan.layout.name(Slot::region(machine, inner));
        let pattern = self.active_pattern(inner, state);
        quote!(#variant(#name { #field: #pattern, .. }))
    }
}
