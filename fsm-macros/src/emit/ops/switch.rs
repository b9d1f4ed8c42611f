//! The switch, and what is chosen or given up around it.

use super::body::{Body, LeaseKind, Spoilt, Subject};
use crate::emit::emitter::{Emitter, Helper};
use crate::emit::tokens::*;
use fsm_lang::model::{FieldId, StateId};
use fsm_lang::program::{
    Fill, Local, Mention, Motion, Next, Op, Portion, Recollection, Slot, SlotKind, Switch,
};
use fsm_lang::user_code::{may_be_reference, plain, same_tokens};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::HashMap;

/// Takes the old leaf apart, and builds the new one.
pub(super) struct Rebuild<'e> {
    emitter: &'e Emitter<'e>,
    switch: &'e Switch,
    /// The old leaf's struct, if the outermost state that is opened is a leaf.
    old: TokenStream,
    used: Vec<Slot>,
    /// Where the slots are, if they are copied and the old leaf is not taken apart.
    copies: HashMap<Slot, TokenStream>,
    /// Whether the user's code borrows some of them first.
    pub is_lent: bool,
}

impl Body<'_> {
    /// `rest` are the ops that follow it.
    pub(super) fn switch(&mut self, switch: &Switch, rest: &[Op]) -> TokenStream {
        let emitter = self.emitter;
        let region = emitter.machine.region_of(switch.domain);
        let old = match &self.spot.subject {
            Subject::Struct(old, _) if region == StateId::ROOT => Some(old.clone()),
            Subject::Absent => Some(quote!()),
            _ => None,
        };
        if let (Some(old), Some(leaf)) = (old, switch.next.landing()) {
            return self.switch_struct(Rebuild::new(emitter, switch, old), leaf, rest);
        }
        let mut rebuild = Rebuild::new(emitter, switch, quote!(old));
        if switch.is_assignment {
            let slots = switch.next.carried(emitter.machine);
            let places = self.reach(&slots, switch.opened[0]).into_iter().zip(slots);
            rebuild.copies =
                places.map(|(it, slot)| (slot, emitter.enclosed(slot, it.place()))).collect();
        }
        let holder = self.region(region);
        self.spoil(Spoilt::Leaves(region));
        self.spot.known.extend(switch.next.landing());
        let value = rebuild.value(&switch.next, false);
        if switch.is_assignment {
            let place = holder.place();
            return quote!(#place = #value;);
        }
        let consumed =
            switch.consumed.iter().map(|&it| rebuild.take(Slot::field(emitter.machine, it)));
        let consumed: Vec<_> = consumed.collect();
        let dropped = rebuild.dropped();
        let names = emitter.names(switch.consumed.iter().copied().map(Local::Consumed));
        let (holder, open) = (holder.argument(false), rebuild.open());
        let ty = emitter.applied(&emitter.region_enum(region));
        if names.is_empty() && dropped.is_empty() {
            return quote!(let rebuild = |old: #ty| { #open #value }; __fsm::replace(#holder, rebuild););
        }
        let (binding, left) = match (&names[..], &dropped[..]) {
            ([], _) => (quote!(let _ =), tuple(dropped)),
            _ => (quote!(let (#(#names,)* _) =), quote!((#(#consumed,)* (#(#dropped,)*)))),
        };

        quote! {
            let rebuild = |old: #ty| { #open (#value, #left) };
            #binding __fsm::switch(#holder, rebuild);
        }
    }

    fn switch_struct(&mut self, mut rebuild: Rebuild, leaf: StateId, rest: &[Op]) -> TokenStream {
        let value = rebuild.value(&rebuild.switch.next, true);
        let dropped = rebuild.dropped();
        self.spoil(Spoilt::Leaves(StateId::ROOT));
        if matches!(rest, [] | [Op::Finish(_)]) && dropped.len() <= 1 {
            self.spot.subject = Subject::Struct(value, leaf);
            return TokenStream::new();
        }
        self.spot.subject = Subject::Struct(quote!(next), leaf);
        let mutable = self.emitter.blueprint.signature(rest).touches_data.then(|| quote!(mut));
        let drop = (!dropped.is_empty()).then(|| quote!(let _ = (#(#dropped,)*);));
        quote!(let #mutable next = #value; #drop)
    }

    pub(super) fn recall(&mut self, state: StateId, cases: &[Recollection]) -> TokenStream {
        let emitter = self.emitter;
        let (history, memory) = (self.slot(Slot::HISTORY).receiver(), emitter.memory(state));
        let case = |(index, Recollection { memory, ops, locals }): (usize, &Recollection)| {
            let pattern = memory.map_or(quote!(_), |child| some(emitter.state_id(child)));
            let choice = either(index, cases.len(), tuple(emitter.names(locals.iter().copied())));
            let choice = (cases.len() > 1 || !locals.is_empty()).then_some(choice);
            let prepare = self.ops(ops, false);
            quote!(#pattern => { #prepare #choice })
        };
        let ty = emitter.recalled_type(cases);
        let cases: TokenStream = cases.iter().enumerate().map(case).collect();
        let name = emitter.names([Local::Recalled(state)]);
        quote!(let #(#name)*: #ty = match #history[#memory] { #cases };)
    }

    pub(super) fn abandon(
        &mut self,
        interrupt: StateId,
        cases: &[(StateId, Vec<Op>)],
    ) -> TokenStream {
        let emitter = self.emitter;
        let Emitter { machine, layout, .. } = emitter;
        let group = machine.parent(interrupt);
        let shelf = self.slot(Slot::shelf(machine, interrupt));
        let mut exits = |tier: StateId, source: TokenStream| {
            let own =
                cases.iter().filter(|(leaf, _)| layout.tier_of(machine, group, *leaf) == tier);
            let arms: TokenStream =
                own.map(|(leaf, ops)| self.paused_case(group, *leaf, ops)).collect();
            (!arms.is_empty()).then(|| quote!(match #source { #arms _ => {} }))
        };
        if !layout.shelves[&group].is_stack(group) {
            return exits(group, shelf.argument(false)).unwrap_or_default();
        }
        let (shelf, order) = (shelf.receiver(), emitter.pause_order());
        let case = |&tier: &StateId| {
            let field = emitter.tier_field(group, tier);
            let exits = exits(tier, quote!(&mut #shelf.#field))?;
            let id = if tier == group { none() } else { some(emitter.state_id(tier)) };
            Some(quote!(#id => #exits,))
        };
        let cases: TokenStream = layout.shelves[&group].tiers.keys().filter_map(case).collect();
        quote!(for tier in #shelf.#order.downwards() { match tier { #cases _ => {} } })
    }

    fn paused_case(&mut self, group: StateId, leaf: StateId, ops: &[Op]) -> TokenStream {
        let emitter = self.emitter;
        let frozen = emitter.layout.frozen(emitter.machine, group, leaf);
        let mut lease = 0;
        let code =
            self.ops_after(ops, false, |this| lease = this.lease(leaf, LeaseKind::Paused(frozen)));
        let pattern =
            some(emitter.paused_variant(group, leaf, |slot| self.slot_pattern(lease, slot)));
        quote!(#pattern => { #code })
    }
}

impl<'e> Rebuild<'e> {
    pub fn new(emitter: &'e Emitter<'e>, switch: &'e Switch, old: TokenStream) -> Self {
        Self { emitter, switch, old, used: Vec::new(), copies: HashMap::new(), is_lent: false }
    }

    /// The position among the opened states of the one that has the slot.
    fn level(&self, slot: Slot) -> usize {
        let machine = self.emitter.machine;
        let region = machine.region_of(slot.owner);
        self.switch.opened.iter().position(|&it| machine.region_of(it) == region).unwrap_or(0)
    }

    fn holder(&self, level: usize) -> TokenStream {
        if level == 0 { self.old.clone() } else { format_ident!("old{level}").into_token_stream() }
    }

    fn local(&self, slot: Slot) -> Ident {
        format_ident!(
            "old_{}{}",
            plain(self.emitter.layout.name(slot)),
            self.emitter.region_suffix(slot.owner)
        )
    }

    pub fn take(&mut self, slot: Slot) -> TokenStream {
        if let Some(copy) = self.copies.get(&slot) {
            return copy.clone();
        }
        self.used.push(slot);
        let level = self.level(slot);
        if self.emitter.machine.is_group(self.switch.opened[level]) {
            return self.local(slot).into_token_stream();
        }
        let (holder, name) = (self.holder(level), self.emitter.layout.name(slot));
        quote!(#holder.#name)
    }

    pub fn dropped(&mut self) -> Vec<TokenStream> {
        let dropped = &self.switch.dropped;
        let part = |part: &Portion| match *part {
            Portion::Slot(slot) => self.take(slot),
            Portion::Below(_) => quote!(below),
        };
        dropped.iter().map(part).collect()
    }

    /// The statements that open `old`, once all that is taken from it is known.
    pub fn open(&mut self) -> TokenStream {
        let (emitter, switch) = (self.emitter, self.switch);
        let mut statements = Vec::new();
        let mutable = self.is_lent.then(|| quote!(mut));
        for (level, &state) in switch.opened.iter().enumerate().rev() {
            let region = Slot::region(emitter.machine, emitter.machine.region_of(state));
            let source = if level == 0 { quote!(old) } else { self.take(region) };
            if !emitter.machine.is_group(state) {
                let (variant, holder, unreachable) =
                    (emitter.variant(state), self.holder(level), unreachable());
                statements
                    .push(quote!(let #variant(#mutable #holder) = #source else { #unreachable };));
                continue;
            }
            let pattern = |&slot: &Slot| match self.used.contains(&slot) {
                true => {
                    let name = self.local(slot);
                    quote!(#mutable #name)
                }
                false => quote!(_),
            };
            let mut patterns: Vec<_> = emitter.held_by(state).iter().map(pattern).collect();
            let helper = if switch.motion == Motion::Push {
                let shelf = self.used.iter().find(|slot| slot.kind == SlotKind::Paused(state));
                patterns.extend(shelf.map(pattern));
                Helper::Pause(state)
            } else {
                patterns
                    .extend(switch.dropped.contains(&Portion::Below(state)).then(|| quote!(below)));
                Helper::Take(state)
            };
            let (patterns, helper) = (tuple(patterns), emitter.helper(helper));
            statements.push(quote!(let #patterns = #source.#helper();));
        }
        statements.into_iter().rev().collect()
    }

    /// The value of the region, or with `is_bare` the struct of its leaf.
    pub fn value(&mut self, next: &Next, is_bare: bool) -> TokenStream {
        let emitter = self.emitter;
        match next {
            Next::Leaf { leaf, mention: at, slots } => {
                let fill = |(slot, fill): &(Slot, Fill)| {
                    field_value(emitter.layout.name(*slot), self.fill(*slot, fill))
                };
                let values: Vec<_> = slots.iter().map(fill).collect();
                // Placing the name on the target lets an editor go from there to the state.
                let name = &emitter.machine[*leaf].struct_name;
                let name = at.map_or_else(|| mention(name), |at| mention_at(name, at.span));
                let (variant, value) =
                    (emitter.variant(*leaf), emitter.struct_value(*leaf, name, &values));
                if is_bare { value } else { quote!(#variant(#value)) }
            }
            Next::Recalled(state, cases) => {
                let case = |(index, (locals, next)): (usize, &(Vec<Local>, Next))| {
                    let pattern =
                        either(index, cases.len(), tuple(emitter.names(locals.iter().copied())));
                    let value = self.value(next, is_bare);
                    quote!(#pattern => #value,)
                };
                let cases: TokenStream = cases.iter().enumerate().map(case).collect();
                let name = emitter.names([Local::Recalled(*state)]);
                quote!(match #(#name)* { #cases })
            }
            &Next::Resumed(interrupt) => {
                let group = emitter.machine.parent(interrupt);
                let slots = emitter
                    .held_by(group)
                    .into_iter()
                    .chain([Slot::shelf(emitter.machine, interrupt)]);
                let slots: Vec<_> = slots.map(|slot| self.take(slot)).collect();
                let (holder, resume) =
                    (emitter.region_path(group), emitter.helper(Helper::Resume(group)));
                quote!(#holder::#resume(#(#slots),*))
            }
        }
    }

    fn fill(&mut self, slot: Slot, fill: &Fill) -> TokenStream {
        match (fill, slot.as_field()) {
            (Fill::Kept, _) if self.is_pushed_alone(slot) => some(self.take(slot)),
            (Fill::Kept, _) => self.take(slot),
            (Fill::Region(next), _) => self.value(next, false),
            (Fill::Value, Some(field)) => self.emitter.new_value(field).into_token_stream(),
            (&Fill::Moved(from, at), Some(field)) => self.moved(from, field, at),
            _ => self.emitter.enclosed(slot, self.emitter.fresh(slot)),
        }
    }

    /// Whether the slot is a shelf for one leaf, which this switch pauses.
    fn is_pushed_alone(&self, slot: Slot) -> bool {
        let Switch { motion, domain, .. } = *self.switch;
        motion == Motion::Push
            && slot.kind == SlotKind::Paused(domain)
            && !self.emitter.layout.shelves[&domain].is_stack(domain)
    }

    fn moved(&mut self, from: FieldId, to: FieldId, at: Mention) -> TokenStream {
        let machine = self.emitter.machine;
        let value = located(&self.take(Slot::field(machine, from)), at.span);
        let (from, to) = (&machine[from].ty, &machine[to].ty);
        if same_tokens(from, to) || !may_be_reference(from) || !may_be_reference(to) {
            return value;
        }
        let cell = Ident::new("field", Span::call_site().located_at(at.span));
        quote!(__fsm::uncoerced::<#to>({ let #cell = ::core::cell::Cell::new(#value); #cell }))
    }
}

impl Emitter<'_> {
    /// The compiler's time to infer this would grow with the square of the cases.
    fn recalled_type(&self, cases: &[Recollection]) -> TokenStream {
        let of_op = |op: &Op| match op {
            Op::Default(preset, _) => self.machine[self.code.field_of(*preset)].ty.clone(),
            Op::Recall(_, cases) => self.recalled_type(cases),
            _ => quote!(_),
        };
        either_type(&cases.iter().map(|case| tuple(case.ops.iter().map(of_op))).collect::<Vec<_>>())
    }

    /// The value of one of the machine's own slots as its state is entered.
    fn fresh(&self, slot: Slot) -> TokenStream {
        match slot.kind {
            SlotKind::Timer(timer) => self.new_timer(timer),
            SlotKind::Owed(_) => quote!(__fsm::OwedField::NOTHING),
            SlotKind::Share(_) => quote!(__fsm::OwedShare::NOTHING),
            SlotKind::History => {
                let count = number(self.layout.remembering.len());
                quote!([__fsm::None; #count])
            }
            SlotKind::Deferred => quote!(__fsm::Deferred::empty()),
            SlotKind::Paused(group) => self.empty_shelf(group),
            SlotKind::Field(_) | SlotKind::Region(_) => unreachable(),
        }
    }
}
