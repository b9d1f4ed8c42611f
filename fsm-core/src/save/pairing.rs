//! Pairing saved timers with arms. The outcome does not depend on the order of the save's entries.

use super::debt::Debt;
use super::read::{AsText, ReadMap, ReadText};
use super::reading::ReadingText;
use super::text::Text;
use super::timer_key::Fit;
use super::{Around, Reading, StateId, TimerKey};
use core::cell::{Cell, RefCell};
use serde::de::{Error, MapAccess};

/// A saved key, kept for a message. With no allocator, a longer one is cut short.
type SavedKey = Text<200>;

/// A timer of the declaration, with what the save says of it.
pub struct TimerSlot<Id> {
    pub(super) key: TimerKey<Id>,
    found: RefCell<Found>,
    /// The entry of the `owed` section that fits best.
    debt: Cell<Option<(Fit, Debt)>>,
}

enum Found {
    Nothing,
    /// No saved timer, while one of its leaf has no arm. They may be the same timer.
    Stray(SavedKey),
    One(Fit, SavedKey, Reading),
    /// Two saved timers that fit equally well, and the key of one.
    Tie(Fit, SavedKey),
}

impl<Id> TimerSlot<Id> {
    pub fn new(key: TimerKey<Id>) -> Self {
        Self { key, found: RefCell::new(Found::Nothing), debt: Cell::new(None) }
    }

    /// Once the whole state is read: the saved value, or `None` if the arm is new.
    pub(super) fn reading<E: Error>(&self) -> Result<Option<Reading>, E> {
        let arm = self.key.text;
        match &*self.found.borrow() {
            Found::Nothing => Ok(None),
            Found::One(.., reading) => Ok(Some(*reading)),
            Found::Stray(saved) => Err(E::custom(format_args!(
                "the saved timer `{saved}` has no arm of its own, and the arm `{arm}` has no saved \
                 timer; put `#[serde(alias = {:?})]` on the arm that it belongs to, or on one with \
                 no block or target to let it run out",
                saved.as_str()
            ))),
            Found::Tie(_, saved) => Err(E::custom(format_args!(
                "the saved timer `{saved}` and another both fit `{arm}`; put `#[serde(alias = \
                 {:?})]` on the arm that it belongs to",
                saved.as_str()
            ))),
        }
    }

    /// What is owed to the saved timer that the arm has found, and not to one that lost to it.
    pub(super) fn debt(&self) -> Debt {
        match (&*self.found.borrow(), self.debt.get()) {
            (Found::One(fit, ..), Some((other, debt))) if *fit == other => debt,
            _ => Debt::default(),
        }
    }

    pub(super) fn offer_debt(&self, fit: Fit, debt: Debt) {
        if self.debt.get().is_none_or(|(best, _)| fit > best) {
            self.debt.set(Some((fit, debt)));
        }
    }

    /// Keeps whichever saved timer fits better, and returns the key of the other.
    fn offer(&self, fit: Fit, key: SavedKey, reading: Reading) -> Option<SavedKey> {
        let found = &mut *self.found.borrow_mut();
        let loser = match *found {
            Found::Nothing | Found::Stray(_) => None,
            Found::One(best, ..) | Found::Tie(best, _) if best > fit => return Some(key),
            Found::One(best, ..) | Found::Tie(best, _) if best == fit => {
                *found = Found::Tie(fit, key);
                return None;
            }
            Found::One(_, earlier, _) | Found::Tie(_, earlier) => Some(earlier),
        };
        *found = Found::One(fit, key, reading);
        loser
    }

    fn note_stray(&self, key: &SavedKey) {
        let found = &mut *self.found.borrow_mut();
        if matches!(found, Found::Nothing) {
            *found = Found::Stray(*key);
        }
    }
}

/// The `timers` section of a leaf.
pub(super) struct TimerMap<'a, Id> {
    pub leaf: Id,
    pub around: Around<'a, Id>,
}

impl<'de, Id: StateId> ReadMap<'de> for TimerMap<'_, Id> {
    type Value = ();
    const EXPECTED: &'static str = "a map of timers";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let slots = || self.around.timers_of(self.leaf);
        while let Some((key, best)) = map.next_key_seed(AsText(Search(slots())))? {
            let reading = map.next_value_seed(AsText(ReadingText))?;
            let stray = best.map_or(Some(key), |(slot, fit)| slot.offer(fit, key, reading));
            if let Some(stray) = stray {
                slots().for_each(|slot| slot.note_stray(&stray));
            }
        }
        Ok(())
    }
}

/// Reads a key, and finds its arm.
struct Search<Slots>(Slots);

impl<'a, Id: StateId, Slots: Iterator<Item = &'a TimerSlot<Id>>> ReadText for Search<Slots> {
    type Value = (SavedKey, Option<(&'a TimerSlot<Id>, Fit)>);
    const EXPECTED: &'static str = "the key of a timer";

    fn read<E: Error>(self, saved: &str) -> Result<Self::Value, E> {
        Ok((Text::of(saved), best_arm(self.0, saved)))
    }
}

/// The arm that fits a key better than any other does.
pub(super) fn best_arm<'a, Id: StateId>(
    slots: impl Iterator<Item = &'a TimerSlot<Id>>,
    saved: &str,
) -> Option<(&'a TimerSlot<Id>, Fit)> {
    let (mut best, mut only) = (None, None);
    for slot in slots {
        let fit = slot.key.fit(saved);
        if fit >= best {
            (only, best) = ((fit > best).then_some(slot), fit);
        }
    }
    only.zip(best)
}
