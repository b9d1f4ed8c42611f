//! The `match` on the active leaf, on the event, or on both.

use super::body::{Body, LeaseKind, Reply};
use crate::emit::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::program::{ByLeaf, Local, Op, Outcome};
use proc_macro2::TokenStream;
use quote::quote;

/// A `match` on pairs reads best, but the compiler's time grows faster than its length.
const MOST_PAIRS: usize = 32;

impl Body<'_> {
    /// The pattern and the code of each case.
    fn leaf_cases(&mut self, by_leaf: &ByLeaf, is_tail: bool) -> Vec<(TokenStream, TokenStream)> {
        let case = |(leaves, ops): &(Vec<StateId>, Vec<Op>)| {
            let mut lease = None;
            let code = self.ops_after(ops, is_tail, |this| {
                if let [leaf] = leaves[..] {
                    this.spot.known.push(leaf);
                    lease = Some(this.lease(leaf, LeaseKind::Leaf));
                }
            });
            (
                lease.map_or_else(
                    || self.emitter.leaves_pattern(leaves),
                    |it| self.leaf_pattern(it),
                ),
                code,
            )
        };
        by_leaf.cases.iter().map(case).collect()
    }

    pub(super) fn by_leaf(&mut self, by_leaf: &ByLeaf, is_tail: bool) -> TokenStream {
        let scrutinee = self.scrutinee(by_leaf.region);
        let mut arms = self.leaf_cases(by_leaf, is_tail);
        let otherwise =
            by_leaf.otherwise.as_ref().map_or_else(unreachable, |ops| self.ops(ops, is_tail));
        if let ([(pattern, code)], true) = (&arms[..], otherwise.is_empty()) {
            return if_else(quote!(let #pattern = #scrutinee), code.clone(), otherwise);
        }
        arms.extend((!self.names_every_leaf(by_leaf)).then_some((quote!(_), otherwise)));
        let arms = arms.iter().map(|(pattern, code)| match_arm(pattern, code));
        quote!(match #scrutinee { #(#arms)* })
    }

    fn names_every_leaf(&self, ByLeaf { region, cases, .. }: &ByLeaf) -> bool {
        cases.iter().map(|(leaves, _)| leaves.len()).sum::<usize>()
            == self.emitter.leaf_counts[region.0]
    }

    pub(super) fn by_event(&mut self, cases: &[(EventId, Vec<Op>)], is_tail: bool) -> TokenStream {
        let by_leaves = cases.iter().map(|(event, ops)| match &ops[..] {
            [Op::ByLeaf(by_leaf)] if by_leaf.region == StateId::ROOT => Some((*event, by_leaf)),
            _ => None,
        });
        let by_leaves: Vec<_> = by_leaves.collect::<Option<_>>().unwrap_or_default();
        if (1..=MOST_PAIRS).contains(&by_leaves.iter().map(|(_, it)| it.cases.len()).sum()) {
            return self.by_pair(&by_leaves, is_tail);
        }
        let mut arms = TokenStream::new();
        for (event, ops) in cases {
            let code = self.ops(ops, is_tail);
            arms.extend(match_arm(&self.event_pattern(*event, ops), &code));
        }
        let refused = self.reply(Reply::Refused(quote!(event)), is_tail);
        let others = (cases.len() < self.emitter.machine.events.len())
            .then(|| match_arm(&quote!(event), &refused));
        quote!(match event { #arms #others })
    }

    fn by_pair(&mut self, cases: &[(EventId, &ByLeaf)], is_tail: bool) -> TokenStream {
        let machine = self.scrutinee(StateId::ROOT);
        let mut arms = TokenStream::new();
        let mut is_exhaustive = cases.len() == self.emitter.machine.events.len();
        let refused = self.reply(Reply::Refused(quote!(event)), is_tail);
        let deaf = deaf_leaves(cases);
        if let Some(leaves) = deaf {
            let leaves = self.emitter.leaves_pattern(leaves);
            arms.extend(match_arm(&quote!((#leaves, event)), &refused));
        }
        for &(event, by_leaf) in cases {
            let own = self.leaf_cases(by_leaf, is_tail).into_iter().zip(&by_leaf.cases);
            let own = own.filter(|(_, (leaves, _))| Some(leaves) != deaf);
            let mut own: Vec<_> = own.map(|(case, (_, ops))| (case, ops)).collect();
            match by_leaf.otherwise.as_ref().filter(|_| !self.names_every_leaf(by_leaf)) {
                Some(ops) if ops[..] == [Op::Finish(Outcome::Refused(event))] => {
                    is_exhaustive = false
                }
                Some(ops) => own.push(((quote!(_), self.ops(ops, is_tail)), ops)),
                None => {}
            }
            let reassigns = self.reassigns_payload;
            for ((leaves, code), ops) in own {
                self.reassigns_payload = reassigns;
                let event = self.event_pattern(event, ops);
                arms.extend(match_arm(&quote!((#leaves, #event)), &code));
            }
        }
        let others = (!is_exhaustive).then(|| match_arm(&quote!((_, event)), &refused));
        quote!(match (&mut *#machine, event) { #arms #others })
    }

    /// It binds the payload if the ops, which have just been printed, need it.
    fn event_pattern(&mut self, event: EventId, ops: &[Op]) -> TokenStream {
        let emitter = self.emitter;
        let mutable = std::mem::take(&mut self.reassigns_payload).then(|| quote!(mut));
        if !emitter.blueprint.signature(ops).inputs.contains(&Local::Payload(event)) {
            return emitter.event_kind(event);
        }
        let (events, name) = (&emitter.event_enum, mention(&emitter.machine[event].name));
        let payload = fields(emitter.payload(event).into_iter().map(|it| quote!(#mutable #it)));
        quote!(#events::#name #payload)
    }
}

/// The leaves of a case that every event has, and in which each is refused.
fn deaf_leaves<'o>(cases: &[(EventId, &'o ByLeaf)]) -> Option<&'o Vec<StateId>> {
    let mut refusing = cases.iter().map(|&(event, by_leaf)| {
        let refusal = [Op::Finish(Outcome::Refused(event))];
        by_leaf.cases.iter().find(|(_, ops)| ops[..] == refusal).map(|(leaves, _)| leaves)
    });
    let first = refusing.next()?;
    first.filter(|_| refusing.all(|leaves| leaves == first))
}
