//! Seeded input for the machines that are not generated.

use crate::race::Effort;
use fastrand::Rng;

pub fn drawn<T>(effort: Effort, mut draw: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::with_seed(1);
    (0..effort.events()).map(|_| draw(&mut rng)).collect()
}

/// The events of the cycle at random, and in their order.
pub fn random_and_cycle<T: Copy>(effort: Effort, cycle: &[T]) -> [(&'static str, Vec<T>); 2] {
    let random = drawn(effort, |rng| cycle[rng.usize(..cycle.len())]);
    [("random events", random), ("cycle", cycle.repeat(effort.events() / cycle.len()))]
}
