//! An event that carries one byte, sorted by what each value of it does.

use crate::model::{EventId, Pattern, StateId};
use crate::program::{Condition, Decision, FunctionId, Intake, Op, Outcome, Program, Try};
use crate::user_code::{matched_bytes, tokens};
use std::ops::Range;

pub const BYTES: usize = 256;
/// An arm that stays for more bytes than this is likely to be taken for most of the input.
const MOST_RARE_BYTES: usize = 3;

/// Neighbouring bytes with one fate at a leaf.
pub struct ByteRun {
    pub leaf: StateId,
    pub event: EventId,
    pub bytes: Range<usize>,
    /// `None` if there is code to run.
    pub next: Option<StateId>,
}

/// Follows an event's ops at one leaf, and gives each byte to the first arm that can take it.
pub(super) struct Sorting<'p> {
    program: &'p Program,
    leaf: StateId,
    event: EventId,
    /// `None` for a byte that no arm has taken.
    fates: [Option<Option<StateId>>; BYTES],
    pub plain_arms: usize,
    /// The arms with code: for a few bytes or for leaving, and for staying on many.
    pub rare_arms: usize,
    pub busy_arms: usize,
}

impl<'p> Sorting<'p> {
    pub fn new(program: &'p Program, leaf: StateId, event: EventId) -> Self {
        let fates = [None; BYTES];
        let mut sorting =
            Self { program, leaf, event, fates, plain_arms: 0, rare_arms: 0, busy_arms: 0 };
        sorting.follow(&program.entries.events[event.0]);
        sorting
    }

    pub fn runs(&self) -> impl Iterator<Item = ByteRun> {
        let mut end = 0;
        self.fates.chunk_by(|one, other| one == other).filter_map(move |run| {
            end += run.len();
            let (leaf, event) = (self.leaf, self.event);
            Some(ByteRun { leaf, event, bytes: end - run.len()..end, next: run[0]? })
        })
    }

    /// Returns whether the ops finish.
    fn follow(&mut self, ops: &[Op]) -> bool {
        let (program, leaf) = (self.program, self.leaf);
        ops.iter().any(|op| match op {
            Op::Run(step) => self.follow(&program[*step].ops),
            Op::ByLeaf(by_leaf) => self.follow(by_leaf.case(leaf)),
            Op::If(condition, then, otherwise) => match program.decide(condition, Some(leaf)) {
                Condition::Always => self.follow(then),
                Condition::Never => self.follow(otherwise),
                _ => self.leave_to_code(),
            },
            Op::Try(tried) => self.tried(tried),
            Op::Finish(Outcome::Refused(_)) => true,
            _ => self.leave_to_code(),
        })
    }

    fn leave_to_code(&mut self) -> bool {
        self.busy_arms += 1;
        self.fates.iter_mut().for_each(|fate| _ = fate.get_or_insert(None));
        true
    }

    fn tried(&mut self, tried: &Try) -> bool {
        let (program, leaf) = (self.program, self.leaf);
        let Some(ranges) = self.matched(tried) else { return self.leave_to_code() };
        let (code, effects) =
            (&program.code[tried.arm], program.effects(&tried.taken[0], Some(leaf)));
        let has_code = code.guard.is_some()
            || code.actions.block.is_some()
            || !code.actions.raises.is_empty()
            || !matches!(code.decision, Decision::Branch(_))
            || !code.branches[0].is_empty();
        let next = effects.plain_end(program, leaf).filter(|_| !has_code);
        let mut count = 0;
        for byte in ranges.into_iter().flatten() {
            count += usize::from(self.fates[byte].is_none());
            self.fates[byte].get_or_insert(next);
        }
        match next {
            Some(_) => self.plain_arms += 1,
            None if count > MOST_RARE_BYTES && !effects.leaves => self.busy_arms += 1,
            None => self.rare_arms += 1,
        }
        !tried.can_pass || self.follow(&tried.passed)
    }

    /// `None` if only the compiler can tell.
    fn matched(&self, tried: &Try) -> Option<Vec<Range<usize>>> {
        let code = &self.program.code;
        if code.functions.get(&FunctionId::Arm(tried.arm)).is_some_and(|it| !it.calls.is_empty()) {
            return None;
        }
        let patterns = match &code[tried.arm].intake {
            Intake::Payload(pattern) => std::slice::from_ref(pattern),
            Intake::Event(patterns) => patterns,
            _ => &[],
        };
        let mut own = patterns.iter().filter(|it| it.event == self.event).peekable();
        let every = || Some(Vec::from_iter(Some(0..BYTES)));
        if own.peek().is_none() {
            return every();
        }
        let ranges = own.map(|pattern| match pattern.payload.first() {
            Some(Pattern::Other { tokens: pattern, .. }) => matched_bytes(&tokens(pattern.clone())),
            _ => every(),
        });
        Some(ranges.collect::<Option<Vec<_>>>()?.concat())
    }
}
