//! What all the searches of one machine share, and what each may spend.

use super::search::{Graph, Regions, Search, Slice, Subject};

/// Budgets, in ops. The first is enough for most machines, and takes a moment.
pub const QUICK: usize = 200_000;
/// What is worth doing before a machine is refused.
pub const THOROUGH: usize = 10_000_000;
/// What each state and arm adds to a budget.
const FOR_EACH_ITEM: usize = 200;

pub struct Inquiry<'a> {
    pub subject: &'a Subject<'a>,
    pub regions: Regions<'a>,
    /// Whether the choices of a settling can spend their budget.
    pub can_tire: bool,
}

impl Inquiry<'_> {
    pub fn search(&self, slice: &Slice, budget: usize, run: &mut dyn FnMut(&mut Search)) -> Graph {
        self.search_each(std::slice::from_ref(slice), budget, &mut |_, search| run(search))
            .remove(0)
    }

    /// Each slice may spend half of what the others have left, so that none starves the rest.
    pub fn search_each(
        &self,
        slices: &[Slice],
        budget: usize,
        run: &mut dyn FnMut(&Slice, &mut Search),
    ) -> Vec<Graph> {
        let machine = self.subject.machine;
        let mut left = budget + FOR_EACH_ITEM * (machine.states.len() + machine.arms.len());
        let search = |(position, slice)| {
            let share = if position + 1 == slices.len() { left } else { left / 2 };
            let mut search = Search::new(self.subject, slice, self.can_tire, share);
            run(slice, &mut search);
            left -= share - search.budget;
            search.graph
        };
        slices.iter().enumerate().map(search).collect()
    }
}
