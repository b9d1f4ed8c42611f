//! When a member of a crowd needs every update, and when it only waits.

use super::{Condition, Plan};
use crate::model::StateId;

/// What an update may do at a site though no timer is due.
pub struct Activity {
    /// When it runs an `update` hook, or tries a `when` or `done` arm.
    pub when: Condition,
    /// Whether it offers waiting events to an arm that may take them, or to a guard.
    pub replays: bool,
}

impl Plan<'_> {
    pub fn activity(&self, site: StateId) -> Activity {
        let chain = self.chain(site);
        let has_hook = chain.iter().any(|&state| self.machine[state].hooks.update.is_some());
        let attempts = chain.iter().flat_map(|&state| self.settling_attempts(site, state));
        let tried = Condition::any(attempts.map(|attempt| attempt.condition));
        let replays = self
            .deferred_events
            .iter()
            .any(|&event| self.event_attempts(site, event).iter().any(|attempt| !attempt.defers()));
        Activity { when: Condition::any([Condition::known(has_hook), tried]), replays }
    }
}
