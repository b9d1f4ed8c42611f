//! Random machines over bytes, which compile to tables, and the plain rule that they must follow.

use fastrand::Rng;
use std::ops::RangeInclusive;

/// Leaves in one group, `G`, and one leaf outside it.
pub struct Lexer {
    /// For each leaf, then for `G`, then for the machine's body.
    arms: Vec<Vec<Arm>>,
    leaves: usize,
}

struct Arm {
    cases: Vec<RangeInclusive<u8>>,
    /// A guard holds while the log's length is even.
    has_guard: bool,
    /// A block logs its arm's leaf or group.
    has_block: bool,
    target: Option<usize>,
}

impl Lexer {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        // On both sides of the most that a packed table holds.
        let leaves = rng.choice([2, 3, 5, 8, 9, 10, 11, 17, 24]).unwrap();
        let code_percent = rng.choice([0, 5, 10]).unwrap();
        let arm = |rng: &mut Rng| Arm {
            cases: (0..rng.usize(1..4)).map(|_| draw_range(rng)).collect(),
            has_guard: rng.u8(..100) < code_percent,
            has_block: rng.u8(..100) < code_percent,
            target: (rng.u8(..5) > 0).then(|| rng.usize(..leaves)),
        };
        let arms = (0..leaves + 2).map(|_| (0..rng.usize(2..6)).map(|_| arm(rng)).collect());
        Self { arms: arms.collect(), leaves }
    }

    pub fn declaration(&self) -> String {
        let arms = |owner: usize| -> String {
            self.arms[owner].iter().map(|arm| format!("{}, ", arm.declaration(owner))).collect()
        };
        let state = |leaf| format!("state S{leaf} {{ {}}}\n", arms(leaf));
        format!(
            "#[fsm(allow(unreachable, dead_end, shadowed))]\nmachine Bytes(log: &mut Vec<usize>) {{\n\
             events {{ Byte(byte: u8) }}\n{}\n{}state G {{ {}\n{}}}\n}}",
            arms(self.leaves + 1),
            state(0),
            arms(self.leaves),
            (1..self.leaves).map(state).collect::<String>(),
        )
    }

    /// The leaf that a byte leads to, unless it is refused.
    pub fn step(&self, leaf: usize, byte: u8, log: &mut Vec<usize>) -> Option<usize> {
        let owners = [Some(leaf), (leaf > 0).then_some(self.leaves), Some(self.leaves + 1)];
        let mut arms = owners
            .into_iter()
            .flatten()
            .flat_map(|owner| self.arms[owner].iter().map(move |arm| (owner, arm)));
        let (owner, arm) = arms.find(|(_, arm)| {
            arm.cases.iter().any(|case| case.contains(&byte))
                && (!arm.has_guard || log.len().is_multiple_of(2))
        })?;
        log.extend(arm.has_block.then_some(owner));
        Some(arm.target.unwrap_or(leaf))
    }
}

impl Arm {
    fn declaration(&self, owner: usize) -> String {
        let cases: Vec<_> = self.cases.iter().map(spelling).collect();
        let mut text = format!("on Byte({})", cases.join(" | "));
        text.extend(self.has_guard.then_some(" if log.len().is_multiple_of(2)"));
        text.extend(self.has_block.then(|| format!(" do {{ log.push({owner}) }}")));
        text.extend(self.target.map(|leaf| format!(" => S{leaf}")));
        text
    }
}

fn draw_range(rng: &mut Rng) -> RangeInclusive<u8> {
    let start = rng.u8(..);
    match rng.u8(..12) {
        0 => 0..=start / 4,
        1 => start.max(192)..=u8::MAX,
        2..6 => start..=start,
        _ => start..=start.saturating_add(rng.u8(..40)),
    }
}

/// One of the ways to write the range.
fn spelling(range: &RangeInclusive<u8>) -> String {
    let literal = |byte: u8| match byte % 3 {
        0 => format!("b'{}'", byte.escape_ascii()),
        1 => format!("{byte:#x}"),
        _ => byte.to_string(),
    };
    match (*range.start(), *range.end()) {
        (start, end) if start == end => literal(start),
        (start, u8::MAX) => format!("{}..", literal(start)),
        (0, end) => format!("..={}", literal(end)),
        (start, end) if end % 2 == 0 => format!("{}..{}", literal(start), literal(end + 1)),
        (start, end) => format!("{}..={}", literal(start), literal(end)),
    }
}
