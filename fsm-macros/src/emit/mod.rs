//! A blueprint to tokens. Nothing here decides what a machine does.
//!
//! Types are declared beside the macro call. Their impls stand in an unnamed constant, where
//! `__fsm` is the module of `fsm-core` for generated code, and private names begin with `__`.
//!
//! Locals have one of three hygienes, so that no two can clash: the user's own, for what user code
//! names; `mixed_site`, for [`tokens::local`]s named after fields and payloads; and `call_site`,
//! which lies inside the `state_machine!` wrapper, for those with fixed names.

mod calls;
mod code;
#[cfg(feature = "alloc")]
mod crowd;
mod deprecation;
mod diagram;
mod emitter;
mod generics;
mod locals;
mod ops;
mod tokens;
mod types;
mod unsaved;

use emitter::Emitter;
use fsm_lang::blueprint::Blueprint;
use proc_macro2::TokenStream;
use quote::quote;

pub fn emit(blueprint: &Blueprint) -> TokenStream {
    let emitter = Emitter::new(blueprint);
    #[cfg(feature = "alloc")]
    let (crowd_type, crowd) = emitter.crowd();
    #[cfg(not(feature = "alloc"))]
    let (crowd_type, crowd) = (TokenStream::new(), TokenStream::new());
    let types = [
        emitter.dispatcher_enum(),
        emitter.event_enum(),
        emitter.state_enum(),
        emitter.data_types(),
        emitter.outcome_enums(),
        crowd_type,
    ];
    let members = [
        diagram::constants(emitter.machine),
        emitter.constructors(),
        emitter.handle(),
        emitter.update(),
        emitter.run(),
        emitter.queries(),
        emitter.builders(),
        emitter.look_up(),
    ];
    let impls = [
        emitter.typestate_methods(),
        emitter.impl_block(&emitter.dispatcher_type, quote!(#(#members)*)),
        emitter.user_functions(),
        emitter.steps(),
        crowd,
        emitter.saves(),
        emitter.helpers(),
        emitter.event_impls(),
        emitter.state_impls(),
        emitter.conversions(),
    ];
    let runtime = &emitter.runtime;
    let items = quote!(#(#types)* const _: () = { use #runtime as __fsm; #(#impls)* };);
    deprecation::allowed(emitter.machine, items)
}
