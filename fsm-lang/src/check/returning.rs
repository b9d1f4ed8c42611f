//! A backward search for the leaves from which a goal can be reached.

use super::graph::{Graph, stuck_together};
use super::reach::Reach;
use crate::model::{Entry, Inside, Machine, StateId, Target, Trigger};

/// The leaf nearest to the start, and not final, from which no path leads to `goal`.
pub fn stranded_leaf(graph: &Graph, reach: &Reach, goal: StateId) -> Option<StateId> {
    let machine = graph.machine;
    let mut blocked = vec![false; machine.states.len()];
    let hopeful = Returning::search(graph, reach, goal, &blocked);
    // A region that is stuck keeps its parallel state from being done, whatever the others do.
    for &leaf in reach.leaves.iter().filter(|leaf| !hopeful[leaf.0] && !machine.is_final(**leaf)) {
        machine.outwards(leaf).for_each(|outer| blocked[outer.0] = machine.is_parallel(outer));
    }
    let sure = Returning::search(graph, reach, goal, &blocked);
    let stuck = stuck_together(machine, &|leaf| reach.contains(leaf) && !sure[leaf.0]);
    let is_stranded =
        |leaf: &StateId| stuck[leaf.0] && !hopeful[leaf.0] && !machine.is_final(*leaf);
    reach.leaves.iter().copied().find(is_stranded)
}

/// Nodes that each hold once enough of their conditions do. The states come first, then the arms.
struct Returning<'m> {
    machine: &'m Machine,
    reach: &'m Reach<'m>,
    /// How many more of its conditions each node needs.
    missing: Vec<usize>,
    dependents: Vec<Vec<usize>>,
}

impl<'m> Returning<'m> {
    /// For each leaf, whether it leads to the goal without the `done` arms of `blocked` states.
    fn search(
        graph: &Graph<'m>,
        reach: &'m Reach<'m>,
        goal: StateId,
        blocked: &[bool],
    ) -> Vec<bool> {
        let machine = graph.machine;
        let first_arm = machine.states.len();
        let nodes = first_arm + machine.arms.len();
        let mut search =
            Self { machine, reach, missing: vec![1; nodes], dependents: vec![Vec::new(); nodes] };
        for leaf in &reach.leaves {
            for arm in &graph.ways[leaf.0] {
                search.dependents[first_arm + arm.0].push(leaf.0);
            }
        }
        let mut pops = Vec::new();
        for (position, arm) in machine.arms.iter().enumerate() {
            let is_blocked = matches!(arm.trigger, Trigger::Completed) && blocked[arm.state.0];
            if is_blocked || arm.in_state.is_some_and(|other| !reach.contains(other)) {
                continue;
            }
            for branch in arm.target.branches() {
                if let Target::Pop { interrupt } = branch {
                    pops.push((*interrupt, first_arm + position));
                }
                branch
                    .routes()
                    .into_iter()
                    .for_each(|route| search.link(&route.entry, first_arm + position));
            }
        }
        machine.subtree(goal).for_each(|state| search.satisfy(state.0, StateId::ROOT));
        // `pop` hands the question to the paused states, which answer it for themselves. It is no
        // help to them: it leads back to where they were.
        pops.sort_unstable();
        pops.into_iter().for_each(|(interrupt, arm)| search.satisfy(arm, interrupt));
        search.missing[..first_arm].iter().map(|&missing| missing == 0).collect()
    }

    /// Lets `node` hold if any leaf of the entry does.
    fn link(&mut self, entry: &Entry, node: usize) {
        self.dependents[entry.state.0].push(node);
        self.link_inside(&entry.inside, node);
    }

    fn link_inside(&mut self, inside: &Inside, node: usize) {
        match inside {
            Inside::Nothing => {}
            Inside::Child(child) => self.link(child, node),
            Inside::Regions(regions) => regions.iter().for_each(|region| self.link(region, node)),
            // No arm chooses what history remembers, so every memory must lead to the goal.
            Inside::Recall { cases, otherwise } => {
                let is_possible = |case: &&Inside| match case {
                    Inside::Child(child) => self.reach.contains(child.state),
                    _ => true,
                };
                let cases = cases.iter().map(|(_, case)| case).chain([&**otherwise]);
                let cases: Vec<_> = cases.filter(is_possible).collect();
                let all = self.add_node(cases.len(), node);
                for case in cases {
                    let one = self.add_node(1, all);
                    self.link_inside(case, one);
                }
            }
        }
    }

    fn add_node(&mut self, missing: usize, dependent: usize) -> usize {
        self.missing.push(missing);
        self.dependents.push(vec![dependent]);
        self.missing.len() - 1
    }

    /// Meets one condition of the node, and follows the consequences for the leaves in `within`.
    fn satisfy(&mut self, node: usize, within: StateId) {
        let mut met = vec![node];
        while let Some(node) = met.pop() {
            let is_outside =
                node < self.machine.states.len() && !self.machine.contains(within, StateId(node));
            if self.missing[node] > 0 && !is_outside {
                self.missing[node] -= 1;
                if self.missing[node] == 0 {
                    met.extend(&self.dependents[node]);
                }
            }
        }
    }
}
