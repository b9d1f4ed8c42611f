//! How generated code and the function of one arm talk to each other.

/// An arm's answer. It is not an `Option` or a `Result`, so that a stray `?` does not compile.
pub enum Answer<Values, Payload> {
    /// Its block ran, and these are the fields of its target.
    Taken(Values),
    /// It does not apply, and hands the payload on.
    Passed(Payload),
}

/// The answer of code that has nothing to say. It is not `()`, so that a stray `return` in the value
/// of a `raise` does not compile.
pub struct Ran;

/// What a `done` arm of a task has chosen. It is a type of its own for the same reason.
pub struct Chosen<Values>(pub Values);

/// Runs a block that may `return`.
#[inline(always)]
pub fn block<T>(block: impl FnOnce() -> T) -> T {
    block()
}

/// Which branch of a `match` target was chosen. More than two form a balanced tree.
pub enum Either<L, R> {
    Left(L),
    Right(R),
}

/// Lets one function serve as an arm's guard, as its block, or as both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Whole,
    /// Run the guard and pass. Becomes `Held` if the guard holds.
    Ask,
    Held,
    /// The guard was asked before: go straight to the block.
    Act,
}

impl Phase {
    #[inline]
    pub fn skips_guard(&self) -> bool {
        *self == Self::Act
    }

    /// Whether the block runs, given the guard's answer.
    #[inline]
    pub fn admits(&mut self, guard: bool) -> bool {
        if guard && *self == Self::Ask {
            *self = Self::Held;
        }
        guard && !self.held()
    }

    #[inline]
    pub fn held(&self) -> bool {
        *self == Self::Held
    }
}

/// Settles conflicts between the transitions of a joint step.
///
/// States are numbered in document order and transitions claim in post-order, so a range of states
/// overlaps an earlier claim exactly when it starts before the end of the latest.
pub struct Claims {
    end: usize,
}

impl Claims {
    pub const NONE: Self = Self { end: 0 };

    #[inline]
    pub fn claim(&mut self, states: core::ops::Range<usize>) -> bool {
        let is_free = self.end <= states.start;
        if is_free {
            self.end = states.end;
        }
        is_free
    }
}
