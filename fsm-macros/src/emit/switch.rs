//! A whole transition, and the switch at its centre.

use super::arrive::Stage;
use super::build::{Builder, Prepared};
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{EventId, Route, StateId, Value};
use fsm_lang::plan::{Handover, Slot, SlotKind, Transition, TransitionKind};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// A region's next value, and the [`Handover`] of its old one as code.
struct Rebuilt {
    /// Takes apart the old leaf's regions, as far in as a field is moved from.
    unpack: TokenStream,
    value: TokenStream,

    consumed: Vec<TokenStream>,

    dropped: Vec<TokenStream>,
    uses_old: bool,
}

impl Scope<'_> {
    /// A transition in place, once the arm's outputs are in their locals. `at_switch` runs when
    /// nothing can keep the switch from happening.
    pub fn transition(
        &self,
        transition: &Transition,
        event: Option<EventId>,
        at_switch: TokenStream,
    ) -> TokenStream {
        let (prepare, leave) = (self.prepare(transition).code, self.leave(transition));
        // Leaving the regions borrows them anew, which ends the borrow of the site's struct.
        let at_switch =
            self.at_from(self.plan.level(transition.from) + 1, transition.site, at_switch);
        let switch = self.switch(transition);
        let arrive = match transition.kind {
            TransitionKind::Move { to, otherwise } => {
                self.finish_move(transition, event, to, otherwise)
            }
            _ => self.arrive(&self.arrival(transition, event), &Stage::ALL),
        };
        quote!(#prepare #leave #at_switch #switch #arrive)
    }

    /// A transition that consumes `self`: its statements, and then the new leaf's struct.
    pub fn transition_by_value(
        &self,
        transition: &Transition,
        route: &Route,
        event: EventId,
    ) -> (TokenStream, TokenStream) {
        let (prepare, leave) = (self.prepare(transition).code, self.leave(transition));
        let Rebuilt { value, dropped, .. } = self.rebuild(transition, route, &quote!(self), true);
        let arrival = self.arrival(transition, Some(event));
        let arrive = self.in_struct(quote!(next)).arrive(&arrival, &Stage::ALL);
        let drop = (!dropped.is_empty()).then(|| quote!(let _ = (#(#dropped,)*);));
        if arrive.is_empty() && dropped.len() <= 1 {
            return (quote!(#prepare #leave), value);
        }
        let mutable = (!arrive.is_empty()).then(|| quote!(mut));
        (quote!(#prepare #leave let #mutable next = #value; #drop #arrive), quote!(next))
    }

    fn builder<'a>(&'a self, route: &'a Route) -> Builder<'a> {
        Builder {
            scope: self,
            domain: Some(route.domain),
            places: &route.places,
            values: &route.values,
        }
    }

    /// Computes the defaults and the history of the states to enter.
    pub fn prepare(&self, transition: &Transition) -> Prepared {
        transition
            .route()
            .map(|route| self.builder(route).prepare(&route.entry))
            .unwrap_or_default()
    }

    /// Replaces the leaf of the transition's region. The structs around that region are in scope.
    pub fn switch(&self, transition: &Transition) -> TokenStream {
        let (runtime, region) = (&self.runtime, self.region(transition.region));
        let mut binding = None;
        let next = match (transition.route(), transition.kind) {
            (Some(route), kind) => {
                let Rebuilt { unpack, value, consumed, dropped, uses_old } =
                    self.rebuild(transition, route, &quote!(old), false);
                if !uses_old {
                    let place = match transition.region {
                        StateId::ROOT => quote!(*#region),
                        inner => self.place(Slot::region(self.machine, inner)),
                    };
                    return quote!(#place = #value;);
                }
                let mut left = tuple(dropped);
                if matches!(kind, TransitionKind::Move { .. }) {
                    let names = self.consumed_locals(transition, route);
                    binding = Some(quote!(let (#(#names,)* _) =));
                    left = quote!((#(#consumed,)* #left,));
                }
                quote!(#unpack (#value, #left))
            }
            (None, _) => self.resume(transition),
        };
        let (binding, unreachable) = (binding.unwrap_or_else(|| quote!(let _ =)), unreachable());
        let from = self.variant(transition.from);
        quote! {
            #binding #runtime::switch(#region, |leaf| match leaf {
                #from(old) => { #next }
                _ => #unreachable,
            });
        }
    }

    fn rebuild(
        &self,
        transition: &Transition,
        route: &Route,
        old: &TokenStream,
        bare: bool,
    ) -> Rebuilt {
        let (machine, layout) = (self.machine, &self.plan.layout);
        let Handover { kept, consumed, unpacked, dropped, uses_old } =
            self.plan.handover(transition, route);
        let outer_level = self.plan.level(transition.from);
        let holder = |level: usize| match level - outer_level {
            0 => old.clone(),
            depth => format_ident!("old{depth}").into_token_stream(),
        };
        let take = |slot: Slot, span: Span| {
            let holder = holder(self.plan.level(slot.owner));
            let mut name = layout.name(slot).clone();
            name.set_span(span);
            let holder = respanned(&holder, Span::call_site().located_at(span));
            quote!(#holder.#name)
        };

        let mut given = self.hand_over_paused(transition, route, old);
        for (field, value) in &route.values {
            if let &Value::Moved(source, span) = value {
                let value =
                    take(Slot::field(machine, source), span.resolved_at(Span::mixed_site()));
                given.push((Slot::field(machine, *field), value));
            }
        }
        let mut unpack = TokenStream::new();
        for leaf in unpacked {
            let (variant, inner) = (self.variant(leaf), holder(self.plan.level(leaf)));
            let region = take(Slot::region(machine, machine.region_of(leaf)), Span::call_site());
            let unreachable = unreachable();
            unpack.extend(quote!(let #variant(#inner) = #region else { #unreachable };));
        }
        let consumed = consumed
            .iter()
            .map(|&field| take(Slot::field(machine, field), Span::call_site()))
            .collect();
        let dropped = dropped.iter().map(|&slot| take(slot, Span::call_site())).collect();
        let value = self.builder(route).build(&route.entry, &self.copied(&kept, old), &given, bare);
        Rebuilt { unpack, value, consumed, dropped, uses_old }
    }

    /// `name: old.name` for each slot.
    fn copied(&self, slots: &[Slot], old: &TokenStream) -> Vec<TokenStream> {
        let names = slots.iter().map(|&slot| self.plan.layout.name(slot));
        names.map(|name| quote!(#name: #old.#name)).collect()
    }

    /// The paused states that the interrupt being entered gets, from a `push` or from itself.
    fn hand_over_paused(
        &self,
        transition: &Transition,
        route: &Route,
        old: &TokenStream,
    ) -> Vec<(Slot, TokenStream)> {
        let machine = self.machine;
        let layout = &self.plan.layout;
        let entered = route.entry.state;
        let source = machine.child_holding(transition.domain, transition.from);
        let is_push = matches!(transition.kind, TransitionKind::Push(_));
        let value = |&slot: &Slot| {
            let SlotKind::Paused(interrupt) = slot.kind else { return None };
            if is_push && interrupt == entered {
                return Some((
                    slot,
                    self.paused_value(entered, transition.from, |name| quote!(#old.#name)),
                ));
            }
            let name = layout.name(layout.paused_slot(source, interrupt)?);
            (is_push || source == entered).then(|| (slot, quote!(#old.#name)))
        };
        layout.owned_by(entered).iter().filter_map(value).collect()
    }

    /// The leaf that the interrupt in `old` had paused, with what the interrupt leaves behind.
    fn resume(&self, transition: &Transition) -> TokenStream {
        let machine = self.machine;
        let layout = &self.plan.layout;
        let domain = transition.domain;
        let interrupt = machine.child_holding(domain, transition.from);
        let left = self.plan.dropped_by_pop(transition).into_iter();
        let dropped = tuple(left.map(|slot| layout.name(slot)).map(|name| quote!(old.#name)));
        let cases = layout.pausable[&interrupt].iter().map(|&leaf| {
            let values = self.held_by(leaf).into_iter().map(|slot| {
                let name = layout.name(slot);
                let value = match slot.kind {
                    SlotKind::Paused(own) if own == interrupt => none(),
                    _ if transition.keeps(machine, slot) || slot.is_paused_in(machine, domain) => {
                        quote!(old.#name)
                    }
                    _ => local(name).into_token_stream(),
                };
                field_value(name, value)
            });
            let value = self.struct_value(
                leaf,
                mention(&machine[leaf].struct_name),
                &values.collect::<Vec<_>>(),
            );
            let pattern =
                self.paused_value(interrupt, leaf, |name| local(name).into_token_stream());
            let variant = self.variant(leaf);
            quote!(#pattern => (#variant(#value), #dropped),)
        });
        let paused = layout.name(Slot { owner: interrupt, kind: SlotKind::Paused(interrupt) });
        let (none, unreachable) = (none(), unreachable());
        quote!(match old.#paused { #(#cases)* #none => #unreachable })
    }
}
