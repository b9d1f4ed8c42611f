//! The machine as pictures, and as a table in its documentation.

mod dot;
mod mermaid;
mod outcome;
#[cfg(feature = "doc-pictures")]
pub mod picture;
mod scxml;
mod sketch;
mod table;

use crate::model::Machine;
use proc_macro2::TokenStream;
use quote::quote;
use sketch::Sketch;

/// The dispatcher's associated constants, if the machine asks for them.
pub fn constants(machine: &Machine) -> TokenStream {
    if !machine.options.diagram {
        return TokenStream::new();
    }
    let sketch = Sketch::new(machine);
    let mermaid = mermaid::write(&sketch);
    let dot = dot::write(&sketch);
    let scxml = scxml::write(machine);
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
    let table = table::write(machine);
    #[cfg(feature = "doc-pictures")]
    let picture = picture::attribute(machine);
    #[cfg(not(feature = "doc-pictures"))]
    let picture = TokenStream::new();
    quote!(#[doc = #table] #picture)
}

/// Text whose lines are indented by their depth.
#[derive(Default)]
struct Lines {
    text: String,
    depth: usize,
}

impl Lines {
    fn add(&mut self, line: &str) {
        self.text += &"    ".repeat(self.depth);
        self.text += line;
        self.text.push('\n');
    }

    fn open(&mut self, line: &str) {
        self.add(line);
        self.depth += 1;
    }

    fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.add(line);
    }
}
