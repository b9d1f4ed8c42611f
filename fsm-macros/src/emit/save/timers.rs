//! The keys of timers, their entries in a save, and the calls that restore them.

use super::{Saver, constant};
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, snake_case};
use fsm_lang::program::Length;
use fsm_lang::saves::{NewLength, Record, TimerKey};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Saver<'_> {
    pub(super) fn timer_keys(&self) -> TokenStream {
        let ids = &self.emitter.state_enum;
        let constant = |(timer, TimerKey { text, former, aliases }): (ArmId, TimerKey)| {
            let (name, former) = (self.timer_key(timer), former.map_or_else(none, some));
            let state = self.owner(self.layout.timers[&timer].state);
            quote! {
                const #name: __fsm::save::TimerKey<#ids> = __fsm::save::TimerKey {
                    state: #state, text: #text, former: #former, aliases: &[#(#aliases),*],
                };
            }
        };
        self.machine.timer_keys().into_iter().map(constant).collect()
    }

    pub(super) fn timer_key(&self, timer: ArmId) -> Ident {
        constant(&snake_case(&self.emitter.arm_variant(timer)), timer.0)
    }

    /// The call that makes a `Reading` of the timer at `place`.
    pub(super) fn describe_timer(&self, id: ArmId, place: &TokenStream) -> TokenStream {
        let timer = &self.layout.timers[&id];
        match timer.length {
            Length::Countdown { .. } => quote!(field(#place)),
            _ if !timer.repeats => quote!(after(#place)),
            Length::Literal { nanos } => {
                let period = self.emitter.literal_timer(nanos);
                quote!(every(#place, &#period))
            }
            _ => quote!(repeating(#place)),
        }
    }

    /// The call of a `TimerSlot`'s method that gives the timer.
    pub(super) fn restore_timer(&self, record: &Record, id: ArmId) -> TokenStream {
        let timer = &self.layout.timers[&id];
        let (method, argument) = match timer.length {
            Length::Countdown { .. } => return quote!(after_field::<__D::Error>()),
            Length::Literal { nanos } => {
                let method =
                    if timer.repeats { quote!(every_literal) } else { quote!(after_literal) };
                (method, self.emitter.literal_timer(nanos))
            }
            Length::Period(field) if record.fields().contains(&field) => {
                let name = self.field_name(field);
                (quote!(every_field), quote!(&data.#name))
            }
            _ if timer.repeats => (quote!(every_computed), self.new_timer(record, id)),
            _ => (quote!(after_computed), self.new_timer(record, id)),
        };
        quote!(#method::<__D::Error, _>(#argument))
    }

    /// A closure for a timer that the save lacks.
    fn new_timer(&self, record: &Record, timer: ArmId) -> TokenStream {
        let Some(NewLength { expr, inputs }) =
            self.machine.loading_length(self.emitter.code, record, timer)
        else {
            return quote!(|| __fsm::Timer::UNARMED);
        };
        let names: Vec<_> = inputs.iter().map(|&field| &self.machine[field].name).collect();
        let lints = self.emitter.lint_attributes(self.layout.timers[&timer].state);
        let lend = quote!(#(let #names = &mut data.#names; let _ = &#names;)*);
        quote!(|| { #lend #lints let length = #expr; __fsm::Timer::new(length) })
    }
}
