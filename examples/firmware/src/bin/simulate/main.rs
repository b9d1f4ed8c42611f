//! Plays a bouncing contact to the button, waking it only when the board would.

#[cfg(test)]
mod tests;

use std::time::Duration;

use firmware::{Button, Gesture};

/// The milliseconds at which the contact flips: a click, a double click and a long press.
const EDGES: [u64; 16] =
    [100, 102, 105, 200, 201, 203, 1000, 1100, 1200, 1203, 1204, 1300, 2000, 2001, 2002, 3500];

/// Returns each gesture with its millisecond, and how often the processor woke.
fn replay(edges: &[u64]) -> (Vec<(u128, Gesture)>, u32) {
    let mut edges = edges.iter().map(|&millis| Duration::from_millis(millis)).peekable();
    let mut button = Button::new(&mut |_| {});
    let (mut now, mut closed, mut alarm) = (Duration::ZERO, false, None);
    let (mut gestures, mut wakes) = (Vec::new(), 0);

    while let Some(next) = edges.peek().copied().into_iter().chain(alarm).min() {
        closed ^= edges.next_if_eq(&next).is_some();
        let report = &mut |gesture| gestures.push((next.as_millis(), gesture));
        alarm = button.wake(next - now, closed, report).map(|sleep| next + sleep);
        now = next;
        wakes += 1;
    }
    (gestures, wakes)
}

fn main() {
    let (gestures, wakes) = replay(&EDGES);
    for (millis, gesture) in gestures {
        println!("{millis:>5} ms  {gesture:?}");
    }
    println!("Woke {wakes} times for {} edges, and slept the rest.", EDGES.len());
}
