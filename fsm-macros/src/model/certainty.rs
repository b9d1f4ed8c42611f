//! What is known of an arm without running any user code.

use super::{Arm, EventId, Machine, StateId, Target, Trigger};
use crate::gather::Gather;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

impl Machine {
    pub fn events_of(&self, arm: &Arm) -> Vec<EventId> {
        match &arm.trigger {
            Trigger::On(patterns) => patterns.iter().map(|pattern| pattern.event).gather(),
            Trigger::AnyEvent => self.event_ids().gather(),
            _ => Vec::new(),
        }
    }

    /// Whether the arm is taken whenever it is tried and its pattern matches.
    pub fn is_unconditional(&self, arm: &Arm) -> bool {
        let holds = match &arm.guard {
            Some(guard) => matches!(arm.trigger, Trigger::When) && is_true(guard),
            None => true,
        };
        holds && arm.in_state.is_none() && !self.may_be_passed_over(arm)
    }

    /// Whether the arm pushes an interrupt that can be active or paused while the arm is tried.
    pub fn may_be_passed_over(&self, arm: &Arm) -> bool {
        let Target::Push(route) = &arm.target else { return false };
        self.child_around(route.domain, arm.state).is_none_or(|beside| self[beside].is_interrupt)
    }

    /// For each interrupt, the siblings that it can pause.
    pub fn pausable(&self) -> Vec<Vec<StateId>> {
        let mut pausable = vec![Vec::new(); self.states.len()];
        for arm in &self.arms {
            for branch in arm.target.branches() {
                let Target::Push(route) = branch else { continue };
                let (interrupt, beside) =
                    (route.entry.state, self.child_around(route.domain, arm.state));
                let siblings =
                    if beside.is_some() { beside.as_slice() } else { &self[route.domain].children };
                let can_be_paused =
                    |&&sibling: &&StateId| sibling != interrupt && !self.ends_machine(sibling);
                pausable[interrupt.0].extend(siblings.iter().filter(can_be_paused));
            }
        }
        for siblings in &mut pausable {
            siblings.sort_unstable();
            siblings.dedup();
        }
        pausable
    }

    fn child_around(&self, group: StateId, state: StateId) -> Option<StateId> {
        self.outwards(state).find(|&outer| self[outer].parent == Some(group))
    }

    /// The outermost group below which the target may leave states. `None` if it always stays.
    pub fn widest_domain(&self, target: &Target) -> Option<StateId> {
        match target {
            Target::Stay | Target::Defer => None,
            Target::Go(route) | Target::Push(route) | Target::Move { to: route, .. } => {
                Some(route.domain)
            }
            Target::Pop { interrupt } => self[*interrupt].parent,
            Target::Match { cases, .. } => {
                cases.iter().filter_map(|case| self.widest_domain(&case.target)).min()
            }
        }
    }

    /// Whether one branch of a target leads to a state inside `group`.
    pub fn leads_inside(&self, group: StateId, branch: &Target) -> bool {
        let (Target::Go(route) | Target::Push(route) | Target::Move { to: route, .. }) = branch
        else {
            return false;
        };
        let is_inside = |state| self.encloses(group, state);
        route.places.iter().all(|place| is_inside(place.state))
    }
}

/// The tokens outside all brackets, seen through the groups that `macro_rules!` puts around its
/// fragments.
pub fn top_level_tokens(tokens: &TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens.clone() {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(top_level_tokens(&group.stream()));
            }
            token => flat.push(token),
        }
    }
    flat
}

/// A `let` of the guard itself. One that follows an `if` belongs to that inner expression.
pub fn binding_let(guard: &TokenStream) -> Option<Span> {
    let mut words = top_level_tokens(guard).into_iter().filter_map(|token| match token {
        TokenTree::Ident(word) => Some(word),
        _ => None,
    });
    let first = words.find(|word| word == "let" || word == "if" || word == "while")?;
    (first == "let").then(|| first.span())
}

fn is_true(guard: &TokenStream) -> bool {
    match top_level_tokens(guard).as_slice() {
        [TokenTree::Ident(word)] => word == "true",
        [TokenTree::Group(group)] => {
            group.delimiter() != Delimiter::Bracket && is_true(&group.stream())
        }
        _ => false,
    }
}
