//! What stands in for a field, a timer or a region that a save lacks. No context is at hand.

use super::Record;
use crate::model::{ArmId, Entry, FieldId, Inside, Machine, StateId};
use crate::program::{FunctionId, UserCode};
use crate::user_code::{plain, uses};
use proc_macro2::TokenStream;

/// For a field that a save lacks, where serde's own rules do not say.
pub struct LoadingDefault<'m> {
    pub expr: &'m TokenStream,
    /// Whether the field may have been left out for being `None`, if it is an `Option`.
    pub yields_to_none: bool,
}

/// The length of a timer that a save lacks, with the fields that it uses.
pub struct NewLength<'m> {
    pub expr: &'m TokenStream,
    pub inputs: Vec<FieldId>,
}

impl Machine {
    /// The fields that an expression of `state` uses, or `None` if it needs the context.
    fn loading_inputs(&self, expr: &TokenStream, state: StateId) -> Option<Vec<FieldId>> {
        let (used, mut fields) = (uses(expr), self.fields_in_scope(state));
        fields.retain(|&field| used.contains(&plain(&self[field].name)));
        self.context.iter().all(|param| !used.contains(&plain(&param.name))).then_some(fields)
    }

    /// The field's declared default, if that needs neither the context nor another field.
    pub fn loading_default<'c>(
        &self,
        code: &'c UserCode,
        field: FieldId,
    ) -> Option<LoadingDefault<'c>> {
        let options = &self.saves.as_ref()?.fields[field.0];
        let has = |name: &str| options.iter().any(|option| option.name == name);
        let expr = code.value(FunctionId::Default(self[field].default?))?;
        let is_read = !has("skip") && !has("skip_deserializing");
        // To leave such a field out of a save says something about its value.
        let is_left_to_serde =
            has("default") || has("flatten") || (is_read && has("skip_serializing_if"));
        let inputs = self.loading_inputs(expr, self[field].state)?;
        // A default does not see the fields after it, so those names are something else's.
        (!is_left_to_serde && inputs.iter().all(|&input| input >= field))
            .then_some(LoadingDefault { expr, yields_to_none: is_read })
    }

    /// A computed length that needs only the record's fields. Any other waits for an update.
    pub fn loading_length<'c>(
        &self,
        code: &'c UserCode,
        record: &Record,
        timer: ArmId,
    ) -> Option<NewLength<'c>> {
        let expr = code.value(FunctionId::Length(timer))?;
        let (inputs, fields) = (self.loading_inputs(expr, self[timer].state)?, record.fields());
        inputs.iter().all(|input| fields.contains(input)).then_some(NewLength { expr, inputs })
    }

    /// Where a region starts when its parallel state is entered with no history.
    pub fn first_leaf(&self, region: StateId) -> StateId {
        let start = self.entry_to(self.parent(region));
        let mut entry = &start;
        while let Some(next) = children(&entry.inside).iter().find(|child| {
            let is_in_region = self.is_group(entry.state) && self.contains(region, entry.state);
            is_in_region || self.contains(child.state, region)
        }) {
            entry = next;
        }
        entry.state
    }
}

fn children(inside: &Inside) -> &[Entry] {
    match inside {
        Inside::Recall { otherwise, .. } => children(otherwise),
        _ => inside.entries(),
    }
}
