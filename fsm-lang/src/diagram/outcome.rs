//! An arm as a list of outcomes, one for each branch of its target.

use crate::model::{Arm, Machine, Raise, Target, Trigger};
use crate::user_code::source_text;

pub struct ArmOutcome<'m> {
    /// What selects the branch in each `match` around it: `key matches 'a'`.
    pub cases: Vec<String>,
    /// Whether the branch is the last, and so is taken if no other is.
    pub is_last: bool,
    /// Those of the arm, and then of the cases on the way.
    pub raises: Vec<Raise>,
    pub target: &'m Target,
}

pub fn outcomes(arm: &Arm) -> Vec<ArmOutcome<'_>> {
    let mut outcomes = Vec::new();
    collect(&arm.target, Vec::new(), arm.raises.clone(), true, &mut outcomes);
    outcomes
}

fn collect<'m>(
    target: &'m Target,
    outer: Vec<String>,
    raises: Vec<Raise>,
    is_last: bool,
    outcomes: &mut Vec<ArmOutcome<'m>>,
) {
    if let Target::Move { to, otherwise: None } = target {
        return collect(to, outer, raises, is_last, outcomes);
    }
    let Target::Match { scrutinee, cases } = target else {
        return outcomes.push(ArmOutcome { cases: outer, is_last, raises, target });
    };
    let scrutinee = source_text(scrutinee);
    for (position, case) in cases.iter().enumerate() {
        let mut text = format!("{scrutinee} matches {}", source_text(&case.pattern));
        if let Some(guard) = &case.guard {
            text += &format!(" if {}", source_text(guard));
        }
        let texts = [outer.as_slice(), &[text]].concat();
        let raises = [&raises[..], &case.raises].concat();
        collect(&case.target, texts, raises, is_last && position + 1 == cases.len(), outcomes);
    }
}

/// The condition of the arm's `if`. That of a `when` is part of its trigger.
pub fn guard_text(arm: &Arm) -> Option<String> {
    arm.guard.as_ref().filter(|_| !matches!(arm.trigger, Trigger::When)).map(source_text)
}

/// The trigger with its `in`.
pub fn heading(machine: &Machine, arm: &Arm) -> String {
    let in_state = arm.in_state.as_ref().filter(|_| !matches!(arm.trigger, Trigger::When));
    let in_state = in_state.map(|it| format!(" in {}", machine.presence_text(it)));
    machine.trigger_text(arm) + &in_state.unwrap_or_default()
}
