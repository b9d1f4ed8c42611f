//! The value of the states that an entry leads to.
//!
//! It is made in two parts. Defaults, which are user code, run before anything is left and wait in
//! locals. The value itself only moves those and the old fields, so it is safe inside the switch.

use super::functions::Function;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{Entry, FieldId, Inside, Place, PresetId, StateId, Time, Value};
use fsm_lang::plan::{Slot, SlotKind, preset_inputs};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

pub struct Builder<'a> {
    pub scope: &'a Scope<'a>,
    /// The states that are kept lie on the path to this one. `None` in a new machine.
    pub domain: Option<StateId>,
    pub places: &'a [Place],
    pub values: &'a [(FieldId, Value)],
}

#[derive(Default)]
pub struct Prepared {
    pub code: TokenStream,
    /// The locals that `code` declares.
    pub locals: Vec<Ident>,
}

impl Builder<'_> {
    pub fn prepare(&self, entry: &Entry) -> Prepared {
        let mut prepared = Prepared::default();
        self.prepare_entry(entry, &mut prepared);
        prepared
    }

    fn prepare_entry(&self, entry: &Entry, prepared: &mut Prepared) {
        for (field, preset) in self.defaults(entry) {
            let (name, value) = (self.scope.new_value(field), self.call_preset(preset));
            let binding = self.scope.binding(&name, field);
            prepared.code.extend(quote!(let #binding = #value;));
            prepared.locals.push(name);
        }
        self.prepare_inside(entry.state, &entry.inside, prepared);
    }

    fn prepare_inside(&self, state: StateId, inside: &Inside, prepared: &mut Prepared) {
        match inside {
            Inside::Nothing => {}
            Inside::Child(child) => self.prepare_entry(child, prepared),
            Inside::Regions(regions) => {
                regions.iter().for_each(|it| self.prepare_entry(it, prepared))
            }
            Inside::Recall { cases, otherwise } if cases.is_empty() => {
                self.prepare_inside(state, otherwise, prepared)
            }
            Inside::Recall { cases, otherwise } => {
                let patterns = cases.iter().map(|(memory, _)| some(self.scope.state_id(*memory)));
                let patterns = patterns.chain([quote!(_)]);
                let choices = self.choices(state, cases, otherwise).into_iter();
                let bodies = choices.map(|(_, code, choice)| quote!(#code #choice));
                let (name, memory) = (recalled(state), self.scope.memory(state));
                prepared
                    .code
                    .extend(quote!(let #name = match #memory { #(#patterns => { #bodies })* };));
                prepared.locals.push(name);
            }
        }
    }

    /// For each way that history can go: what is entered, the code that prepares it, and the value
    /// (or pattern) that carries its locals to the switch.
    fn choices<'e>(
        &self,
        state: StateId,
        cases: &'e [(StateId, Inside)],
        otherwise: &'e Inside,
    ) -> Vec<(&'e Inside, TokenStream, TokenStream)> {
        let insides = cases.iter().map(|(_, inside)| inside).chain([otherwise]);
        let choice = |(index, inside)| {
            let mut prepared = Prepared::default();
            self.prepare_inside(state, inside, &mut prepared);
            (
                inside,
                prepared.code,
                self.scope.either(index, cases.len() + 1, tuple(prepared.locals)),
            )
        };
        insides.enumerate().map(choice).collect()
    }

    fn value(&self, field: FieldId) -> Option<&Value> {
        self.values.iter().find(|(given, _)| *given == field).map(|(_, value)| value)
    }

    fn defaults(&self, entry: &Entry) -> Vec<(FieldId, PresetId)> {
        let fields = self.scope.machine[entry.state].fields.iter().zip(&entry.presets);
        let unset = fields.filter(|(field, _)| self.value(**field).is_none());
        unset.filter_map(|(&field, &preset)| Some((field, preset?))).collect()
    }

    fn call_preset(&self, preset: PresetId) -> TokenStream {
        let (scope, machine) = (self.scope, self.scope.machine);
        let inputs = preset_inputs(machine, preset).into_iter().map(|field| {
            let is_kept =
                self.domain.is_some_and(|domain| machine.contains(machine[field].state, domain));
            match self.value(field) {
                _ if is_kept => scope.borrow(Slot::field(machine, field)),
                Some(&Value::Moved(source, _)) => scope.borrow(Slot::field(machine, source)),
                _ => {
                    let name = scope.new_value(field);
                    quote!(&mut #name)
                }
            }
        });
        let context = &scope.context_args;
        scope.invoke(Function::Preset(preset), quote!(#(#inputs,)* #context))
    }

    /// The value of the entry's region, or with `bare` the struct of its leaf. `kept` are the
    /// `name: value` of the slots outside the entry, and `given` those inside that are not new.
    pub fn build(
        &self,
        entry: &Entry,
        kept: &[TokenStream],
        given: &[(Slot, TokenStream)],
        bare: bool,
    ) -> TokenStream {
        let layout = &self.scope.plan.layout;
        let mut values = kept.to_vec();
        for &slot in layout.owned_by(entry.state) {
            let given =
                given.iter().find(|(given, _)| *given == slot).map(|(_, value)| value.clone());
            if let Some(value) = given.or_else(|| self.scope.new_slot(slot)) {
                values.push(field_value(layout.name(slot), value));
            }
        }
        self.build_inside(entry.state, &entry.inside, values, given, bare)
    }

    fn build_inside(
        &self,
        state: StateId,
        inside: &Inside,
        mut values: Vec<TokenStream>,
        given: &[(Slot, TokenStream)],
        bare: bool,
    ) -> TokenStream {
        let scope = self.scope;
        match inside {
            Inside::Nothing => {}
            Inside::Child(child) => return self.build(child, &values, given, bare),
            Inside::Regions(regions) => values.extend(regions.iter().map(|region| {
                let name = scope.plan.layout.name(Slot::region(scope.machine, region.state));
                let value = self.build(region, &[], given, false);
                quote!(#name: #value)
            })),
            Inside::Recall { cases, otherwise } if cases.is_empty() => {
                return self.build_inside(state, otherwise, values, given, bare);
            }
            Inside::Recall { cases, otherwise } => {
                let arms =
                    self.choices(state, cases, otherwise).into_iter().map(|(inside, _, choice)| {
                        let value = self.build_inside(state, inside, values.clone(), given, bare);
                        quote!(#choice => #value,)
                    });
                let name = recalled(state);
                return quote!(match #name { #(#arms)* });
            }
        }
        // Placing the name on the target lets an editor go from there to the state.
        let mut name = mention(&scope.machine[state].struct_name);
        if let Some(place) =
            self.places.iter().find(|place| scope.machine.contains(place.state, state))
        {
            name.set_span(place.span.resolved_at(Span::mixed_site()));
        }
        let (variant, value) = (scope.variant(state), scope.struct_value(state, name, &values));
        if bare { value } else { quote!(#variant(#value)) }
    }
}

fn recalled(state: StateId) -> Ident {
    format_ident!("recalled_{}", state.0)
}

impl Scope<'_> {
    /// The pattern that declares a field's new value: `mut` if a default may borrow it.
    pub fn binding(&self, name: &Ident, field: FieldId) -> TokenStream {
        if self.plan.is_read_by_default[field.0] { quote!(mut #name) } else { quote!(#name) }
    }

    /// The value of a slot as its state is entered. That of a region comes from the entry.
    fn new_slot(&self, slot: Slot) -> Option<TokenStream> {
        let runtime = &self.runtime;
        Some(match slot.kind {
            SlotKind::Field(field) => {
                let name = self.new_value(field);
                quote!(#name)
            }
            SlotKind::Timer(arm) => match self.machine[arm].time()? {
                &Time::Literal { nanos, .. } => self.literal_timer(nanos),
                _ if self.plan.timer_field(arm).is_some() => quote!(#runtime::FieldTimer::Fresh),
                _ => {
                    let ty = self.slot_type(slot);
                    quote!(#ty::OFF)
                }
            },
            SlotKind::History => {
                let (none, count) = (none(), number(self.plan.layout.remembering.len()));
                quote!([#none; #count])
            }
            SlotKind::Paused(_) => none(),
            SlotKind::Deferred => quote!(#runtime::Deferred::empty()),
            SlotKind::Region(_) => return None,
        })
    }
}
