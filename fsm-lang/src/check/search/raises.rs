//! Each `raise` of a machine, and what its literal values say about the patterns that they meet.

use crate::model::{EventPattern, Pattern, Raise, StateId};
use crate::program::{FunctionId, Program};
use proc_macro2::TokenStream;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RaiseId(usize);

pub struct Raises<'p> {
    sites: Vec<Site<'p>>,
    /// With a branch, those that the cases of an arm raise on the way to it.
    by_function: HashMap<(FunctionId, Option<usize>), Vec<RaiseId>>,
}

pub struct Site<'p> {
    /// An arm or a hook.
    pub function: FunctionId,
    pub state: StateId,
    pub raise: &'p Raise,
    /// The first that no arm could tell from this one. It stands for both in a queue.
    pub like: RaiseId,
    pub can_wait: bool,
    values: Vec<Option<Constant>>,
}

/// As much of a value as can be read without knowing its type.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Constant {
    Integer(i128),
    /// `true`, `None`, or a character or string without escapes.
    Whole(String),
    /// `Some`, `Ok` or `Err`, and whether only `_` is inside.
    Wrapper(String, bool),
}

impl<'p> Raises<'p> {
    pub fn new(program: &'p Program) -> Self {
        let Program { machine, code, layout, .. } = program;
        let arms = machine.arm_ids().zip(&code.arms);
        let arms = arms.flat_map(|(id, arm)| {
            let cases = arm.case_raises.iter().enumerate().map(|(branch, own)| (Some(branch), own));
            let all = [(None, &arm.actions.raises)].into_iter().chain(cases);
            all.map(move |(branch, own)| (FunctionId::Arm(id), branch, arm.state, &own[..]))
        });
        let hooks = code.functions.iter().filter(|(id, _)| matches!(id, FunctionId::Hook(..)));
        let hooks = hooks.map(|(&id, hook)| (id, None, hook.state, code.raises(id)));
        let mut raises = Self { sites: Vec::new(), by_function: HashMap::new() };
        let mut firsts = HashMap::new();
        for (function, branch, state, own) in arms.chain(hooks) {
            for raise in own {
                let id = RaiseId(raises.sites.len());
                let values: Vec<_> = raise.payload.iter().map(|it| constant(&text(it))).collect();
                let can_wait = layout.deferred_events.contains(&raise.event);
                // One that can wait stays apart, so that it can be blamed for piling up.
                let first = *firsts.entry((raise.event, values.clone())).or_insert(id);
                let like = if can_wait { id } else { first };
                raises.sites.push(Site { function, state, raise, like, can_wait, values });
                raises.by_function.entry((function, branch)).or_default().push(id);
            }
        }
        raises
    }

    /// Those of arms, then those of hooks.
    pub fn all(&self) -> impl Iterator<Item = RaiseId> + use<> {
        (0..self.sites.len()).map(RaiseId)
    }

    pub fn of(&self, function: FunctionId, branch: Option<usize>) -> &[RaiseId] {
        self.by_function.get(&(function, branch)).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }
}

impl<'p> std::ops::Index<RaiseId> for Raises<'p> {
    type Output = Site<'p>;

    fn index(&self, id: RaiseId) -> &Site<'p> {
        &self.sites[id.0]
    }
}

impl Site<'_> {
    /// Whether one of the patterns matches what is raised, if that is certain.
    pub fn matches(&self, patterns: &[EventPattern]) -> Option<bool> {
        let refuses = |(pattern, value): (&Pattern, &Option<Constant>)| match pattern {
            Pattern::Other { tokens, can_refuse: true } => {
                let value = value.as_ref()?;
                let pattern = text(tokens);
                if pattern.contains('|') && pattern.contains(['(', '[', '{']) {
                    return None;
                }
                any(pattern.split(" | ").map(|it| value.matches(it))).map(|it| !it)
            }
            _ => Some(false),
        };
        let own = patterns.iter().filter(|on| on.event == self.raise.event);
        any(own.map(|on| any(on.payload.iter().zip(&self.values).map(refuses)).map(|it| !it)))
    }
}

impl Constant {
    fn matches(&self, pattern: &str) -> Option<bool> {
        if let (Self::Integer(value), Some((low, high))) = (self, pattern.split_once("..")) {
            let bound =
                |text: &str, open| if text.trim().is_empty() { Some(open) } else { integer(text) };
            let is_below = match high.strip_prefix('=') {
                Some(last) => *value <= integer(last)?,
                None => *value < bound(high, i128::MAX)?,
            };
            return Some(bound(low, i128::MIN)? <= *value && is_below);
        }
        match (self, constant(pattern)?) {
            (Self::Wrapper(own, _), Self::Wrapper(other, takes_all)) if *own == other => {
                takes_all.then_some(true)
            }
            (_, other) => Some(*self == other),
        }
    }
}

/// Whether any holds, where `None` is not known.
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers: Vec<_> = answers.collect();
    if answers.contains(&Some(true)) {
        Some(true)
    } else {
        answers.iter().all(Option::is_some).then_some(false)
    }
}

fn text(tokens: &TokenStream) -> String {
    crate::user_code::source_text(tokens)
}

fn constant(text: &str) -> Option<Constant> {
    let quoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let is_plain = |inner: &str| !inner.contains(['\\', '"', '\'', '|']);
    if ["true", "false", "None"].contains(&text)
        || quoted('"').or(quoted('\'')).is_some_and(is_plain)
    {
        return Some(Constant::Whole(text.to_owned()));
    }
    match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((name @ ("Some" | "Ok" | "Err"), inner)) if !inner.contains(['(', ')']) => {
            Some(Constant::Wrapper(name.to_owned(), inner == "_"))
        }
        _ => integer(text).map(Constant::Integer),
    }
}

fn integer(text: &str) -> Option<i128> {
    let digits = text.replace([' ', '_'], "");
    digits.parse().ok().filter(|_| !text.trim_start_matches([' ', '-']).starts_with('_'))
}
