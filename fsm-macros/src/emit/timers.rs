//! Reading and changing the timers of the active states, for `update`, `run` and crowds.

use super::scope::{Order, Scope};
use super::tokens::*;
use fsm_lang::model::{ArmId, FieldId, StateId, Time, Trigger};
use fsm_lang::plan::Slot;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Scope<'_> {
    pub fn for_all_timers(&self, code: &dyn Fn(ArmId) -> TokenStream) -> TokenStream {
        self.visit_region(StateId::ROOT, Order::Outwards, &|site| {
            Some(self.plan.timers(site).into_iter().map(code).collect())
        })
    }

    pub fn for_timers(
        &self,
        leaf: StateId,
        code: &dyn Fn(StateId, ArmId) -> TokenStream,
    ) -> TokenStream {
        self.visit(leaf, Order::Outwards, &|site| {
            Some(self.plan.timers(site).into_iter().map(|timer| code(site, timer)).collect())
        })
    }

    pub fn wake(&self, timer: ArmId) -> TokenStream {
        let place = self.timer(timer);
        if self.plan.can_be_zero(timer) { quote!(#place.wake();) } else { quote!() }
    }

    /// The time until the timer fires in this update.
    pub fn wait(&self, timer: ArmId) -> TokenStream {
        let (place, field) = (self.timer(timer), self.counted_field(timer));
        quote!(#place.wait(#field))
    }

    /// [`Self::wait`], for a timer that may be waiting for the next update.
    pub fn deadline(&self, timer: ArmId) -> TokenStream {
        let (place, field) = (self.timer(timer), self.counted_field(timer));
        quote!(#place.deadline(#field))
    }

    pub fn elapse(&self, timer: ArmId, time: &TokenStream) -> TokenStream {
        self.shift(timer, quote!(elapse), quote!(count_down), time)
    }

    pub fn postpone(&self, timer: ArmId, time: &TokenStream) -> TokenStream {
        self.shift(timer, quote!(postpone), quote!(postpone), time)
    }

    /// Calls a method of the timer, or else a function on the field that holds its time.
    fn shift(
        &self,
        timer: ArmId,
        method: TokenStream,
        function: TokenStream,
        time: &TokenStream,
    ) -> TokenStream {
        let (runtime, place) = (&self.runtime, self.timer(timer));
        match self.counted_field(timer) {
            Some(field) if self.plan.counts_field(timer) => {
                quote!(#runtime::#function(&mut #field, #time);)
            }
            Some(_) => quote!(),
            None => quote!(#place.#method(#time);),
        }
    }

    /// The `Timer` or `FieldTimer` that is counting.
    fn timer(&self, timer: ArmId) -> TokenStream {
        let place = self.place(Slot::timer(self.machine, timer));
        match self.machine[timer].trigger {
            Trigger::Every(Time::Field(..) | Time::Expr(_)) => quote!(#place.next),
            _ => place,
        }
    }

    fn counted_field(&self, timer: ArmId) -> Option<TokenStream> {
        self.plan.timer_field(timer).map(|field| self.duration_field(field))
    }

    /// The place of a field that is a time. One whose type is not plainly `Duration` is reached
    /// through a trait, so that a wrong type is one error, on the type.
    pub fn duration_field(&self, field: FieldId) -> TokenStream {
        let (slot, ty) = (Slot::field(self.machine, field), &self.machine[field].ty);
        if ty.clone().into_iter().last().is_some_and(|last| last.to_string() == "Duration") {
            return self.place(slot);
        }
        let is_shared = self.reference.to_string() == "&";
        let method = if is_shared { quote!(get) } else { quote!(get_mut) };
        let (runtime, borrowed) = (&self.runtime, self.borrow(slot));
        quote!(*<#ty as #runtime::TimeField>::#method(#borrowed))
    }

    pub fn literal_timer(&self, nanos: u64) -> TokenStream {
        let units = [("secs", 1_000_000_000), ("millis", 1_000_000), ("micros", 1_000)];
        let (unit, size) =
            units.into_iter().find(|(_, size)| nanos.is_multiple_of(*size)).unwrap_or(("nanos", 1));
        let runtime = &self.runtime;
        let duration = duration();
        let from = format_ident!("from_{unit}");
        let count = proc_macro2::Literal::u64_unsuffixed(nanos / size);
        quote!(#runtime::Timer::new(#duration::#from(#count)))
    }
}
