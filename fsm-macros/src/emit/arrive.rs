//! What follows a switch: history, timers, `enter` or `resume` hooks, and `changed`.

use super::functions::{Function, HookKind};
use super::scope::{Order, Scope};
use super::tokens::*;
use fsm_lang::model::{ArmId, Entry, EventId, StateId, Time, Trigger};
use fsm_lang::plan::{Slot, Transition};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

pub struct Arrival {
    /// `None` in a new machine, whose body is entered too.
    domain: Option<StateId>,
    region: StateId,
    from: Option<StateId>,
    /// The leaves, of every region, that can be active now.
    landings: Vec<StateId>,
    resumes: bool,
    cause: TokenStream,
}

/// Each stage is finished for all the states entered before the next begins.
#[derive(Clone, Copy)]
pub enum Stage {
    Record,
    ArmTimers,
    Enter,
    Changed,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Record, Self::ArmTimers, Self::Enter, Self::Changed];
}

impl Scope<'_> {
    pub fn first_arrival(&self, entry: &Entry) -> Arrival {
        let (landings, cause) = (self.plan.landings(entry), quote!(Start));
        Arrival { domain: None, region: StateId::ROOT, from: None, landings, resumes: false, cause }
    }

    pub fn arrival(&self, transition: &Transition, event: Option<EventId>) -> Arrival {
        let landings = self.plan.arrives_in(transition);
        let cause = match (event, &self.machine[transition.arm].trigger) {
            (Some(event), _) => {
                let name = plain(&self.machine[event].name);
                quote!(Event(#name))
            }
            (_, Trigger::When) => quote!(When),
            (_, Trigger::After(_)) => quote!(After),
            (_, Trigger::Every(_)) => quote!(Every),
            _ => quote!(Done),
        };
        let (domain, from) = (Some(transition.domain), Some(transition.from));
        let resumes = transition.route().is_none();
        Arrival { domain, region: transition.region, from, landings, resumes, cause }
    }

    /// Runs the stages. The structs around the arrival's region are in scope; if there is no
    /// dispatcher, so is that of the new leaf.
    pub fn arrive(&self, arrival: &Arrival, stages: &[Stage]) -> TokenStream {
        let leaves = arrival.landings.iter().copied();
        let leaves = leaves.filter(|&leaf| self.machine.region_of(leaf) == arrival.region);
        let case = |leaf| {
            let stages = stages.iter().map(|&stage| {
                self.visit(leaf, Order::Inwards, &|site| {
                    arrival.landings.binary_search(&site).ok()?;
                    Some(self.run_stage(arrival, stage, leaf, site))
                })
            });
            (leaf, stages.collect::<TokenStream>())
        };
        let cases: Vec<_> = leaves.map(case).collect();
        let has_struct = self.whole.is_none() && arrival.region == StateId::ROOT;
        match &cases[..] {
            [(leaf, code)] if has_struct || self.plan.is_empty(*leaf) => code.clone(),
            _ => self.match_leaves(arrival.region, cases, &TokenStream::new()),
        }
    }

    fn run_stage(
        &self,
        arrival: &Arrival,
        stage: Stage,
        to: StateId,
        site: StateId,
    ) -> TokenStream {
        let machine = self.machine;
        let is_entered =
            |&state: &StateId| arrival.domain.is_none_or(|it| machine.encloses(it, state));
        let entered = machine.region_path(site).into_iter().filter(is_entered);
        match stage {
            Stage::Record => entered.map(|state| self.record(state, arrival.resumes)).collect(),
            Stage::ArmTimers if arrival.resumes => TokenStream::new(),
            Stage::ArmTimers => {
                let arms = entered.flat_map(|state| machine[state].arms.iter().copied());
                arms.filter_map(|arm| self.arm_timer(arm)).collect()
            }
            Stage::Enter => {
                let kind = if arrival.resumes { HookKind::Resume } else { HookKind::Enter };
                entered.map(|state| self.hook(state, kind, None)).collect()
            }
            Stage::Changed => {
                let states =
                    if site == to { machine.path(site) } else { machine.region_path(site) };
                let states =
                    states.into_iter().filter(|&state| machine[state].hooks.changed.is_some());
                let run =
                    |state| self.hook(state, HookKind::Changed, Some(&self.change(arrival, to)));
                states.map(run).collect()
            }
        }
    }

    fn change(&self, arrival: &Arrival, to: StateId) -> TokenStream {
        let from = arrival.from.map_or_else(none, |from| some(self.state_id(from)));
        let (krate, to, cause) = (&self.krate, self.state_id(to), &arrival.cause);
        quote!(#krate::Change { from: #from, to: #to, cause: #krate::Cause::#cause })
    }

    /// Notes that a stay in `state` begins: in history, for `update`, and for `run`.
    fn record(&self, state: StateId, resumes: bool) -> TokenStream {
        let (machine, plan) = (self.machine, self.plan);
        let mut code = TokenStream::new();
        let group = machine[state]
            .parent
            .filter(|&it| machine.is_group(it) && !machine[state].is_interrupt);
        let rememberers = group.into_iter().chain(machine.is_parallel(state).then_some(state));
        for memory in rememberers.filter(|_| !resumes).filter_map(|it| self.memory(it)) {
            let id = some(self.state_id(state));
            code.extend(quote!(#memory = #id;));
        }
        if self.has_scratch
            && plan.tracks_updates()
            && let Ok(bit) = plan.updating_states.binary_search(&state)
        {
            let bit = number(bit);
            code.extend(quote!(updated.remove(#bit);));
        }
        if plan.timed_states.binary_search(&state).is_ok() {
            code.extend(self.notify(state));
        }
        code
    }

    /// Sets a timer whose length is computed. Any other has its value from the switch.
    fn arm_timer(&self, arm: ArmId) -> Option<TokenStream> {
        let machine = self.machine;
        let length = match machine[arm].time().filter(|_| self.plan.timer_field(arm).is_none())? {
            Time::Literal { .. } => return None,
            &Time::Field(field, _) => self.duration_field(field),
            Time::Expr(_) => self.call(Function::Time(arm), TokenStream::new(), machine[arm].state),
        };
        let slot = Slot::timer(machine, arm);
        let (place, ty) = (self.place(slot), self.slot_type(slot));
        Some(quote!(#place = #ty::new(#length);))
    }
}
