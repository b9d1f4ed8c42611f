//! Lists of ops, and the ops that choose among them.

use super::body::{Body, Reply, Spoilt, Subject};

use crate::emit::tokens::*;

use fsm_lang::model::StateId;
use fsm_lang::program::{Condition, Local, Mark, Op, Operand, Outcome, Slot, Var, each_op};
use proc_macro2::{Span, TokenStream};
use quote::quote;

impl Body<'_> {
    /// The ops as statements. If they are the function's tail and always finish, the last gives its value.
    pub fn ops(&mut self, ops: &[Op], is_tail: bool) -> TokenStream {
        self.ops_after(ops, is_tail, |_| {})
    }

    pub(super) fn ops_after(
        &mut self,
        ops: &[Op],
        is_tail: bool,
        begin: impl FnOnce(&mut Self),
    ) -> TokenStream {
        let finishes = self.emitter.blueprint.finishes(ops);

        self.scope(!finishes, |this| {
            begin(this);
            this.say_all(ops, is_tail && finishes);
        })
    }

    /// Ops that make a leaf's struct, and then that struct as the value.
    pub fn new_struct(&mut self, ops: &[Op]) -> TokenStream {
        self.scope(false, |this| {
            this.say_all(ops, false);
            if let Subject::Struct(value, _) = this.spot.subject.clone() {
                this.say(value);
            }
        })
    }

    /// Runs ops at a leaf, and `rest` if they fire. The local `has_fired` then says whether they did.
    #[cfg(feature = "alloc")]
    pub fn opening(&mut self, leaf: StateId, ops: &[Op], rest: &[Op]) -> TokenStream {
        self.is_opening = true;
        let opening = self.ops_after(ops, false, |this| this.spot.known.push(leaf));
        self.is_opening = false;
        let rest = self.ops(rest, false);
        quote!(let has_fired = 'opening: { #opening false }; if has_fired { #rest })
    }

    pub(super) fn say_all(&mut self, ops: &[Op], is_tail: bool) {
        if let Some(code) = self.lone_timer(ops) {
            return self.say(code);
        }
        for (position, op) in ops.iter().enumerate() {
            let rest = &ops[position + 1..];
            let code = self.op(op, rest, is_tail && rest.is_empty());
            self.say(code);
        }
    }

    fn op(&mut self, op: &Op, rest: &[Op], is_tail: bool) -> TokenStream {
        let emitter = self.emitter;
        match op {
            Op::Run(step) => self.run(*step, is_tail),
            Op::OnFire(step, ops) => if_else(self.has_fired(*step), self.ops(ops, false), quote!()),
            Op::Repeat(ops) => self.repeat(ops),
            Op::If(condition, then, otherwise) => self.branch(condition, then, otherwise, is_tail),
            Op::ByLeaf(by_leaf) => self.by_leaf(by_leaf, is_tail),
            Op::ByEvent(cases) => self.by_event(cases, is_tail),
            Op::Peek(cases) => self.peek(cases),
            Op::ByVar(var, cases) => self.by_var(*var, cases),
            Op::ForEach(var, values, ops) => {
                self.spoil(Spoilt::Leases(StateId::ROOT));
                let values: Vec<_> = values.iter().map(|value| self.operand(value)).collect();
                let (var, body) = (emitter.var(*var), self.ops(ops, false));
                quote!(for #var in [#(#values),*] { #body })
            }
            Op::Finish(Outcome::Taken) => self.reply(Reply::Taken, is_tail),
            Op::Finish(Outcome::Refused(event)) => {
                self.reply(Reply::Refused(emitter.event_value(*event)), is_tail)
            }
            Op::Finish(Outcome::Fired) => self.fire(is_tail),
            Op::Let(var, value) => self.declare(*var, value, rest),
            Op::Set(var, value) => {
                let (var, value) = (emitter.var(*var), self.value_of(*var, value));
                quote!(#var = #value;)
            }
            Op::Stash(var, locals) => {
                let (var, values) =
                    (emitter.var(*var), some(tuple(emitter.names(locals.iter().copied()))));
                quote!(#var = #values;)
            }
            Op::Unstash(var, locals, clone) => {
                let (var, unreachable) = (emitter.var(*var), unreachable());
                let values = some(tuple(emitter.names(locals.iter().copied())));
                let source = clone.map_or(quote!(#var.take()), |arm| {
                    let span = Span::call_site().located_at(arm.span);
                    let var = proc_macro2::Ident::new(&var.to_string(), span);
                    quote::quote_spanned!(span=> ::core::clone::Clone::clone(&#var))
                });
                quote!(let #values = #source else { #unreachable };)
            }
            Op::Try(tried) => self.attempt(tried, is_tail),
            Op::TaskDone(done) => self.task_done(done),
            Op::Hook(state, kind) => self.hook(*state, *kind),
            Op::Trace(fact) => self.trace(*fact),
            Op::Update(state, ends) => self.update_hook(*state, ends),
            Op::Default(preset, inputs) => self.default(*preset, inputs),
            Op::Coerce(field, slot, mention) => {
                let (name, ty) = (emitter.new_value(*field), &emitter.machine[*field].ty);
                let value = located(&self.slot(*slot).place(), mention.span);
                quote!(let #name: #ty = #value;)
            }
            Op::Consume(consume) => self.consume(consume, is_tail),
            Op::Wrap => self.wrap(),
            Op::Recall(state, cases) => self.recall(*state, cases),
            Op::Switch(switch) => self.switch(switch, rest),
            Op::Abandon(interrupt, cases) => self.abandon(*interrupt, cases),
            Op::Remember(state, child) => {
                let history = self.reach(&[Slot::HISTORY], *child).remove(0).receiver();
                let (memory, child) = (emitter.memory(*state), some(emitter.state_id(*child)));
                quote!(#history[#memory] = #child;)
            }
            Op::RestoreHistory => {
                let history = self.slot(Slot::HISTORY).place();
                quote!(#history = history;)
            }
            Op::Claim(group, lost) => {
                let (first, end) = (number(group.0), number(emitter.machine[*group].last.0 + 1));
                if_else(quote!(!claims.claim(#first..#end)), self.ops(lost, false), quote!())
            }
            Op::Mark(mark) => self.mark(*mark, quote!(set), quote!(;)),
            Op::Unmark(mark) => self.mark(*mark, quote!(clear), quote!(;)),
            Op::EndSettling => quote!(call.end_settling();),
            Op::SpendChoice => quote!(call.spend_choice();),
            Op::Offer(offer) => self.offer(offer, is_tail),
            Op::Hold(step, failed) => self.hold(*step, failed),
            Op::Defer(event) => self.defer(*event, is_tail),
            Op::LookUp(with_code) => self.look_up(with_code, is_tail),
            Op::Timer(timer, op) => self.timer(*timer, *op),
            Op::Share(state, op) => self.share(*state, *op),
            Op::Frame(op) => Self::frame(*op, rest),
            Op::Cut(cut) => self.cut(cut),
            Op::Lap(ops) => {
                let test = quote!(let __fsm::Some(lapse) = __fsm::Link::lap(link));
                if_else(test, self.ops(ops, false), quote!())
            }
            Op::CancelTask(state) => {
                let id = emitter.state_id(*state);
                quote!(__fsm::Link::cancel(link, #id as _).await;)
            }
            Op::Through(step, leaf) => self.through(*step, *leaf, matches!(rest, [Op::Finish(_)])),
        }
    }

    fn branch(
        &mut self,
        condition: &Condition,
        then: &[Op],
        otherwise: &[Op],
        is_tail: bool,
    ) -> TokenStream {
        // One lease then serves both branches.
        if let [Op::Mark(Mark::Rang(timer)), ..] = then {
            self.countdown(*timer);
        }
        let (test, then) = match (condition, then) {
            (Condition::Not(marked), [Op::Mark(mark), then @ ..])
                if **marked == Condition::Marked(*mark) =>
            {
                (self.mark(*mark, quote!(insert), quote!()), then)
            }
            (Condition::Any(_), _) => (self.part(condition), then),
            _ => (self.test(condition), then),
        };
        if_else(test, self.ops(then, is_tail), self.ops(otherwise, is_tail))
    }

    fn value_of(&mut self, var: Var, value: &Operand) -> TokenStream {
        if let Var::From(_) = var { self.state(value) } else { self.operand(value) }
    }

    fn declare(&mut self, var: Var, operand: &Operand, rest: &[Op]) -> TokenStream {
        let mut is_set = matches!(var, Var::Stay(_) | Var::Claims | Var::Payload | Var::Values(..));
        each_op(rest, &mut |op| is_set |= matches!(op, Op::Set(set, _) if *set == var));
        let (name, value) = (self.emitter.var(var), self.value_of(var, operand));
        let (states, mutable) = (&self.emitter.state_enum, is_set.then(|| quote!(mut)));
        let constant = match (var, operand) {
            (Var::Cause, _) => Local::Cause,
            (Var::From(region), Operand::State(_)) if !is_set => Local::From(region),
            (Var::Open(_) | Var::Turn(_), _) => {
                return quote!(let #mutable #name: __fsm::Option<#states> = #value;);
            }
            _ => return quote!(let #mutable #name = #value;),
        };
        self.spot.constants.push((constant, value));
        TokenStream::new()
    }

    fn by_var(&mut self, var: Var, cases: &[(Operand, Vec<Op>)]) -> TokenStream {
        let name = self.emitter.var(var);
        let scrutinee = if var == Var::Due { quote!(frame.take_due()) } else { quote!(#name) };
        let case = |(value, ops): &(Operand, Vec<Op>)| {
            let (value, code) = (self.operand(value), self.ops(ops, false));
            match_arm(&value, &code)
        };
        let cases: TokenStream = cases.iter().map(case).collect();
        quote!(match #scrutinee { #cases _ => {} })
    }

    fn wrap(&mut self) -> TokenStream {
        let Subject::Struct(value, leaf) = self.spot.subject.clone() else { return unreachable() };
        let variant = self.emitter.variant(leaf);
        self.spoil(Spoilt::Leaves(StateId::ROOT));
        self.spot.subject = Subject::Dispatcher(quote!(machine));
        quote!(let mut whole = #variant(#value); let machine = &mut whole;)
    }
}
