//! A bound that supposes any arm for an event might take it.
//!
//! A pending event is replaced by those that it raises, so no more are pending at once than the
//! tree of consequences has leaves. The bound is a formula of sums and maxima that counts them.

use super::{Link, Raiser, Raising};
use crate::model::{
    ArmId, Entry, EventId, Inside, Machine, Raise, StateId, Target, Trigger, search_depth_first,
};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
enum Term<'m> {
    Sum,
    Max,
    /// The sum of what the arm raises.
    Arm(ArmId),
    /// The sum of what the event raises in turn, and at least one.
    Raise(Raiser, &'m Raise),
    /// The settling after a deferred event. It can close a cycle, but begins with an empty queue.
    Replay,
}

/// Terms refer to each other by position. The events come first.
struct Formula<'m> {
    machine: &'m Machine,
    terms: Vec<Term<'m>>,
    operands: Vec<Vec<usize>>,
    /// For each state, the term for leaving it, and the term for leaving its active descendants.
    exits: Vec<(usize, usize)>,
}

pub fn estimate(machine: &Machine) -> Raising<'_> {
    let mut formula = Formula {
        machine,
        terms: vec![Term::Sum; machine.events.len()],
        operands: vec![Vec::new(); machine.events.len()],
        exits: vec![(0, 0); machine.states.len()],
    };
    (0..machine.states.len()).rev().for_each(|state| formula.add_exit(StateId(state)));
    let total = formula.settling();

    let found = search_depth_first(&formula.operands);
    if !found.cycles.is_empty() {
        let cycles = found.cycles.iter().map(|cycle| formula.links(cycle)).collect();
        return Raising::Cycles { cycles, are_proven: false };
    }
    let mut values = vec![0_usize; formula.terms.len()];
    for term in found.order {
        let operands = formula.operands[term].iter().map(|&operand| values[operand]);
        values[term] = match formula.terms[term] {
            Term::Replay => 0,
            Term::Max => operands.max().unwrap_or(0),
            Term::Raise(..) => operands.fold(1, usize::max),
            Term::Sum | Term::Arm(_) => operands.fold(0, usize::saturating_add),
        };
    }
    Raising::Bounded(values[total].max(1))
}

impl<'m> Formula<'m> {
    fn add(&mut self, term: Term<'m>, operands: Vec<usize>) -> usize {
        self.terms.push(term);
        self.operands.push(operands);
        self.terms.len() - 1
    }

    /// One step, and then a `when` or `done` arm of each state.
    fn settling(&mut self) -> usize {
        let machine = self.machine;
        let mut openings: Vec<_> = (0..machine.events.len()).collect();
        openings.push(self.entry(&machine.start()));
        let mut conditions = Vec::new();
        let mut handlers: BTreeMap<(EventId, StateId), Vec<usize>> = BTreeMap::new();
        for state in machine.state_ids() {
            let mut own_conditions = Vec::new();
            for &arm in &machine[state].arms {
                let term = self.arm(arm);
                match machine[arm].trigger {
                    Trigger::When | Trigger::Completed => own_conditions.push(term),
                    _ => openings.push(term),
                }
                for event in machine.events_of(&machine[arm]) {
                    handlers.entry((event, machine.region_of(state))).or_default().push(term);
                }
            }
            conditions.push(self.add(Term::Max, own_conditions));
        }
        // A joint step takes at most one arm of each region.
        for ((event, _), arms) in handlers {
            let one = self.add(Term::Max, arms);
            self.operands[event.0].push(one);
        }
        let conditions = self.add(Term::Sum, conditions);
        let replay = self.add(Term::Replay, vec![conditions]);
        for arm in machine.arms.iter().filter(|arm| arm.defers()) {
            for event in machine.events_of(arm) {
                self.operands[event.0].push(replay);
            }
        }
        let opening = self.add(Term::Max, openings);
        self.add(Term::Sum, vec![opening, conditions])
    }

    fn raises(&mut self, raiser: Raiser, raises: &'m [Raise]) -> Vec<usize> {
        raises
            .iter()
            .map(|raise| self.add(Term::Raise(raiser, raise), vec![raise.event.0]))
            .collect()
    }

    fn arm(&mut self, id: ArmId) -> usize {
        let arm = &self.machine[id];
        let mut branches = Vec::new();
        for branch in arm.target.branches() {
            if let Target::Pop { interrupt } = branch {
                branches.push(self.exits[interrupt.0].0);
            }
            for route in branch.routes() {
                let mut steps = vec![self.entry(&route.entry)];
                if !matches!(branch, Target::Push(_)) {
                    steps.extend(self.leaving(arm.state, route.domain));
                }
                branches.push(self.add(Term::Sum, steps));
            }
        }
        let mut operands = self.raises(None, &arm.raises);
        operands.push(self.add(Term::Max, branches));
        self.add(Term::Arm(id), operands)
    }

    /// The exits below `domain` while `source` is active.
    fn leaving(&mut self, source: StateId, domain: StateId) -> Vec<usize> {
        let machine = self.machine;
        let mut steps = vec![self.exits[source.0].1];
        for state in machine.outwards(source).take_while(|&state| state != domain) {
            let parent = machine[state].parent.unwrap_or(domain);
            if machine[state].is_interrupt || machine.is_parallel(parent) {
                steps = vec![self.exits[parent.0].1];
            } else {
                steps.extend(self.raises(Some(("exit", state)), machine.exit_raises(state)));
            }
        }
        steps
    }

    /// Of a group's children, one ordinary state and every interrupt can be active or paused.
    fn add_exit(&mut self, state: StateId) {
        let machine = self.machine;
        let (mut together, mut one_of) = (Vec::new(), Vec::new());
        for &child in &machine[state].children {
            let coexists = machine.is_parallel(state) || machine[child].is_interrupt;
            if coexists { &mut together } else { &mut one_of }.push(self.exits[child.0].0);
        }
        together.push(self.add(Term::Max, one_of));
        let inside = self.add(Term::Sum, together);
        let mut whole = self.raises(Some(("exit", state)), machine.exit_raises(state));
        whole.push(inside);
        self.exits[state.0] = (self.add(Term::Sum, whole), inside);
    }

    fn entry(&mut self, entry: &Entry) -> usize {
        let mut operands =
            self.raises(Some(("enter", entry.state)), self.machine.enter_raises(entry.state));
        operands.push(self.inside(&entry.inside));
        self.add(Term::Sum, operands)
    }

    fn inside(&mut self, inside: &Inside) -> usize {
        let (term, operands) = match inside {
            Inside::Nothing => (Term::Sum, Vec::new()),
            Inside::Child(child) => return self.entry(child),
            Inside::Regions(regions) => {
                (Term::Sum, regions.iter().map(|region| self.entry(region)).collect())
            }
            Inside::Recall { cases, otherwise } => {
                let cases = cases.iter().map(|(_, case)| case).chain([&**otherwise]);
                (Term::Max, cases.map(|case| self.inside(case)).collect())
            }
        };
        self.add(term, operands)
    }

    fn links(&self, cycle: &[usize]) -> Vec<Link<'m>> {
        let terms = cycle.iter().map(|&term| self.terms[term]).cycle();
        let from_an_arm = terms.skip_while(|term| !matches!(term, Term::Arm(_))).take(cycle.len());
        let mut links: Vec<Link> = Vec::new();
        for term in from_an_arm {
            match (term, links.last_mut()) {
                (Term::Arm(arm), _) => links.push(Link { arm, raise: None }),
                (Term::Raise(raiser, raise), Some(link)) => link.raise = Some((raiser, raise)),
                _ => {}
            }
        }
        links
    }
}
