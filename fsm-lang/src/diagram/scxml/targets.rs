//! The values of `target` and `initial` attributes.

use crate::model::{History, Machine, Place, StateId};

pub fn initial(machine: &Machine, group: StateId) -> String {
    match machine[group].initial.as_slice() {
        [] => machine.name_of(machine[group].children[0]),
        places => place_ids(machine, places),
    }
}

/// Where a history leads before its state has been left.
pub fn without_history(machine: &Machine, place: &Place) -> String {
    let (own, inner): (Vec<_>, Vec<_>) =
        machine[place.state].initial.iter().partition(|first| first.state == place.state);
    let otherwise = [place].into_iter().chain(own).find_map(|place| place.history?.otherwise);
    let children = &machine[place.state].children;
    let ids: Vec<_> = match otherwise {
        Some(state) => vec![machine.name_of(state)],
        None if !inner.is_empty() => {
            inner.into_iter().map(|place| place_id(machine, place)).collect()
        }
        None if machine.is_group(place.state) => vec![machine.name_of(children[0])],
        None => children.iter().map(|&region| machine.name_of(region)).collect(),
    };
    ids.join(" ")
}

pub fn place_ids(machine: &Machine, places: &[Place]) -> String {
    places.iter().map(|place| place_id(machine, place)).collect::<Vec<_>>().join(" ")
}

pub fn place_id(machine: &Machine, place: &Place) -> String {
    let name = machine.name_of(place.state);
    let Some(history) = place.history else { return name };
    let otherwise = history.otherwise.map(|state| format!("-else-{}", machine.name_of(state)));
    format!(
        "{name}{}-history{}",
        if history.deep { "-deep" } else { "" },
        otherwise.unwrap_or_default()
    )
}

/// Where `pop` leads if `state` was paused. Some interpreters take the history of a parallel state
/// for a region that is never done, so each region has its own.
pub fn resumed(machine: &Machine, state: StateId) -> Vec<Place> {
    if machine.is_parallel(state) {
        return machine[state]
            .children
            .iter()
            .flat_map(|&region| resumed(machine, region))
            .collect();
    }
    let history = machine.is_group(state).then_some(History { deep: true, otherwise: None });
    vec![Place { state, span: machine[state].name.span(), history }]
}
