//! The diagrams, as constants and as documentation.

use fsm_lang::diagram;
use fsm_lang::model::Machine;
use proc_macro2::TokenStream;
use quote::quote;

/// The dispatcher's associated constants, if the machine asks for them.
pub fn constants(machine: &Machine) -> TokenStream {
    if !machine.options.diagram {
        return TokenStream::new();
    }
    let mermaid = diagram::mermaid(machine);
    let dot = diagram::dot(machine);
    let scxml = diagram::scxml(machine);
    let vis = &machine.vis;
    quote! {
        /// The machine as a Mermaid state diagram.
        #vis const MERMAID: &'static ::core::primitive::str = #mermaid;
        /// The machine as a Graphviz graph.
        #vis const DOT: &'static ::core::primitive::str = #dot;
        /// The machine as an SCXML document.
        #vis const SCXML: &'static ::core::primitive::str = #scxml;
    }
}

/// The end of the dispatcher's documentation.
pub fn rustdoc(machine: &Machine) -> TokenStream {
    let table = diagram::table(machine);
    #[cfg(feature = "doc-pictures")]
    let picture = crate::picture::attribute(machine);
    #[cfg(not(feature = "doc-pictures"))]
    let picture = TokenStream::new();
    quote!(#[doc = #table] #picture)
}
