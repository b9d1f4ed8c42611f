//! The properties that users state with `require`.

use super::graph::Graph;
use super::reach::Reach;
use super::returning::stranded_leaf;
use crate::errors::Errors;
use crate::model::Property;

pub fn check(graph: &Graph, errors: &mut Errors) {
    let machine = graph.machine;
    let start = machine.start();
    for requirement in &machine.requirements {
        let goal = machine.name_of(requirement.state);
        let message = match requirement.property {
            Property::OnlyAfter(gate) => {
                let reach = Reach::new(graph, &start, Some(gate));
                let gate = machine.name_of(gate);
                reach.contains(requirement.state).then(|| {
                    let path = reach.path_to(requirement.state);
                    format!(
                        "`{goal}` can be reached without passing `{gate}`:\n{path}\n\
                         lead this path through `{gate}`, or remove one of its arms"
                    )
                })
            }
            Property::AlwaysReachable => {
                let reach = Reach::new(graph, &start, None);
                stranded_leaf(graph, &reach, requirement.state).map(|leaf| {
                    let (path, leaf) = (reach.path_to(leaf), machine.name_of(leaf));
                    format!(
                        "`{goal}` is not always reachable: no path leads there from `{leaf}`, after\n{path}\n\
                         add an arm that leads from `{leaf}` towards `{goal}`"
                    )
                })
            }
        };
        if let Some(message) = message {
            errors.add(requirement.span, message);
        }
    }
}
