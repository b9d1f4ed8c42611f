//! An arm that restarts the regions around it has to say so.

use super::builder::Builder;
use crate::model::{Machine, Place, StateId};

impl Builder<'_> {
    /// Reports an arm of `source` that, without `reenter`, leaves a parallel state to lead back in.
    pub(super) fn check_restart(&mut self, source: StateId, places: &[Place], domain: StateId) {
        let machine = &self.machine;
        let left = machine.outwards(source).take_while(|&state| state != domain);
        let restarted = left.filter(|&state| machine.is_parallel(state)).filter_map(|parallel| {
            Some((parallel, places.iter().find(|place| machine.encloses(parallel, place.state))?))
        });
        let Some((parallel, place)) = restarted.last() else { return };
        let message = format!(
            "this restarts every region of `{}`; if that is meant, write `reenter` before the \
             target{}",
            machine[parallel].name,
            way_to_move_one_region(machine, source, parallel, places).unwrap_or_default()
        );
        self.errors.add(place.span, message);
    }
}

/// There is none to a region that has no states to move between.
fn way_to_move_one_region(
    machine: &Machine,
    source: StateId,
    parallel: StateId,
    places: &[Place],
) -> Option<String> {
    let mut inwards = machine.path(places[0].state).into_iter();
    let region = inwards.find(|&it| machine.encloses(parallel, it) && machine.is_group(it))?;
    let name = &machine[region].name;
    let advice = if !places.iter().all(|place| machine.contains(region, place.state)) {
        "some regions, give each of them an arm of its own".to_owned()
    } else if places[0].state == region {
        format!("`{name}`, name a state inside it, in an arm that is in `{name}`")
    } else if machine.contains(source, region) {
        format!("`{name}`, put this arm in `{name}`")
    } else {
        format!("`{name}`, `raise` an event here, and give `{name}` an arm for it")
    };
    Some(format!("; to move only {advice}"))
}
