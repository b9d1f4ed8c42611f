//! Reading the `owed` section.

use super::debt::{Debt, DebtText};
use super::pairing::best_arm;
use super::read::{AsText, ReadMap, ReadText};
use super::timer_key::Fit;
use super::{Around, StateId, TimerSlot};
use crate::time::{OwedShare, Wait};
use serde::de::{Error, MapAccess};

/// The place for what the `update` hook of a state, or of the machine's body, is owed.
pub struct HookSlot<Id> {
    state: Option<Id>,
    pub account: OwedShare,
}

impl<Id> HookSlot<Id> {
    pub fn of(state: Option<Id>) -> Self {
        Self { state, account: OwedShare::NOTHING }
    }
}

/// What is owed to a timer or a hook that the declaration no longer has is passed over.
pub(super) struct OwedMap<'a, Id> {
    pub leaf: Id,
    pub around: Around<'a, Id>,
    pub hooks: &'a mut [HookSlot<Id>],
}

impl<'de, Id: StateId> ReadMap<'de> for OwedMap<'_, Id> {
    type Value = ();
    const EXPECTED: &'static str = "a map from timers and hooks to the time that they are owed";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { leaf, around, hooks } = self;
        while let Some(creditor) = map.next_key_seed(AsText(CreditorKey(around.timers_of(leaf))))? {
            let debt: Debt = map.next_value_seed(AsText(DebtText))?;
            match creditor {
                Some(Creditor::Timer(slot, fit)) => slot.offer_debt(fit, debt),
                Some(Creditor::Hook(state)) => {
                    if let Some(hook) = hooks.iter_mut().find(|hook| hook.state == state) {
                        hook.account.owed = Wait::new(debt.owed);
                    }
                }
                None => {}
            }
        }
        Ok(())
    }
}

enum Creditor<'a, Id> {
    Timer(&'a TimerSlot<Id>, Fit),
    Hook(Option<Id>),
}

struct CreditorKey<Slots>(Slots);

impl<'a, Id: StateId, Slots: Iterator<Item = &'a TimerSlot<Id>>> ReadText for CreditorKey<Slots> {
    type Value = Option<Creditor<'a, Id>>;
    const EXPECTED: &'static str = "the key of a timer or a hook";

    fn read<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok(match key.strip_suffix(": update") {
            Some(name) => Id::named(name).map(|state| Creditor::Hook(Some(state))),
            None if key == "update" => Some(Creditor::Hook(None)),
            None => best_arm(self.0, key).map(|(slot, fit)| Creditor::Timer(slot, fit)),
        })
    }
}
