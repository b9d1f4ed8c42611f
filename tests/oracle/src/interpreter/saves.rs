//! The save format, as far as a script writes or damages it.

use super::Interpreter;
use crate::chart::{Kind, ROOT, StateId};
use crate::saving::Reload;
use serde_json::{Map, Value, json};
use std::mem;

impl Interpreter<'_> {
    /// The active states and their data.
    pub fn save(&self) -> Value {
        self.save_inside(ROOT)
    }

    fn save_inside(&self, region: StateId) -> Value {
        let leaf = self.leaf_of(region);
        let mut data = Map::new();
        for state in self.chart.outwards(leaf).filter(|&state| self.chart.contains(region, state)) {
            let stay = &self.stays[&state];
            data.extend(stay.token.as_ref().map(|token| (format!("d{state}"), json!(token))));
            if self.chart[state].timer_field.is_some() {
                data.insert(format!("t{state}"), json!(stay.field));
            }
        }
        let mut sections = Map::new();
        if !data.is_empty() {
            sections.insert("data".into(), data.into());
        }
        if self.chart[leaf].kind == Kind::Parallel {
            let regions = self.chart[leaf].children.iter();
            let saves = regions.map(|&region| (format!("S{region}"), self.save_inside(region)));
            sections.insert("regions".into(), saves.collect());
        }
        json!({ format!("S{leaf}"): sections })
    }

    pub(super) fn forget(&mut self, how: Reload) {
        match how {
            Reload::Json | Reload::Postcard => {}
            Reload::WithoutHistory => self.memories.clear(),
            Reload::WithoutPauses => {
                self.memories.clear();
                for state in mem::take(&mut self.paused_by).into_values().flatten() {
                    self.stop_field(state);
                }
                self.stays.retain(|state, _| self.active.contains(state));
            }
        }
    }
}
