//! The names of states and events.

use core::fmt;

/// A state or an event that knows its declared name.
///
/// The macro implements it, so that [`Refused`](crate::Refused) and [`Failed`](crate::Failed) can
/// be printed without `Debug` on your data.
pub trait Named {
    /// The name as it was declared.
    fn name(&self) -> &'static str;
}

/// The error of parsing a state id from text that names no state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct UnknownState {
    expected: &'static [&'static str],
}

impl fmt::Display for UnknownState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unknown state; expected one of")?;
        let mut separator = " ";
        for name in self.expected {
            write!(f, "{separator}`{name}`")?;
            separator = ", ";
        }
        Ok(())
    }
}

impl core::error::Error for UnknownState {}

/// For each state in turn: its id, its name and its parent.
pub type Tree<S> = &'static [(S, &'static str, Option<S>)];

pub const fn all<S: Copy, const N: usize>(tree: Tree<S>) -> [S; N] {
    let (mut all, mut position) = ([tree[0].0; N], 0);
    while position < N {
        all[position] = tree[position].0;
        position += 1;
    }
    all
}

pub const fn names<S, const N: usize>(tree: Tree<S>) -> [&'static str; N] {
    let (mut names, mut position) = ([""; N], 0);
    while position < N {
        names[position] = tree[position].1;
        position += 1;
    }
    names
}

/// The names that stand beside `true`.
pub fn names_where<const N: usize>(
    rows: [(&'static str, bool); N],
) -> impl Iterator<Item = &'static str> {
    rows.into_iter().filter_map(|(name, holds)| holds.then_some(name))
}

/// Whether `inner` is `outer` or lies inside it.
pub fn holds<S: Copy + PartialEq>(parent: fn(S) -> Option<S>, outer: S, inner: S) -> bool {
    core::iter::successors(Some(inner), |&state| parent(state)).any(|state| state == outer)
}

/// Finds the state whose name is `text`.
pub fn parse_state<S: Copy, const N: usize>(
    states: &[S; N],
    names: &'static [&'static str; N],
    text: &str,
) -> Result<S, UnknownState> {
    let position = names.iter().position(|&name| name == text);
    position.map(|position| states[position]).ok_or(UnknownState { expected: names })
}
