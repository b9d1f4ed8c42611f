//! The properties that users state with `require`.

use super::clocks::{Moment, moments};
use super::inquiry::{Inquiry, QUICK, THOROUGH};
use super::search::{Edge, Graph, Stimulus};
use super::stranded::stranded;
use crate::errors::Errors;
use crate::model::{ArmId, Property, StateId};

const TOO_MANY: &str = "this cannot be proved, since the machine has too many combinations of \
    regions, history, paused states and timers to search; give regions events of their own, split \
    the machine, or remove the `require`";

pub struct Prover<'a> {
    pub inquiry: &'a Inquiry<'a>,
    pub second_starts: &'a [StateId],
}

enum Unproved {
    /// Why a property does not hold, and the states that this is the whole story of.
    Refuted(String, Vec<StateId>),
    TooLarge,
}

impl Prover<'_> {
    /// Returns the states that its errors have blamed.
    pub fn check(&self, errors: &mut Errors) -> Vec<StateId> {
        let mut blamed = Vec::new();
        let mut budget = THOROUGH;
        for requirement in &self.inquiry.subject.machine.requirements {
            let verdict = match requirement.property {
                Property::OnlyAfter(gate) => self.only_after(requirement.state, gate, budget),
                Property::AlwaysReachable => self.always_reachable(requirement.state, budget),
            };
            match verdict {
                Err(Unproved::Refuted(message, states)) => {
                    errors.add(requirement.span, message);
                    blamed.extend(states);
                }
                // The machine is refused now, so the rest are worth only a quick look.
                Err(Unproved::TooLarge) if budget == THOROUGH => {
                    errors.add(requirement.span, TOO_MANY);
                    budget = QUICK;
                }
                _ => {}
            }
        }
        blamed
    }

    fn only_after(&self, goal: StateId, gate: StateId, budget: usize) -> Result<(), Unproved> {
        let machine = self.inquiry.subject.machine;
        let slice = self.inquiry.regions.slice([goal, gate]);
        let graph = &self.inquiry.search(&slice, budget, &mut |search| {
            search.run_from(self.second_starts, &mut |record| match record
                .entered
                .iter()
                .find(|&&it| it == gate || it == goal)
            {
                Some(&first) => (first == gate).then_some(false),
                None => Some(true),
            });
        });
        let breach = graph.edges().find(|(_, edge)| edge.record.entered.contains(&goal));
        let Some((from, last)) = breach else { return complete(graph) };
        let path = self.path_text(graph, &[graph.path_to(from), vec![last]].concat(), goal);
        let (goal, gate) = (machine.name_of(goal), machine.name_of(gate));
        let message = format!(
            "`{goal}` can be reached without passing `{gate}`:\n{path}\n\
             lead this path through `{gate}`, or remove one of its arms"
        );
        Err(Unproved::Refuted(message, Vec::new()))
    }

    /// A region that a `done` waits for must be able to finish wherever that is the only way.
    fn always_reachable(&self, goal: StateId, budget: usize) -> Result<(), Unproved> {
        let mut slices = vec![self.inquiry.regions.slice([goal])];
        slices.extend(
            self.inquiry
                .regions
                .awaited
                .iter()
                .map(|&region| self.inquiry.regions.slice([goal, region])),
        );
        slices.dedup();
        for slice in slices.iter().rev() {
            let graph = &self.inquiry.search(slice, budget, &mut |search| {
                search.run_from(self.second_starts, &mut |_| Some(true));
            });
            complete(graph)?;
            let moments = moments(self.inquiry.subject, graph, budget).ok_or(Unproved::TooLarge)?;
            if let Some(stranded) = stranded(self.inquiry, graph, &moments, slice, goal) {
                return Err(self.explain(graph, &moments, stranded, goal));
            }
        }
        Ok(())
    }

    fn explain(
        &self,
        graph: &Graph,
        moments: &[Moment],
        stranded: usize,
        goal: StateId,
    ) -> Unproved {
        let machine = self.inquiry.subject.machine;
        let origins =
            std::iter::successors(moments[stranded].origin, |&(from, _)| moments[from].origin);
        let mut path: Vec<_> = origins.map(|(_, edge)| edge).collect();
        path.reverse();
        let mut leaves = graph.nodes[moments[stranded].node].config.leaves(machine);
        leaves.retain(|&leaf| !machine.is_final(leaf));
        if leaves.iter().any(|&leaf| !machine.is_parallel(leaf)) {
            leaves.retain(|&leaf| !machine.is_parallel(leaf));
        }
        let mut entered = path.iter().flat_map(|edge| &edge.record.entered);
        let latest = *entered.rfind(|it| leaves.contains(it)).unwrap_or(&leaves[0]);
        let names: Vec<_> = leaves.iter().map(|&it| format!("`{}`", machine.name_of(it))).collect();
        let message = format!(
            "`{0}` is not always reachable: no path leads there from {1}, after\n{2}\n\
             add an arm that leads from `{3}` towards `{0}`",
            machine.name_of(goal),
            names.join(" with "),
            self.path_text(graph, &path, StateId::ROOT),
            machine.name_of(latest)
        );
        Unproved::Refuted(message, [leaves, vec![goal]].concat())
    }

    /// Such as `start -> A -(on Go)-> B`. Where an edge enters `goal`, it is said to lead there.
    fn path_text(&self, graph: &Graph, path: &[&Edge], goal: StateId) -> String {
        let machine = self.inquiry.subject.machine;
        let landing = |edge: &Edge, within: StateId| {
            let leaves = graph.nodes[edge.to].config.leaves(machine).into_iter();
            let mut inside = leaves.filter(|&leaf| machine.contains(within, leaf));
            let leaf = inside.clone().find(|&it| !machine.is_parallel(it)).or(inside.next());
            let is_goal = goal != StateId::ROOT && edge.record.entered.contains(&goal);
            if is_goal && machine.contains(within, goal) { goal } else { leaf.unwrap_or(within) }
        };
        let mut hops: Vec<(ArmId, StateId)> = Vec::new();
        for edge in path {
            for &arm in &edge.record.taken {
                let within = machine.widest_domain(&machine[arm].target);
                hops.push((arm, landing(edge, within.unwrap_or(machine[arm].state))));
            }
        }
        let region =
            hops.first().map_or(StateId::ROOT, |it| machine.region_of(machine[it.0].state));
        let opening = match path[0].stimulus {
            Stimulus::Build(leaf) => {
                format!("a second start -> {}", machine.path_text(leaf, &hops))
            }
            _ => format!("start -> {}", machine.path_text(landing(path[0], region), &hops)),
        };
        match path.iter().any(|edge| edge.record.is_accident) {
            true => format!("{opening}, if a call on the way is cut short"),
            false => opening,
        }
    }
}

fn complete(graph: &Graph) -> Result<(), Unproved> {
    graph.is_complete.then_some(()).ok_or(Unproved::TooLarge)
}
