//! Leaving states: their `exit` or `pause` hooks, from the inside out.

use super::emitter::Emitter;
use super::functions::Function;
use super::scope::{Order, Scope};
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::plan::{Leaving, Slot, SlotKind, Transition};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Scope<'_> {
    pub fn leave(&self, transition: &Transition) -> TokenStream {
        let abandons = |state| transition.abandons(self.machine, state);
        self.leave_leaf(transition.from, transition.domain, transition.leaving(), &abandons)
    }

    /// Leaves the regions of `leaf`, then the states from it out to `domain`.
    fn leave_leaf(
        &self,
        leaf: StateId,
        domain: StateId,
        leaving: Leaving,
        abandons: &dyn Fn(StateId) -> bool,
    ) -> TokenStream {
        let mut code = TokenStream::new();
        if self.plan.regions_react(leaf, leaving) {
            let function = Function::LeaveRegions(leaf, leaving.into());
            code = self.call_with_slots(function, &self.region_inputs(leaf));
        }
        let states = self.machine.outwards(leaf).take_while(|&state| state != domain);
        code.extend(states.map(|state| self.leave_state(state, leaving, abandons(state))));
        code
    }

    fn leave_state(&self, state: StateId, leaving: Leaving, abandons: bool) -> TokenStream {
        let cancel = self.machine[state].hooks.task.as_ref().map(|_| self.notify(state));
        let hook = self.hook(state, leaving.into(), None);
        let abandon = (abandons && self.has_paused_exits(state))
            .then(|| self.call_with_slots(Function::Abandon(state), &self.paused_inputs(state)));
        quote!(#cancel #hook #abandon)
    }

    /// Tells `run` that a state with a task is left, or that one with timers is entered.
    pub fn notify(&self, state: StateId) -> TokenStream {
        if !self.has_scratch || !self.plan.notifies_run() || state == StateId::ROOT {
            return TokenStream::new();
        }
        let id = self.state_id(state);
        quote!(notify(#id);)
    }

    fn call_with_slots(&self, function: Function, slots: &[Slot]) -> TokenStream {
        let (slots, rest) = (slots.iter().map(|&slot| self.borrow(slot)), self.step_args());
        let call = self.invoke(function, quote!(#(#slots,)* #rest));
        quote!(#call;)
    }
}

impl Emitter<'_> {
    /// A function for each way of leaving whose hooks are known only at run time. As functions,
    /// they are written once however many arms leave.
    pub fn leaving_functions(&self) -> TokenStream {
        let mut functions = TokenStream::new();
        for parallel in self.machine.state_ids().filter(|&state| self.machine.is_parallel(state)) {
            for leaving in [Leaving::Exit, Leaving::Pause] {
                if self.plan.regions_react(parallel, leaving) {
                    functions.extend(self.leave_regions_function(parallel, leaving));
                }
            }
        }
        let interrupts = self.plan.layout.pausable.keys().copied();
        functions.extend(
            interrupts.filter(|&it| self.has_paused_exits(it)).map(|it| self.abandon_function(it)),
        );
        functions
    }

    fn has_paused_exits(&self, interrupt: StateId) -> bool {
        self.plan.layout.pausable.contains_key(&interrupt)
            && !self.plan.paused_exits(interrupt).is_empty()
    }

    fn field_slots(&self, state: StateId) -> impl Iterator<Item = Slot> {
        self.machine
            .fields_in_scope(state)
            .into_iter()
            .map(|field| Slot::field(self.machine, field))
    }

    fn region_inputs(&self, parallel: StateId) -> Vec<Slot> {
        let regions =
            self.machine.regions(parallel).iter().map(|&it| Slot::region(self.machine, it));
        regions.chain(self.field_slots(parallel)).collect()
    }

    fn paused_inputs(&self, interrupt: StateId) -> Vec<Slot> {
        let domain = self.machine.parent(interrupt);
        let owned = self.plan.layout.owned_by(interrupt).iter().copied();
        let paused = owned.filter(|slot| slot.is_paused_in(self.machine, domain));
        paused.chain(self.field_slots(domain)).collect()
    }

    /// The scope of a function that gets the slots of `state`'s region, and those around it, as
    /// parameters.
    fn in_slots(&self, state: StateId) -> Scope<'_> {
        let mut scope = self.in_dispatcher();
        scope.local_levels = self.plan.level(state) + 1;
        scope
    }

    fn slot_function(&self, function: Function, slots: &[Slot], body: TokenStream) -> TokenStream {
        let Self { asyncness, event_lifetime, context_used, .. } = self;
        let names = slots.iter().map(|&slot| local(self.plan.layout.name(slot)));
        let types = slots.iter().map(|&slot| self.slot_type(slot));
        let ((name, _), rest) = (self.function(function), self.step_params());
        quote!(#asyncness fn #name #event_lifetime(#(#names: &mut #types,)* #rest) { #context_used #body })
    }

    fn leave_regions_function(&self, parallel: StateId, leaving: Leaving) -> TokenStream {
        let (machine, scope) = (self.machine, self.in_slots(parallel));
        let body = scope.visit(parallel, Order::Backwards, &|site| {
            let states = machine.region_path(site).into_iter().rev().filter(|_| site != parallel);
            let leave = |state| scope.leave_state(state, leaving, leaving == Leaving::Exit);
            Some(states.map(leave).collect())
        });
        let function = Function::LeaveRegions(parallel, leaving.into());
        self.slot_function(function, &self.region_inputs(parallel), body)
    }

    /// Runs the `exit` hooks of what an interrupt has paused, and of what that had paused in turn.
    fn abandon_function(&self, interrupt: StateId) -> TokenStream {
        let machine = self.machine;
        let layout = &self.plan.layout;
        let scope = self.in_slots(interrupt);
        let (domain, inputs) = (machine.parent(interrupt), self.paused_inputs(interrupt));
        let steps = inputs.iter().filter_map(|&slot| {
            let SlotKind::Paused(above) = slot.kind else { return None };
            let cases = layout.pausable[&above].iter().map(|&leaf| {
                let sibling = machine.child_holding(domain, leaf);
                let pattern =
                    self.paused_value(above, leaf, |name| local(name).into_token_stream());
                let exits =
                    scope.leave_leaf(leaf, domain, Leaving::Exit, &|state| state != sibling);
                let sibling = self.state_id(sibling);
                quote!(#pattern => { #exits #sibling })
            });
            let above = self.state_id(above);
            let paused = scope.borrow(slot);
            let none = none();
            Some(quote!(#above => match #paused { #(#cases)* #none => return },))
        });
        let first = self.state_id(interrupt);
        let body = quote! {
            let mut above = #first;
            loop {
                above = match above { #(#steps)* _ => return };
            }
        };
        self.slot_function(Function::Abandon(interrupt), &inputs, body)
    }
}
