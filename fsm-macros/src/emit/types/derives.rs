//! Where each of the machine's derives goes.

use fsm_lang::model::Machine;
use fsm_lang::user_code::{Token, flattened, is_among, words};
use proc_macro2::TokenStream;
use quote::quote;

/// The kinds of generated type.
#[derive(Clone, Copy, PartialEq)]
pub enum Deriver {
    /// The structs, the enums of them, and the types of paused states.
    States,
    /// What the dispatcher has beyond those.
    DispatcherAlone,
    /// What reflection copies whole, by cloning it.
    Opaque,
    /// The enum of deferred events, which is inside one of those.
    Deferred,
    /// The enum of state ids, which history holds.
    Ids,
}

pub fn derive(machine: &Machine, deriver: Deriver) -> TokenStream {
    let own = words(&machine.options.id_attrs.iter().cloned().collect());
    let applies = |path: &&TokenStream| match (last_word(path).as_str(), deriver) {
        (name, Deriver::Ids) => is_among("Format Reflect", name) && !own.contains(name),
        // A state that is one of these could be queried for, and would never be found.
        ("Component" | "Resource", _) => deriver == Deriver::DispatcherAlone,
        ("Reflect", Deriver::Deferred) => false,
        _ => deriver != Deriver::DispatcherAlone,
    };
    let lacks_clone = matches!(deriver, Deriver::Opaque | Deriver::Deferred)
        && derives(machine, "Reflect")
        && !derives(machine, "Clone");
    let clone = lacks_clone.then(|| quote!(::core::clone::Clone));
    let paths: Vec<_> = machine.derives.iter().filter(applies).chain(&clone).collect();
    if paths.is_empty() { quote!() } else { quote!(#[derive(#(#paths),*)]) }
}

pub fn derives(machine: &Machine, name: &str) -> bool {
    machine.derives.iter().any(|path| last_word(path) == name)
}

pub fn last_word(path: &TokenStream) -> String {
    flattened(path).last().and_then(Token::word).unwrap_or_default().to_owned()
}
