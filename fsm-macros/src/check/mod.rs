//! What the compiler proves about a machine's graph.

use crate::errors::Errors;
use crate::model::Machine;

pub fn check(_machine: &Machine, _errors: &mut Errors) {}
