//! How many raised events can be pending at once.

use super::Machine;

impl Machine {
    /// The size of the queue of raised events: zero if nothing raises.
    pub fn raised_capacity(&self) -> usize {
        let hooks = self.states.iter().flat_map(|state| [&state.hooks.enter, &state.hooks.exit]);
        let raises = self.arms.iter().any(|arm| !arm.raises.is_empty())
            || hooks.flatten().any(|hook| !hook.raises.is_empty());
        if raises { 64 } else { 0 }
    }
}
