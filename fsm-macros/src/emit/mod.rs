//! A plan to tokens.

use crate::plan::Plan;
use proc_macro2::TokenStream;

pub fn emit(_plan: &Plan) -> TokenStream {
    TokenStream::new()
}
