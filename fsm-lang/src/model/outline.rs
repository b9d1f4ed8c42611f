//! What a trace says of the declaration.

use super::{Arm, ArmId, EventPattern, Machine, StateId, Trigger};
use crate::user_code::{Token, source_text, stream, tokens};
use proc_macro2::{Delimiter, Span};
use quote::quote;

/// One of a machine's `ARMS`.
pub struct Outline {
    pub arm: ArmId,
    pub state: StateId,
    pub text: String,
    pub span: Span,
    /// Whether a pattern can refuse.
    pub has_pattern: bool,
    pub has_guard: bool,
}

impl Machine {
    pub fn is_traced(&self) -> bool {
        self.states[0].hooks.trace.is_some()
    }

    /// Every arm but the `defer`s, which take no event.
    pub fn outlines(&self) -> Vec<Outline> {
        let outline = |id: ArmId| {
            let arm = &self[id];
            let has_pattern = match &arm.trigger {
                Trigger::On(patterns) => patterns.iter().any(EventPattern::can_refuse),
                trigger => matches!(trigger, Trigger::TaskDone(Some(_))),
            };
            let (text, has_guard) = (text(arm), arm.guard.is_some());
            Outline { arm: id, state: arm.state, text, span: arm.span, has_pattern, has_guard }
        };
        self.arm_ids().filter(|&id| !self[id].defers()).map(outline).collect()
    }

    /// A hash of the states and of their arms' text. It is FNV-1a, since traces outlive compilers
    /// and the standard hasher may change with them.
    pub fn fingerprint(&self) -> u64 {
        let states =
            self.state_ids().map(|it| format!("{} {}\n", self.name_of(it), self[it].last.0));
        let arms = self.arms.iter().map(|arm| format!("{} {}\n", arm.state.0, text(arm)));
        // A formatter adds and removes commas.
        let bytes =
            states.chain(arms).flat_map(String::into_bytes).filter(|it| !b", ".contains(it));
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    }
}

fn text(arm: &Arm) -> String {
    let source = tokens(arm.source.clone());
    let is_block = |pair: &[Token]| pair[0].is("do") && pair[1].group(Delimiter::Brace).is_some();
    // The keyword is printed apart, or it would be taken for an operand, as in `when * ammo`.
    let Some((keyword, rest)) = source.split_first() else { return String::new() };
    let rest = match rest.windows(2).position(is_block) {
        Some(position) => {
            let (before, after) = (stream(&rest[..position]), stream(&rest[position + 2..]));
            quote!(#before do { .. } #after)
        }
        None => stream(rest),
    };
    format!("{} {}", keyword.tree, source_text(&rest)).trim_end().to_owned()
}
