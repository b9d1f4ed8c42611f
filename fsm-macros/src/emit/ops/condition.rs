//! Conditions and operands as expressions.

use super::body::{Body, Subject};
use crate::emit::emitter::Helper;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Condition, FrameTest, Local, Mark, Operand, Reason, Slot};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Body<'_> {
    pub fn test(&mut self, condition: &Condition) -> TokenStream {
        match condition {
            Condition::Always => quote!(true),
            Condition::Never => quote!(false),
            Condition::Not(inner) => {
                let inner = self.part(inner);
                quote!(!#inner)
            }
            Condition::All(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.part(part)).collect();
                quote!(#(#parts)&&*)
            }
            Condition::Any(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.part(part)).collect();
                quote!(#(#parts)||*)
            }
            Condition::Is(var, value) => match (self.emitter.var(*var), value) {
                (var, Operand::Bool(true)) => quote!(#var),
                (var, Operand::Bool(false)) => quote!(!#var),
                (var, Operand::Nothing) => quote!(#var.is_none()),
                (var, _) => {
                    let value = self.operand(value);
                    quote!(#var == #value)
                }
            },
            Condition::Marked(mark) => self.mark(*mark, quote!(has), quote!()),
            Condition::MayChoose => quote!(call.may_choose()),
            Condition::Frame(FrameTest::CanRewind) => quote!(frame.can_rewind()),
            Condition::Frame(FrameTest::IsOpening) => quote!(frame.is_opening()),
            Condition::Frame(FrameTest::IsBehind) => quote!(frame.is_behind()),
            Condition::Frame(FrameTest::RunsHooks) => quote!(frame.runs_hooks()),
            Condition::Frame(FrameTest::IsDue) => quote!(frame.is_due()),
            &Condition::Active { region, state } => {
                self.expression(|this| this.is_active(region, state))
            }
            &Condition::Paused(interrupt) => self.expression(|this| this.is_paused(interrupt)),
            &Condition::HasPaused(interrupt) => self.expression(|this| this.has_paused(interrupt)),
            Condition::HasWaiting => self.expression(|this| {
                let queue = this.slot(Slot::DEFERRED).receiver();
                quote!(!#queue.is_empty())
            }),
            Condition::Admits => self.expression(|this| {
                let queue = this.slot(Slot::DEFERRED).receiver();
                let limit = number(this.emitter.machine.options.defer_capacity);
                quote!(#queue.admits(sender, #limit))
            }),
            &Condition::Unarmed(timer) => self.expression(|this| {
                let countdown = this.countdown(timer);
                quote!(#countdown.is_unarmed())
            }),
        }
    }

    /// A test, in parentheses if an operator beside it would take it apart.
    pub(super) fn part(&mut self, condition: &Condition) -> TokenStream {
        let test = self.test(condition);
        match condition {
            Condition::Is(_, Operand::Bool(_) | Operand::Nothing) => test,
            Condition::Active { region: StateId::ROOT, .. } => test,
            Condition::All(_)
            | Condition::Any(_)
            | Condition::Is(..)
            | Condition::Active { .. } => quote!((#test)),
            _ => test,
        }
    }

    fn is_active(&mut self, region: StateId, state: StateId) -> TokenStream {
        let (holder, id) = (self.region(region), self.emitter.state_id(state));
        if region != StateId::ROOT {
            return matches(holder.place(), self.emitter.active_pattern(region, state));
        }
        let machine = holder.receiver();
        quote!(#machine.is(#id))
    }

    fn is_paused(&mut self, interrupt: StateId) -> TokenStream {
        let (emitter, machine) = (self.emitter, self.emitter.machine);
        let group = machine.parent(interrupt);
        let tier = emitter.tier_field(group, interrupt);
        if let (Subject::Struct(_, leaf), StateId::ROOT) =
            (&self.spot.subject, machine.region_of(group))
        {
            let shelf =
                self.slot(Slot::shelf(machine, machine.child_holding(group, *leaf))).receiver();
            return quote!(#shelf.#tier.is_some());
        }
        let (holder, shelf) = (
            self.region(machine.region_of(group)).receiver(),
            emitter.helper(Helper::Shelf(group)),
        );
        quote!(#holder.#shelf().is_some_and(|shelf| shelf.#tier.is_some()))
    }

    fn has_paused(&mut self, interrupt: StateId) -> TokenStream {
        let machine = self.emitter.machine;
        let (group, order) = (machine.parent(interrupt), self.emitter.pause_order());
        let shelf = self.slot(Slot::shelf(machine, interrupt)).receiver();
        match self.emitter.layout.shelves[&group].is_stack(group) {
            true => quote!((#shelf.bottom.is_some() || !#shelf.#order.is_empty())),
            false => quote!(#shelf.is_some()),
        }
    }

    pub(super) fn mark(&self, mark: Mark, method: TokenStream, end: TokenStream) -> TokenStream {
        let set = match mark {
            Mark::Moved(_) | Mark::Stayed(_) => quote!(fired),
            Mark::Updated(_) => quote!(updated),
            Mark::Rang(_) => quote!(rang),
        };
        let (marks, name) = (self.emitter.private_enum("Mark"), self.emitter.mark_variant(mark));
        quote!(call.#set.#method(#marks::#name as _) #end)
    }

    /// A state is in an `Option`.
    pub(super) fn operand(&mut self, operand: &Operand) -> TokenStream {
        let emitter = self.emitter;
        match operand {
            Operand::Bool(value) => value.to_token_stream(),
            Operand::Number(value) => number(*value).into_token_stream(),
            Operand::Nothing => none(),
            Operand::State(_) | Operand::LeafOf(_) => some(self.state(operand)),
            Operand::FirstOf(vars) => {
                let mut vars = vars.iter().map(|&var| emitter.var(var));
                let first = vars.next();
                quote!(#first #(.or(#vars))*)
            }
            Operand::Timer(timer) => some(emitter.timer_id(*timer)),
            Operand::Cause(reason) => self.cause(*reason),
            &Operand::Change(region) => {
                let (from, cause) = (self.values(Local::From(region)), self.values(Local::Cause));
                let to = self.state(&Operand::LeafOf(region));
                quote!(__fsm::changed(#(#from)*, #to, #(#cause)*))
            }
            Operand::Start => {
                let to = self.state(&Operand::LeafOf(StateId::ROOT));
                quote!(__fsm::started(#to))
            }
            Operand::History => self.slot(Slot::HISTORY).place(),
            Operand::Forever => quote!(__fsm::Wait::NEVER),
            Operand::NoClaims => quote!(__fsm::Claims::NONE),
        }
    }

    pub(super) fn state(&mut self, operand: &Operand) -> TokenStream {
        if let (Operand::LeafOf(StateId::ROOT), Subject::Struct(_, leaf)) =
            (operand, &self.spot.subject)
        {
            return self.emitter.state_id(*leaf);
        }
        match *operand {
            Operand::State(state) => self.emitter.state_id(state),
            Operand::LeafOf(region) => self.expression(|this| {
                let holder = this.region(region).receiver();
                if region == StateId::ROOT {
                    return quote!(#holder.state());
                }
                let leaf = this.emitter.helper(Helper::Leaf(region));
                quote!(#holder.#leaf())
            }),
            _ => unreachable(),
        }
    }

    pub(super) fn cause(&self, reason: Reason) -> TokenStream {
        match reason {
            Reason::Event(event) => {
                let name = plain(&self.emitter.machine[event].name);
                quote!(__fsm::Event(#name))
            }
            Reason::Start => quote!(__fsm::Start),
            Reason::When => quote!(__fsm::When),
            Reason::After => quote!(__fsm::After),
            Reason::Every => quote!(__fsm::Every),
            Reason::Done => quote!(__fsm::Done),
        }
    }
}
