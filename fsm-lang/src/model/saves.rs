//! What a machine that derives `Serialize` or `Deserialize` asks of serde.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

/// These derives and options are on none of the public items, whose impls are generated.
pub struct Saves {
    /// The paths of the derive macros, as the user wrote them.
    pub serialize: Option<TokenStream>,
    pub deserialize: Option<TokenStream>,
    /// For each state; the first is the machine's body.
    pub states: Vec<Vec<SerdeOption>>,
    pub fields: Vec<Vec<SerdeOption>>,
    pub events: Vec<Vec<SerdeOption>>,
    pub event_enum: Vec<SerdeOption>,
}

/// One item of a `#[serde(..)]` list.
pub struct SerdeOption {
    pub name: Ident,
    /// `= ".."`, `(..)` or nothing.
    pub rest: TokenStream,
}

impl ToTokens for SerdeOption {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.rest.to_tokens(tokens);
    }
}
