//! The step rules, applied to each leaf and trigger.

use crate::model::Machine;

pub struct Plan<'m> {
    pub machine: &'m Machine,
}

impl<'m> Plan<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self { machine }
    }
}
