//! A blueprint to tokens. Nothing here decides what a machine does.
//!
//! Generated code reaches `fsm-core` and `core` through the import `__fsm`, and its private names
//! begin with `__`.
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
pub mod editor;
mod emitter;
mod export;
mod generics;
mod locals;
mod ops;
#[cfg(feature = "serde")]
mod save;
mod tokens;
mod types;
#[cfg(not(feature = "serde"))]
mod unsaved;

pub use export::fetch;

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
        emitter.private_enums(),
    ];
    let public = [
        diagram::constants(emitter.machine),
        emitter.arms_constant(),
        emitter.constructors(),
        emitter.handle(),
        emitter.can(),
        emitter.update(),
        emitter.run(),
        emitter.queries(),
        emitter.dispatcher_getters(),
        emitter.is_paused(),
        emitter.builders(),
    ];
    let methods = emitter.typestate_methods();
    let others = [
        emitter.event_impls(),
        emitter.used_events(),
        emitter.export(),
        emitter.state_impls(),
        emitter.declaration(),
        emitter.conversions(),
        emitter.impl_tagged(),
        emitter.struct_getters(),
        emitter.group_traits(),
        emitter.drive(),
        crowd,
        emitter.saves(),
    ];
    // This comes last, as it defines the helpers that the rest has asked for.
    let dispatcher = emitter.impls(quote!(#(#public)*));
    let runtime = &emitter.runtime;
    let items = quote!(use #runtime::path::*; #(#types)* #methods #dispatcher #(#others)*);
    deprecation::allowed(emitter.machine, items)
}
