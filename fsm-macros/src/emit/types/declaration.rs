//! What a machine with a `trace` hook says of its own text: `ARMS`, and the impl of `Traced`.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::Outline;
use fsm_lang::user_code::plain;
use proc_macro2::{Span, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub fn arms_constant(&self) -> TokenStream {
        let Self { vis, state_enum, .. } = self;
        if !self.machine.is_traced() {
            return TokenStream::new();
        }
        quote! {
            /// Every arm, state by state. The `arm` of a traced step is one of these.
            #vis const ARMS: &'static [__fsm::trace::Arm] =
                <#state_enum as __fsm::trace::Traced>::DECLARATION.arms;
        }
    }

    pub fn declaration(&self) -> TokenStream {
        let Self { machine, state_enum, .. } = self;
        if !machine.is_traced() {
            return TokenStream::new();
        }
        let arm = |(index, outline): (usize, &Outline)| {
            let Outline { text, has_pattern, has_guard, .. } = outline;
            let (index, (file, line)) = (number(index), place(outline.span));
            let line = number(line);
            quote!(__fsm::trace::arm(#index, #text, (#file, #line), (#has_pattern, #has_guard)))
        };
        let arms = self.outlines.iter().enumerate().map(arm);
        let (name, (file, _)) = (plain(&machine.name), place(machine.states[0].keyword_span));
        let fingerprint = machine.fingerprint();
        quote! {
            #[automatically_derived]
            impl __fsm::trace::Traced for #state_enum {
                const DECLARATION: &'static __fsm::trace::Declaration =
                    &__fsm::trace::declaration(#name, #file, #fingerprint, &[#(#arms),*]);
            }
        }
    }
}

/// The file and line where a token was written. For one that came through a macro, `line!()` would
/// give that macro's call. Tests that expand a machine without the compiler have no files.
fn place(span: Span) -> (String, usize) {
    if !proc_macro::is_available() {
        return Default::default();
    }
    let span = span.unwrap();
    (span.file(), span.line())
}
