//! What a machine that derives `Serialize` or `Deserialize` asks of serde.

use proc_macro2::{Ident, TokenStream};

/// These derives and options are on none of the public items, whose impls are generated.
#[cfg_attr(not(feature = "serde"), expect(dead_code))]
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
