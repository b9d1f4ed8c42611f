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

/// Finds the state whose name is `text`.
pub fn parse_state<S: Copy>(
    states: &[S],
    names: &'static [&'static str],
    text: &str,
) -> Result<S, UnknownState> {
    let position = names.iter().position(|&name| name == text);
    position.map(|position| states[position]).ok_or(UnknownState { expected: names })
}
