//! Which of the user's expressions can run while a save is loaded, with no context at hand.

use super::{FieldId, Machine, StateId};
use crate::user_code::{plain, uses};
use proc_macro2::TokenStream;

/// What stands in for a field that a save lacks, where serde's own rules do not say.
pub struct LoadingDefault<'m> {
    pub expr: &'m TokenStream,
    /// Whether the field may have been left out for being `None`, if it is an `Option`.
    pub yields_to_none: bool,
}

impl Machine {
    /// The fields that an expression of `state` uses, or `None` if it needs the context.
    pub fn loading_inputs(&self, expr: &TokenStream, state: StateId) -> Option<Vec<FieldId>> {
        let (used, mut fields) = (uses(expr), self.fields_in_scope(state));
        fields.retain(|&field| used.contains(&plain(&self[field].name)));
        self.context.iter().all(|param| !used.contains(&plain(&param.name))).then_some(fields)
    }

    /// The field's declared default, if that needs neither the context nor another field.
    pub fn loading_default(&self, field: FieldId) -> Option<LoadingDefault<'_>> {
        let options = &self.saves.as_ref()?.fields[field.0];
        let has = |name: &str| options.iter().any(|option| option.name == name);
        let expr = &self[self[field].default?].expr;
        let is_read = !has("skip") && !has("skip_deserializing");
        // To leave such a field out of a save says something about its value.
        let is_left_to_serde =
            has("default") || has("flatten") || (is_read && has("skip_serializing_if"));
        let inputs = self.loading_inputs(expr, self[field].state)?;
        // A default does not see the fields after it, so those names are something else's.
        (!is_left_to_serde && inputs.iter().all(|&input| input >= field))
            .then_some(LoadingDefault { expr, yields_to_none: is_read })
    }
}
