//! What a machine that derives `Serialize` or `Deserialize` asks of serde.

use super::StateId;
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
    /// For each state but the machine's body.
    pub(super) state_names: Vec<SavedName>,
    pub event_names: Vec<SavedName>,
}

impl Saves {
    pub fn name_of(&self, state: StateId) -> &SavedName {
        &self.state_names[state.0 - 1]
    }
}

/// No two states share one of these, and no two events.
pub struct SavedName {
    pub written: String,
    /// The name that loads, then its aliases.
    pub read: Vec<String>,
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
