//! Lists of ops, and the ops that choose among them.

use super::body::{Body, Ending, Reply, Spoilt, Subject};
use crate::emit::emitter::Helper;
use crate::emit::tokens::*;
use fsm_lang::blueprint::Answer;
use fsm_lang::model::StateId;
use fsm_lang::program::{
    Condition, Local, Mark, Op, Operand, Outcome, Slot, StepId, StepRole, Var, each_op,
};
use proc_macro2::{Span, TokenStream, TokenTree};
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

    fn say_all(&mut self, ops: &[Op], is_tail: bool) {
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

    /// Whether the step fires. One that is not a function is a row of tests, after its statements.
    fn has_fired(&mut self, step: StepId) -> TokenStream {
        let blueprint = self.emitter.blueprint;
        if blueprint.functions.binary_search(&step).is_ok() {
            return self.call_step(step);
        }
        let (tests, statements): (Vec<_>, Vec<_>) =
            blueprint.program[step].ops.iter().cloned().partition(|op| blueprint.is_test(op));
        self.say_all(&statements, false);
        let tests: Vec<_> = tests.iter().map(|op| self.firing(op)).collect();
        quote!(#(#tests)||*)
    }

    /// Whether an op that is only a test fires.
    fn firing(&mut self, op: &Op) -> TokenStream {
        match op {
            Op::Run(step) => self.call_step(*step),
            Op::If(condition, ..) => self.test(condition),
            _ => unreachable(),
        }
    }

    /// The ops, and then whether they have fired, which `conclude` makes their last statement.
    fn deciding(
        &mut self,
        ops: &[Op],
        conclude: impl FnOnce(TokenStream, bool) -> TokenStream,
    ) -> TokenStream {
        let (last, before) = match ops {
            [before @ .., last] if self.emitter.blueprint.is_test(last) => (Some(last), before),
            _ => (None, ops),
        };
        self.scope(true, |this| {
            this.say_all(before, false);
            let has_fired = last.map(|op| this.firing(op)).unwrap_or_default();
            this.say(conclude(has_fired, before.is_empty()));
        })
    }

    /// The body of a step that answers whether it has fired.
    pub(super) fn fired(&mut self, ops: &[Op]) -> TokenStream {
        let can_fail = matches!(self.ending, Ending::Step { can_fail: true });
        self.deciding(ops, |has_fired, _| {
            answer(if has_fired.is_empty() { quote!(false) } else { has_fired }, can_fail)
        })
    }

    fn fire(&self, is_tail: bool) -> TokenStream {
        if self.loops > 0 {
            return quote!(continue;);
        }
        if self.is_opening {
            return quote!(break 'opening true;);
        }
        let value =
            success(Some(quote!(true)), matches!(self.ending, Ending::Step { can_fail: true }));
        if is_tail { value } else { quote!(return #value;) }
    }

    fn repeat(&mut self, ops: &[Op]) -> TokenStream {
        self.spoil(Spoilt::Leaves(StateId::ROOT));
        self.loops += 1;
        let mut is_bare = false;
        let round = self.deciding(ops, |has_fired, is_alone| {
            is_bare = is_alone && !has_fired.is_empty();
            match has_fired.is_empty() {
                true => quote!(break;),
                false if is_alone => has_fired,
                false => quote!(if !#has_fired { break; }),
            }
        });
        self.loops -= 1;
        if is_bare { quote!(while #round {}) } else { quote!(loop { #round }) }
    }

    /// The value of a step, for which it is given the locals that it needs.
    pub fn call_step(&mut self, step: StepId) -> TokenStream {
        let result = self.step_result(step);
        self.finished(result, false, self.emitter.blueprint.step_signature(step).can_fail)
    }

    /// The same, still in its `Result` if it can fail.
    pub(super) fn step_result(&mut self, step: StepId) -> TokenStream {
        let emitter = self.emitter;
        let signature = emitter.blueprint.step_signature(step);
        self.spoil(if signature.switches {
            Spoilt::Leaves(StateId::ROOT)
        } else {
            Spoilt::Leases(StateId::ROOT)
        });
        let (Subject::Dispatcher(subject) | Subject::Struct(subject, _)) = &self.spot.subject
        else {
            return unreachable();
        };
        let args = self.arguments(step);
        let name = emitter.step_name(step);
        self.finished(quote!(#subject.#name(#args)), signature.is_async, false)
    }

    fn arguments(&self, step: StepId) -> TokenStream {
        let (emitter, signature) = (self.emitter, self.emitter.blueprint.step_signature(step));
        // Lending these themselves would keep them in memory on the way that never needs that.
        let gets_copies =
            emitter.blueprint.program[step].role == StepRole::Cold && !emitter.layout.owes;
        let args = signature.inputs.iter().map(|&local| match local {
            Local::Frame if gets_copies => quote!(&mut frame.take(),),
            Local::Call if gets_copies => quote!(&mut call.take(),),
            _ => self.values(local).iter().map(|value| quote!(#value,)).collect(),
        });
        args.collect()
    }

    fn run(&mut self, step: StepId, is_tail: bool) -> TokenStream {
        let signature = self.emitter.blueprint.step_signature(step);
        let is_cold = self.emitter.blueprint.program[step].role == StepRole::Cold;
        let cold = is_cold.then(|| quote!(__fsm::cold_path();));
        let leaves = self.spot.known.clone();
        let call = self.call_step(step);
        match (signature.answer, self.ending) {
            (Answer::Nothing, _) => quote!(#cold #call;),
            (Answer::Fired, _) if signature.always_finishes => {
                let fire = self.fire(is_tail);
                quote!(#call; #fire)
            }
            (Answer::Fired, _) => {
                // A step that does not fire makes no transition.
                self.spot.known = leaves;
                if_else(call, self.fire(false), quote!())
            }
            (Answer::Taken, Ending::Step { can_fail }) => {
                let value = answer(call, can_fail);
                if is_tail { value } else { quote!(return #value;) }
            }
            (Answer::Taken, Ending::Public(_)) => {
                self.taken_or_refused(call, &[Op::Finish(Outcome::Taken)], is_tail)
            }
        }
    }

    /// Runs the ops if `answer` says that the event was taken, and else hands it back.
    pub(super) fn taken_or_refused(
        &mut self,
        answer: TokenStream,
        taken: &[Op],
        is_tail: bool,
    ) -> TokenStream {
        let refused = self.reply(Reply::Refused(quote!(event)), is_tail);
        let taken = self.ops(taken, is_tail);
        let (taken, refused) =
            (match_arm(&ok(quote!(())), &taken), match_arm(&err(quote!(event)), &refused));
        quote!(match #answer { #taken #refused })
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

    fn through(&mut self, step: StepId, leaf: StateId, is_last: bool) -> TokenStream {
        let emitter = self.emitter;
        let Subject::Struct(old, from) = self.spot.subject.clone() else { return unreachable() };
        let (from, by_value) = (emitter.variant(from), emitter.helper(Helper::ByValue(step, leaf)));
        let args = self.arguments(step);
        let next = self.finished(
            quote!(#from(#old).#by_value(#args)),
            emitter.blueprint.step_signature(step).is_async,
            false,
        );
        self.spot.subject =
            Subject::Struct(if is_last { next.clone() } else { quote!(next) }, leaf);
        if is_last { TokenStream::new() } else { quote!(let next = #next;) }
    }
}

/// A step's value, from a test or the call of another step. That one's `Result` is handed on whole.
fn answer(value: TokenStream, can_fail: bool) -> TokenStream {
    match &Vec::from_iter(value.clone())[..] {
        [call @ .., TokenTree::Punct(last)] if last.as_char() == '?' => quote!(#(#call)*),
        _ => success(Some(value), can_fail),
    }
}
