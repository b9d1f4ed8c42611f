//! The keys of timers in a save. They are part of the format, so they must never change.

use super::Plan;
use crate::model::{Arm, ArmId, Machine, Place, Route, Target, Time, Trigger, Value};
use crate::user_code::{plain, source_text};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

pub struct TimerKey {
    /// Such as `after 2s => Walk`, or `every 1s #4f2c9a10` for an arm with code.
    pub text: String,
    /// Whether no other arm of the state has its keyword.
    pub is_sole: bool,
}

impl Plan<'_> {
    pub fn timer_keys(&self) -> BTreeMap<ArmId, TimerKey> {
        let machine = self.machine;
        let mut keys = BTreeMap::new();
        for &state in &self.timed_states {
            let arms = || machine[state].arms.iter().map(|&id| (id, &machine[id]));
            let count = |keyword| arms().filter(|(_, arm)| keyword_of(arm) == keyword).count();
            let counts = [("after", count(Some("after"))), ("every", count(Some("every")))];
            let mut uses: BTreeMap<String, usize> = BTreeMap::new();
            for (id, arm) in arms() {
                let (Some(keyword), Some(time)) = (keyword_of(arm), arm.time()) else { continue };
                let mut code = code(machine, arm);
                let text = |code: &TokenStream| key_text(machine, arm, keyword, time, code);
                // Arms that are alike in everything can differ only in their order.
                let earlier = uses.entry(text(&code)).or_default();
                code.extend(std::iter::repeat_n(quote!(again), *earlier));
                *earlier += 1;
                keys.insert(
                    id,
                    TimerKey { text: text(&code), is_sole: counts.contains(&(keyword, 1)) },
                );
            }
        }
        keys
    }
}

fn keyword_of(arm: &Arm) -> Option<&'static str> {
    match arm.trigger {
        Trigger::After(_) => Some("after"),
        Trigger::Every(_) => Some("every"),
        _ => None,
    }
}

fn key_text(
    machine: &Machine,
    arm: &Arm,
    keyword: &str,
    time: &Time,
    code: &TokenStream,
) -> String {
    let length = match time {
        Time::Literal { text, .. } => text.clone(),
        Time::Field(field, _) => plain(&machine[*field].name),
        // No spaces, which would make the key depend on how code is laid out for reading.
        Time::Expr(expr) => source_text(expr).replace(' ', ""),
    };
    let mut text = format!("{keyword} {length}");
    if !code.is_empty() {
        text += &format!(" #{:08x}", hash(code));
    }
    if !matches!(arm.target, Target::Stay) {
        text += &format!(" => {}", target_text(machine, &arm.target));
    }
    text
}

fn target_text(machine: &Machine, target: &Target) -> String {
    let place = |place: &Place| {
        let history =
            place.history.map_or("", |it| if it.deep { "deep history " } else { "history " });
        format!("{history}{}", machine.name_of(place.state))
    };
    let places = |route: &Route| route.places.iter().map(place).collect::<Vec<_>>().join(" & ");
    let branch = |branch: &Target| match branch {
        Target::Go(route) | Target::Move { to: route, .. } => places(route),
        Target::Push(route) => format!("push {}", places(route)),
        Target::Pop { .. } => "pop".to_owned(),
        _ => "stay".to_owned(),
    };
    target.branches().into_iter().map(branch).collect::<Vec<_>>().join(" | ")
}

/// Whatever the arm has besides its length and the names of its targets.
fn code(machine: &Machine, arm: &Arm) -> TokenStream {
    let in_state = arm.in_state.map(|state| &machine[state].name);
    let (guard, action) = (&arm.guard, &arm.action);
    let mut code = quote!(#in_state #guard #action);
    for raise in &arm.raises {
        let (event, payload) = (&machine[raise.event].name, &raise.payload);
        code.extend(quote!(#event #(#payload)*));
    }
    target_code(machine, &arm.target, &mut code);
    code
}

fn target_code(machine: &Machine, target: &Target, code: &mut TokenStream) {
    if let Target::Match { scrutinee, cases } = target {
        scrutinee.to_tokens(code);
        for case in cases {
            case.pattern.to_tokens(code);
            case.guard.to_tokens(code);
            target_code(machine, &case.target, code);
        }
        return;
    }
    for (_, value) in target.routes().into_iter().flat_map(|route| &route.values) {
        match value {
            Value::Binding(name) => name.to_tokens(code),
            Value::Moved(field, _) => machine[*field].name.to_tokens(code),
            Value::Expr(expr) => expr.to_tokens(code),
        }
    }
}

/// FNV-1a over the tokens, less the brackets, commas and semicolons that formatting can move.
fn hash(code: &TokenStream) -> u32 {
    fn add(code: TokenStream, hash: u32) -> u32 {
        code.into_iter().fold(hash, |hash, token| match token {
            TokenTree::Group(group) => add(group.stream(), hash),
            TokenTree::Punct(mark) if matches!(mark.as_char(), ',' | ';') => hash,
            token => (token.to_string().bytes().chain([b' ']))
                .fold(hash, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)),
        })
    }
    add(code.clone(), 0x811c_9dc5)
}
