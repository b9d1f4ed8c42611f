//! The function that holds each arm's user code, so that the code appears once however many sites
//! try the arm.

use super::is_tried_in_settling;
use crate::model::{
    Arm, ArmId, EventId, EventPattern, Machine, Pattern, StateId, Target, Trigger, Value,
};

pub struct Calls(Vec<Call>);

pub struct Call {
    /// Whether the arm has any code of its own. If not, there is no function.
    pub exists: bool,
    pub takes: Takes,
    /// Whether it answers "taken" or "passed". If not, it returns the target's values.
    pub can_pass: bool,
    /// Whether the guard can be asked alone: in a joint step, or of a `when` that need not fire.
    pub is_phased: bool,
    /// Whether the arm, with the expressions of a `move`, can return the machine's error.
    pub can_fail: bool,
    /// The branches of a `match` that have expressions but may come to nothing, because their target
    /// is active already. The caller says beforehand, so that no value is computed and thrown away.
    pub skippable: Vec<usize>,
}

/// How much of the event an arm needs. It hands that back if it passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Payload(EventId),
    /// The whole event, since the arm has patterns for several.
    Event,
}

impl std::ops::Index<ArmId> for Calls {
    type Output = Call;

    fn index(&self, arm: ArmId) -> &Call {
        &self.0[arm.0]
    }
}

impl Calls {
    pub fn new(machine: &Machine) -> Self {
        let mut is_joint = vec![false; machine.arms.len()];
        let parallels = machine.leaves(StateId::ROOT).into_iter();
        for leaf in parallels.filter(|&leaf| machine.is_parallel(leaf)) {
            for event in machine.event_ids().filter(|&event| machine.is_joint(leaf, event)) {
                for state in machine.outwards(leaf).chain(machine.subtree(leaf)) {
                    for &arm in &machine[state].arms {
                        is_joint[arm.0] |= machine[arm].handles(event);
                    }
                }
            }
        }
        Self(
            machine
                .arms
                .iter()
                .zip(is_joint)
                .map(|(arm, joint)| call(machine, arm, joint))
                .collect(),
        )
    }
}

fn call(machine: &Machine, arm: &Arm, is_joint: bool) -> Call {
    let patterns = match &arm.trigger {
        Trigger::On(patterns) => patterns.as_slice(),
        _ => &[],
    };
    let inspects = |on: &EventPattern| on.payload.iter().any(|it| !matches!(it, Pattern::Ignored));
    let takes = match patterns {
        _ if !patterns.iter().any(inspects) => Takes::Nothing,
        [only] => Takes::Payload(only.event),
        _ => Takes::Event,
    };
    let is_match = matches!(arm.target, Target::Match { .. });
    let branches = arm.target.branches();
    let computes = is_match
        || arm.action.is_some()
        || arm.raises.iter().any(|raise| !raise.payload.is_empty())
        || branches.iter().any(|branch| has_expressions(branch));
    let has_effects = computes || !arm.raises.is_empty();

    let tests = arm.guard.is_some() || patterns.iter().any(EventPattern::can_refuse);
    let may_not_fire = is_tried_in_settling(arm) && machine.may_lead_inside(arm);
    let is_phased = (is_joint && tests) || (may_not_fire && has_effects && !is_match);
    let is_skippable = |&index: &usize| {
        let branch = branches[index];
        let may_be_active = matches!(branch, Target::Push(_))
            || may_not_fire && machine.leads_inside(arm.state, branch);
        let has_function = !matches!(arm.trigger, Trigger::TaskDone(_));
        is_match && has_function && may_be_active && has_expressions(branch)
    };
    Call {
        skippable: (0..branches.len()).filter(is_skippable).collect(),
        exists: has_effects || tests || takes != Takes::Nothing,
        takes,
        can_pass: tests || is_phased,
        is_phased,
        can_fail: machine.error.is_some() && (computes || arm.guard.is_some()),
    }
}

fn has_expressions(branch: &Target) -> bool {
    let mut values = branch.routes().into_iter().flat_map(|route| &route.values);
    values.any(|(_, value)| matches!(value, Value::Expr(_)))
}
