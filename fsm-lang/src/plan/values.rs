//! Where the fields of the states that are entered get their values.

use super::Plan;
use crate::model::{Entry, FieldId, Machine, PresetId};
use crate::user_code::{plain, words};

impl Plan<'_> {
    /// The fields that a new machine must be given, outermost first.
    pub fn required_fields(&self, entry: &Entry) -> Vec<FieldId> {
        let mut required = Vec::new();
        entry.walk(&mut |entry, _| required.extend(self.machine.without_presets(entry)));
        required
    }
}

/// The fields that a default reads, of those that have their value before it.
pub fn preset_inputs(machine: &Machine, preset: PresetId) -> Vec<FieldId> {
    let preset = &machine[preset];
    let earlier = machine.fields_in_scope(preset.scope).into_iter();
    let words = words(&preset.expr);
    let is_read = |&field: &FieldId| words.contains(&plain(&machine[field].name));
    earlier.take_while(|&field| field != preset.field).filter(is_read).collect()
}

pub(super) fn read_by_defaults(machine: &Machine) -> Vec<bool> {
    let mut is_read = vec![false; machine.fields.len()];
    for preset in (0..machine.presets.len()).map(PresetId) {
        for field in preset_inputs(machine, preset) {
            is_read[field.0] = true;
        }
    }
    is_read
}
