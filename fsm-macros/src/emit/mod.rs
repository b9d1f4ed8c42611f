//! A plan to tokens.
//!
//! Locals have one of three hygienes, so that no two can clash: the user's own, for what user code
//! names; `mixed_site`, for [`tokens::local`]s named after fields and payloads; and `call_site`,
//! which lies inside the `state_machine!` wrapper, for those with fixed names.

// The generated items.

#[cfg(feature = "alloc")]
mod crowd;
mod data;
mod diagram;
mod dispatcher;
mod event_enum;
mod handle;
mod methods;
mod opening;
mod run;
#[cfg(feature = "serde")]
mod save;
mod settle;
mod start;
mod state_enum;
mod table;
#[cfg(not(feature = "serde"))]
mod unsaved;
mod update;

// The functions that hold user code.
mod arm_functions;
mod blocks;
mod functions;
mod state_functions;
mod tasks;

// The parts of a step.
mod arrive;
mod attempt;
mod build;
mod condition;
mod consume;
mod joint;
mod leave;
mod switch;
mod timers;

// What all of them are written with.
mod deprecation;
mod emitter;
mod generics;
mod scope;
mod scratch;
mod tokens;

use emitter::Emitter;
use fsm_lang::plan::Plan;
use proc_macro2::TokenStream;
use quote::quote;

pub fn emit(plan: &Plan) -> TokenStream {
    let emitter = Emitter::new(plan);
    let dispatcher = emitter.dispatcher_enum();
    let events = emitter.event_enum();
    let states = emitter.state_enum();
    let data = emitter.data_types();
    let methods = emitter.typestate_methods();
    let members = [
        diagram::constants(plan.machine),
        emitter.constructors(),
        emitter.handle(),
        emitter.update(),
        emitter.run(),
        emitter.queries(),
        emitter.builders(),
        emitter.dispatch(),
        emitter.look_up(),
        emitter.openings(),
        emitter.settle(),
        emitter.leaving_functions(),
        emitter.arm_functions(),
        emitter.state_functions(),
    ];
    let dispatcher_impl = emitter.impl_block(&emitter.dispatcher_type, quote!(#(#members)*));
    let conversions = emitter.conversions();
    let saves = emitter.saves();
    #[cfg(feature = "alloc")]
    let crowd = emitter.crowd();
    #[cfg(not(feature = "alloc"))]
    let crowd = TokenStream::new();
    let items = quote!(#dispatcher #events #data #methods #dispatcher_impl #states #conversions #saves #crowd);
    deprecation::allowed(plan.machine, items)
}
