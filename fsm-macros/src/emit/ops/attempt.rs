//! The ops that call the user's code.

use super::body::{Body, Subject};
use crate::emit::code::{Shape, skips};
use crate::emit::emitter::unique_referent;
use crate::emit::tokens::*;
use fsm_lang::model::{PresetId, StateId};
use fsm_lang::program::{Condition, Function, FunctionId, HookKind, Input, Intake, Local, Mode};
use fsm_lang::program::{Output, Slot, TaskDone, Try};
use fsm_lang::user_code::same_tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

impl Body<'_> {
    /// A call, before any `.await`. `leading` are the arguments before the fields.
    pub(super) fn bare_call(
        &mut self,
        id: FunctionId,
        mut leading: Vec<TokenStream>,
        active: StateId,
    ) -> TokenStream {
        let emitter = self.emitter;
        let Function { state, ended_in, .. } = &emitter.code.functions[&id];
        if !ended_in.is_empty() {
            let known = match self.spot.subject {
                Subject::Struct(_, leaf) if emitter.machine.contains(*state, leaf) => leaf,
                _ => *state,
            };
            let ends = ended_in.iter().map(|&end| Condition::active(emitter.machine, known, end));
            let test = self.test(&Condition::any(ends));
            self.say(quote!(let has_ended = #test;));
            leading.push(quote!(has_ended));
        }
        leading.extend((!emitter.code.raises(id).is_empty()).then(|| quote!(&mut call.raised)));
        let fields = emitter.code.functions[&id].fields.iter();
        let slots: Vec<_> = fields.map(|&field| Slot::field(emitter.machine, field)).collect();
        leading.extend(self.reach(&slots, active).iter().map(|field| field.argument(false)));
        emitter.invoke(id, &leading)
    }

    pub(super) fn call(&mut self, id: FunctionId, leading: Vec<TokenStream>) -> TokenStream {
        let function = &self.emitter.code.functions[&id];
        let call = self.bare_call(id, leading, function.state);
        self.finished(call, function.is_async, function.can_fail)
    }

    pub(super) fn hook(&mut self, state: StateId, kind: HookKind) -> TokenStream {
        let argument = match kind {
            HookKind::Update => vec![quote!(dt)],
            HookKind::Changed => vec![quote!(change)],
            _ => Vec::new(),
        };
        let call = self.call(FunctionId::Hook(state, kind), argument);
        self.statement(FunctionId::Hook(state, kind), call)
    }

    /// The call of a function that has nothing to say.
    fn statement(&self, id: FunctionId, call: TokenStream) -> TokenStream {
        let has_values = self.emitter.code.raises(id).iter().any(|raise| !raise.payload.is_empty());
        if has_values { quote!(let __fsm::Ran = #call;) } else { quote!(#call;) }
    }

    pub(super) fn default(&mut self, preset: PresetId, inputs: &[Input]) -> TokenStream {
        let emitter = self.emitter;
        let held = inputs
            .iter()
            .filter_map(|it| if let Input::Held(slot) = *it { Some(slot) } else { None });
        let mut held = self.reach(&held.collect::<Vec<_>>(), StateId::ROOT).into_iter();
        let argument = |input: &Input| match *input {
            Input::Held(_) => held.next().map(|it| it.argument(false)).unwrap_or_default(),
            Input::New(field) => {
                let name = emitter.new_value(field);
                quote!(&mut #name)
            }
        };
        let call = emitter
            .invoke(FunctionId::Default(preset), &inputs.iter().map(argument).collect::<Vec<_>>());
        let binding = emitter.bindings([Local::Value(emitter.code.field_of(preset))]);
        quote!(let #(#binding)* = #call;)
    }

    pub(super) fn pattern(&self, outputs: &[Output]) -> TokenStream {
        tuple(self.emitter.bindings(outputs.iter().map(|output| output.local)))
    }

    pub(super) fn attempt(&mut self, tried: &Try, is_tail: bool) -> TokenStream {
        let (emitter, code) = (self.emitter, &self.emitter.code[tried.arm]);
        if !emitter.code.has(FunctionId::Arm(tried.arm)) {
            return self.forward(tried, is_tail);
        }
        let answer = self.ask(tried);
        if tried.mode == Mode::Ask {
            let asked = match self.hand_back(tried, None) {
                Some(hand_back) => quote!(match #answer { #hand_back _ => __fsm::unreachable!() }),
                None => quote!(let _ = #answer;),
            };
            let (held, passed) = (self.ops(&tried.taken[0], false), self.ops(&tried.passed, false));
            let passed = (!passed.is_empty()).then(|| quote!(else { #passed }));
            return quote!(let phase = &mut __fsm::Phase::Ask; #asked if phase.held() { #held } #passed);
        }
        let outputs = |index| code.branches.get(index).map_or(&[][..], Vec::as_slice);
        let count = tried.taken.len();
        let patterns: Vec<_> =
            (0..count).map(|it| either(it, count, self.pattern(outputs(it)))).collect();
        let mut taken: Vec<_> = tried.taken.iter().map(|ops| self.ops(ops, is_tail)).collect();
        let passed = if tried.can_pass { self.ops(&tried.passed, is_tail) } else { unreachable() };
        match (Shape::of(code), &patterns[..]) {
            (Shape::Nothing, _) => {
                let statement = self.statement(FunctionId::Arm(tried.arm), answer);
                quote!(#statement #(#taken)*)
            }
            (Shape::Values, [pattern]) => quote!(let #pattern = #answer; #(#taken)*),
            (Shape::Values, _) => quote!(match #answer { #(#patterns => { #taken })* }),
            (Shape::Bool, _) => if_else(answer, taken.remove(0), passed),
            (Shape::Arm, _) => {
                let passed = match self.hand_back(tried, Some(&passed)).filter(|_| tried.can_pass) {
                    Some(arm) if matches!(code.intake, Intake::Payload(_)) => arm,
                    Some(arm) => quote!(#arm _ => __fsm::unreachable!(),),
                    None => quote!(__fsm::Passed(_) => { #passed }),
                };
                quote!(match #answer { #(__fsm::Taken(#patterns) => { #taken })* #passed })
            }
        }
    }

    /// An arm with no function, which at most gives values of the payload to its target.
    fn forward(&mut self, tried: &Try, is_tail: bool) -> TokenStream {
        let emitter = self.emitter;
        let payload = tried.event.map(|event| emitter.payload(event)).unwrap_or_default();
        let outputs = &emitter.code[tried.arm].branches[0];
        let renamed = outputs.iter().filter_map(|output| {
            let (binding, value) =
                (emitter.bindings([output.local]).remove(0), &payload[output.forwards?]);
            (!same_tokens(&binding, &quote!(#value))).then_some((binding, value))
        });
        let (bindings, values): (Vec<_>, Vec<_>) = renamed.unzip();
        let taken = self.ops(&tried.taken[0], is_tail);
        if bindings.is_empty() {
            return taken;
        }
        let (bindings, values) = (tuple(bindings), tuple(values));
        quote!(let #bindings = #values; #taken)
    }

    /// The answer of the arm's function.
    fn ask(&mut self, tried: &Try) -> TokenStream {
        let (emitter, code) = (self.emitter, &self.emitter.code[tried.arm]);
        let mut leading = match (&code.intake, tried.event) {
            (Intake::Payload(on), _) => {
                emitter.payload(on.event).iter().map(Ident::to_token_stream).collect()
            }
            (Intake::Event(_) | Intake::Whole(..), Some(event)) => vec![emitter.event_value(event)],
            _ => Vec::new(),
        };
        for branch in 0..code.skippable.len() {
            let (name, condition) = (skips(branch), tried.skips.get(branch));
            let test = self.test(condition.unwrap_or(&Condition::Never));
            self.say(quote!(let #name = #test;));
            leading.push(name.into_token_stream());
        }
        leading.extend(code.is_phased.then(|| match tried.mode {
            Mode::Whole => quote!(&mut __fsm::Phase::Whole),
            Mode::Ask => quote!(phase),
            Mode::Act => quote!(&mut __fsm::Phase::Act),
        }));
        let id = FunctionId::Arm(tried.arm);
        let function = &emitter.code.functions[&id];
        if !function.can_fail || tried.failed.is_empty() {
            return self.call(id, leading);
        }
        let call = self.bare_call(id, leading, function.state);
        self.or_fail(self.finished(call, function.is_async, false), &tried.failed)
    }

    /// The match arm that gets the payload back from an arm that passed, and runs `passed`.
    fn hand_back(&mut self, tried: &Try, passed: Option<&TokenStream>) -> Option<TokenStream> {
        let (emitter, event) = (self.emitter, tried.event?);
        let code = Some(&emitter.code[tried.arm]).filter(|code| code.takes_payload())?;
        let own = emitter.payload(event);
        let finishes = passed.is_some() && emitter.blueprint.finishes(&tried.passed);
        let rename =
            |name: &Ident| if finishes { name.clone() } else { format_ident!("passed_{}", name) };
        let values: Vec<_> = own.iter().map(rename).collect();
        let mutable = (finishes && self.reassigns_payload).then(|| quote!(mut));
        let bindings = values.iter().map(|name| quote!(#mutable #name));
        let pattern = match code.intake {
            Intake::Payload(_) => tuple(bindings),
            _ => {
                let (events, name) = (&emitter.event_enum, mention(&emitter.machine[event].name));
                let payload = fields(bindings);
                quote!(#events::#name #payload)
            }
        };
        self.reassigns_payload |= !finishes;
        let assignments = (!finishes).then(|| quote!(#(#own = #values;)*));
        Some(match_arm(&quote!(__fsm::Passed(#pattern)), &quote!(#assignments #passed)))
    }

    /// `code`, with the names that the user's code in an active state can see.
    fn with_names(&mut self, state: StateId, code: TokenStream) -> TokenStream {
        let machine = self.emitter.machine;
        let fields = machine.fields_in_scope(state);
        let slots: Vec<_> = fields.iter().map(|&field| Slot::field(machine, field)).collect();
        let places: Vec<_> = self.reach(&slots, state).iter().map(|field| field.place()).collect();
        let names: Vec<_> = fields.iter().map(|&field| &machine[field].name).collect();
        let context = machine.context.iter().map(|param| {
            let (name, own) = (&param.name, local(&param.name));
            let reborrow = unique_referent(param).map(|_| quote!(&mut *));
            quote!(let #name = #reborrow #own;)
        });
        let used = mark_used(
            &names
                .iter()
                .copied()
                .chain(machine.context.iter().map(|it| &it.name))
                .collect::<Vec<_>>(),
        );
        quote!({ #(let #names = &mut #places;)* #(#context)* #used #code })
    }

    /// Starts the task of a state, if it is active, in the local `task`.
    pub fn start_task(&mut self, state: StateId, task: &Ident) -> TokenStream {
        let emitter = self.emitter;
        let is_active = self.test(&Condition::active(emitter.machine, StateId::ROOT, state));
        let block = emitter.task_future(state);
        let start = self.scope(true, |this| {
            let start = this.with_names(state, quote!(#task.start(#block);));
            this.say(start);
        });
        quote!(if !#task.is_started() && #is_active { #start })
    }

    /// Gives the local `output` to the `done` arms.
    pub(super) fn task_done(
        &mut self,
        TaskDone { state, arms, taken, failed }: &TaskDone,
    ) -> TokenStream {
        let emitter = self.emitter;
        if arms.is_empty() {
            let unit = respanned(&quote!(()), emitter.code.tasks[state].keyword_span);
            return quote!(let #unit = output;);
        }
        let mut tests = Vec::new();
        for (position, (_, condition)) in arms.iter().enumerate() {
            let name =
                (*condition != Condition::Always).then(|| format_ident!("applies_{position}"));
            if let Some(name) = &name {
                let test = self.test(condition);
                self.say(quote!(let #name = #test;));
            }
            tests.push(name);
        }
        let ids: Vec<_> = arms.iter().map(|&(arm, _)| arm).collect();
        let tells = emitter.machine.error.is_some() && failed.iter().any(|ops| !ops.is_empty());
        let mut choose = self.with_names(*state, emitter.choose_done(&ids, &tests, tells));
        if tells {
            self.say(quote!(let mut tried = 0;));
            let positions = (0..failed.len()).map(number);
            let failed: Vec<_> = failed.iter().map(|ops| self.failing(ops)).collect();
            choose = quote!(match (#choose) {
                __fsm::Ok(choice) => choice.0,
                __fsm::Err(error) => match tried { #(#positions => { #failed })* _ => __fsm::unreachable!() },
            });
        }
        let branches = ids.iter().flat_map(|&arm| &emitter.code[arm].branches).enumerate();
        let patterns: Vec<_> =
            branches.map(|(it, outputs)| either(it, taken.len(), self.pattern(outputs))).collect();
        let taken: Vec<_> = taken.iter().map(|ops| self.ops(ops, false)).collect();
        quote!(let choice = #choose; match choice { #(#patterns => { #taken })* })
    }
}
