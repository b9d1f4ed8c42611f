//! The lookup of an event, or the `match` on it. That asks first for the leaf, which is foreseeable.

use super::body::{Body, Reply, Spoilt};
use crate::emit::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::program::{ByLeaf, Local, Op, Outcome};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

/// A `match` on pairs reads best, but the compiler's time grows faster than its length.
const MOST_PAIRS: usize = 32;

type Cases = Vec<(EventId, Vec<Op>)>;

impl Body<'_> {
    pub(super) fn by_event(&mut self, cases: &[(EventId, Vec<Op>)], is_tail: bool) -> TokenStream {
        let (own, shared) = self.split(cases);
        let pairs = own.values().map(Vec::len).sum::<usize>() + shared.len();
        if own.is_empty() {
            return self.on_event(cases, None, is_tail);
        }
        if pairs <= MOST_PAIRS {
            return self.by_pair(&own, &shared, is_tail);
        }
        let machine = self.scrutinee(StateId::ROOT);
        let passed_on = (!shared.is_empty()).then(|| quote!(event));
        let mut arms = TokenStream::new();
        for (&leaf, cases) in &own {
            let (pattern, code) = self.leaf_case(&[leaf], |this, begin| {
                this.scope(false, |this| {
                    begin(this);
                    let code =
                        this.on_event(cases, passed_on.clone(), is_tail && shared.is_empty());
                    this.say(code);
                })
            });
            arms.extend(quote!(#pattern => #code,));
        }
        let otherwise = self.on_event(&[], passed_on, is_tail);
        let others =
            (own.len() < self.emitter.leaves.len()).then(|| match_arm(&quote!(_), &otherwise));
        if shared.is_empty() {
            return quote!(match #machine { #arms #others });
        }
        self.say(quote!(let event = match #machine { #arms #others };));
        self.on_event(&shared, None, is_tail)
    }

    pub(super) fn look_up(&mut self, with_code: &[Op], is_tail: bool) -> TokenStream {
        self.spoil(Spoilt::Leaves(StateId::ROOT));
        let with_code = self.ops(with_code, false);
        let with_code = (!with_code.is_empty()).then(|| quote!(if step.runs_code() { #with_code }));
        let (taken, refused) =
            (self.reply(Reply::Taken, is_tail), self.reply(Reply::Refused(quote!(event)), is_tail));
        quote! {
            let step = self.__follow_table(&event);
            #with_code
            if step.has_arm() { #taken } else { #refused }
        }
    }

    /// The cases that belong to one leaf and always finish, by that leaf; and what is left.
    fn split(&self, cases: &[(EventId, Vec<Op>)]) -> (BTreeMap<StateId, Cases>, Cases) {
        let (mut own, mut shared) = (BTreeMap::<_, Cases>::new(), Cases::new());
        let finishes = |ops: &[Op]| self.emitter.blueprint.finishes(ops);
        for (event, ops) in cases {
            let [Op::ByLeaf(by_leaf @ ByLeaf { region: StateId::ROOT, .. }), rest @ ..] = &ops[..]
            else {
                shared.push((*event, ops.clone()));
                continue;
            };
            let refusal = [Op::Finish(Outcome::Refused(*event))];
            let whole = |ops: &[Op]| [ops, if finishes(ops) { &[] } else { rest }].concat();
            let mut left = ByLeaf { cases: Vec::new(), ..by_leaf.clone() };
            for (leaves, ops) in &by_leaf.cases {
                match leaves[..] {
                    [leaf] if finishes(ops) || rest == refusal => {
                        own.entry(leaf).or_default().push((*event, whole(ops)));
                    }
                    _ => left.cases.push((leaves.clone(), ops.clone())),
                }
            }
            let is_covered = self.names_every_leaf(by_leaf);
            let ops = match left.otherwise.clone().filter(|_| !is_covered) {
                _ if !left.cases.is_empty() => [&[Op::ByLeaf(left)], rest].concat(),
                Some(otherwise) => whole(&otherwise),
                None => refusal.to_vec(),
            };
            shared.extend((ops != refusal).then_some((*event, ops)));
        }
        (own, shared)
    }

    /// Any other event gives `otherwise`, or is refused.
    fn on_event(
        &mut self,
        cases: &[(EventId, Vec<Op>)],
        otherwise: Option<TokenStream>,
        is_tail: bool,
    ) -> TokenStream {
        let otherwise =
            otherwise.unwrap_or_else(|| self.reply(Reply::Refused(quote!(event)), is_tail));
        if cases.is_empty() {
            return otherwise;
        }
        let mut arms = TokenStream::new();
        for (event, ops) in cases {
            let code = self.ops(ops, is_tail);
            arms.extend(match_arm(&self.event_pattern(*event, ops), &code));
        }
        let others = (cases.len() < self.emitter.machine.events.len())
            .then(|| match_arm(&quote!(event), &otherwise));
        quote!(match event { #arms #others })
    }

    fn by_pair(
        &mut self,
        own: &BTreeMap<StateId, Cases>,
        shared: &Cases,
        is_tail: bool,
    ) -> TokenStream {
        let machine = self.scrutinee(StateId::ROOT);
        let refused = self.reply(Reply::Refused(quote!(event)), is_tail);
        let mut arms = TokenStream::new();
        for (&leaf, cases) in own {
            for (event, ops) in cases {
                let (pattern, code) =
                    self.leaf_case(&[leaf], |this, begin| this.ops_after(ops, is_tail, begin));
                let event = self.event_pattern(*event, ops);
                arms.extend(match_arm(&quote!((#pattern, #event)), &code));
            }
        }
        let deaf = deaf_leaves(shared);
        if let Some(leaves) = deaf {
            let leaves = self.emitter.leaves_pattern(leaves);
            arms.extend(match_arm(&quote!((#leaves, event)), &refused));
        }
        for (event, ops) in shared {
            let ops = deaf.and_then(|_| refusal_or(*event, ops)).map_or(ops, |(_, others)| others);
            let code = self.ops(ops, is_tail);
            let event = self.event_pattern(*event, ops);
            arms.extend(match_arm(&quote!((_, #event)), &code));
        }
        let others = (shared.len() < self.emitter.machine.events.len())
            .then(|| match_arm(&quote!((_, event)), &refused));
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

/// If the ops only refuse the event at some leaves: those, and what they do at the others.
fn refusal_or(event: EventId, ops: &[Op]) -> Option<(&Vec<StateId>, &Vec<Op>)> {
    let [Op::ByLeaf(ByLeaf { region: StateId::ROOT, cases, otherwise: Some(others) })] = ops else {
        return None;
    };
    let [(leaves, ops)] = &cases[..] else { return None };
    (ops[..] == [Op::Finish(Outcome::Refused(event))]).then_some((leaves, others))
}

/// Those leaves, if they are the same for all these events.
fn deaf_leaves(cases: &Cases) -> Option<&Vec<StateId>> {
    let mut leaves = cases.iter().map(|(event, ops)| refusal_or(*event, ops).map(|it| it.0));
    let first = leaves.next()?;
    first.filter(|_| leaves.all(|other| other == first))
}
