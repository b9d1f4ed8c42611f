//! The key of a timer, and how well a saved key fits it after the declaration has changed.

use super::StateId;

#[derive(Clone, Copy)]
pub struct TimerKey<Id> {
    /// The state that declares the arm, or `None` for the machine's body.
    pub state: Option<Id>,
    /// Any `{state}: `, then `after` or `every`, the length, any ` #{hash}` and any ` => {target}`.
    pub text: &'static str,
    /// The key that version 0.1 gave the same arm, if that is another.
    pub former: Option<&'static str>,
    pub aliases: &'static [&'static str],
}

/// How well a saved key fits an arm, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Moved,
    Edited,
    Tuned,
    Alias,
    Same,
}

impl<Id: StateId> TimerKey<Id> {
    pub(super) fn fit(&self, saved: &str) -> Option<Fit> {
        let (name, old) = Parts::of(saved);
        let is_in_place = name.map(Id::named) == self.state.map(Some);
        let spellings = core::iter::once(self.text).chain(self.former);
        let likeness = spellings.filter_map(|text| old.likeness(&Parts::of(text).1, is_in_place));
        likeness.max().max(self.aliases.contains(&saved).then_some(Fit::Alias))
    }
}

#[derive(PartialEq)]
struct Parts<'a> {
    keyword: &'a str,
    length: &'a str,
    code: &'a str,
    target: &'a str,
}

impl<'a> Parts<'a> {
    /// The name of the key's state, and the parts of its arm.
    fn of(key: &'a str) -> (Option<&'a str>, Self) {
        let is_before_arm =
            |&at: &usize| key[at..].starts_with(": after ") || key[at..].starts_with(": every ");
        let colon = key.rmatch_indices(':').map(|(at, _)| at).find(is_before_arm);
        let arm = colon.map_or(key, |at| &key[at + 2..]);
        let (rest, target) = arm.rsplit_once(" => ").unwrap_or((arm, ""));
        let (rest, code) = rest.rsplit_once(" #").unwrap_or((rest, ""));
        let (keyword, length) = rest.split_once(' ').unwrap_or((rest, ""));
        (colon.map(|at| &key[..at]), Self { keyword, length, code, target })
    }

    fn likeness(&self, new: &Self, is_in_place: bool) -> Option<Fit> {
        if !is_in_place || self.keyword != new.keyword {
            return (self == new).then_some(Fit::Moved);
        }
        match (self.length == new.length, self.code == new.code, self.target == new.target) {
            (true, true, true) => Some(Fit::Same),
            (false, true, true) => Some(Fit::Tuned),
            (true, false, true) | (true, true, false) => Some(Fit::Edited),
            _ => None,
        }
    }
}
