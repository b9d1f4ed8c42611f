//! The `match` on the active leaf.

use super::body::{Body, LeaseKind};
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{ByLeaf, Op};
use proc_macro2::TokenStream;
use quote::quote;

impl Body<'_> {
    /// The pattern for these leaves, and the code that `print` gives where one of them is active.
    pub(super) fn leaf_case(
        &mut self,
        leaves: &[StateId],
        print: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self)) -> TokenStream,
    ) -> (TokenStream, TokenStream) {
        let mut lease = None;
        let code = print(self, &mut |this| {
            if let [leaf] = *leaves {
                this.spot.known.push(leaf);
                lease = Some(this.lease(leaf, LeaseKind::Leaf));
            }
        });
        let pattern = lease.map(|lease| self.leaf_pattern(lease));
        (pattern.unwrap_or_else(|| self.emitter.leaves_pattern(leaves)), code)
    }

    pub(super) fn by_leaf(&mut self, by_leaf: &ByLeaf, is_tail: bool) -> TokenStream {
        let scrutinee = self.scrutinee(by_leaf.region);
        let case = |(leaves, ops): &(Vec<StateId>, Vec<Op>)| {
            self.leaf_case(leaves, |this, begin| this.ops_after(ops, is_tail, begin))
        };
        let mut arms: Vec<_> = by_leaf.cases.iter().map(case).collect();
        let otherwise =
            by_leaf.otherwise.as_ref().map_or_else(unreachable, |ops| self.ops(ops, is_tail));
        if let ([(pattern, code)], true) = (&arms[..], otherwise.is_empty()) {
            return if_else(quote!(let #pattern = #scrutinee), code.clone(), otherwise);
        }
        arms.extend((!self.names_every_leaf(by_leaf)).then_some((quote!(_), otherwise)));
        let arms = arms.iter().map(|(pattern, code)| match_arm(pattern, code));
        quote!(match #scrutinee { #(#arms)* })
    }

    pub(super) fn names_every_leaf(&self, ByLeaf { region, cases, .. }: &ByLeaf) -> bool {
        cases.iter().map(|(leaves, _)| leaves.len()).sum::<usize>()
            == self.emitter.leaf_counts[region.0]
    }
}
