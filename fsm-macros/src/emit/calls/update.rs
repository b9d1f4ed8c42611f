//! `update` and `next_deadline`.

use crate::emit::emitter::Emitter;
use crate::emit::ops::{Body, Subject};
use crate::emit::tokens::*;
use fsm_lang::program::{Local, Op};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn update(&self) -> TokenStream {
        let Self { vis, asyncness, context_lifetime, context_params, .. } = self;
        let Some(ops) = &self.blueprint.calls.update else { return TokenStream::new() };
        let can_fail = self.machine.error.is_some();
        let (output, done) = (returns(self.or_error(None, can_fail)), success(None, can_fail));
        let (begin, code) =
            (self.begin(ops), self.in_frame(ops, quote!(self), quote!(__fsm::Frame::new(dt))));
        let errors = can_fail.then(|| {
            quote! {
                ///
                /// # Errors
                /// The machine's code has failed. The next call passes what is left of `dt`, so
                /// retry with `Duration::ZERO`.
            }
        });
        let inline = inline(self.blueprint.hints.update);
        let next_deadline = (!self.layout.timers.is_empty()).then(|| self.next_deadline());
        quote! {
            /// Lets `dt` pass: tries the `when` arms, runs the `update` hooks and fires the timers.
            #errors
            #inline
            #vis #asyncness fn update #context_lifetime(&mut self, dt: __fsm::Duration, #context_params) #output {
                #begin #code #done
            }
            #next_deadline
        }
    }

    /// Runs the ops of an update in a frame. Whatever they leave of it is owed, if time can be.
    pub fn in_frame(&self, ops: &[Op], machine: TokenStream, frame: TokenStream) -> TokenStream {
        let can_fail = self.machine.error.is_some();
        self.in_frame_with(ops, machine, frame, |it| {
            Body::new(self, Subject::Dispatcher(it), can_fail).ops(ops, false)
        })
    }

    /// `run` prints the ops, given the dispatcher.
    pub fn in_frame_with(
        &self,
        ops: &[Op],
        machine: TokenStream,
        frame: TokenStream,
        run: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Some(owe) = self.blueprint.program.entries.owe.map(|step| self.step_name(step)) else {
            let has_frame = self.blueprint.signature(ops).inputs.contains(&Local::Frame);
            let frame = has_frame.then(|| quote!(let frame = &mut #frame;));
            let code = run(machine);
            return quote!(#frame #code);
        };
        let (code, timers) = (run(quote!(machine)), self.private_enum("Timer"));
        quote! {
            let mut owing = __fsm::Owing::<_, #timers>::new(#machine, #frame, Self::#owe);
            let (machine, frame) = owing.parts();
            #code
            owing.end();
        }
    }

    fn next_deadline(&self) -> TokenStream {
        let (vis, deadlines) = (&self.vis, self.query(&self.blueprint.calls.deadlines));
        quote! {
            /// How much time must pass for the next timer to fire, if any is running.
            #[inline]
            #vis fn next_deadline(&self) -> __fsm::Option<__fsm::Duration> {
                let mut next = __fsm::Wait::NEVER;
                let mut report = |deadline| next = next.sooner(deadline);
                #deadlines
                next.deadline()
            }
        }
    }

    /// Ops in a method that takes `&self`.
    pub fn query(&self, ops: &[Op]) -> TokenStream {
        let mut body = Body::of_self(self, false);
        body.is_shared = true;
        body.ops(ops, true)
    }
}
