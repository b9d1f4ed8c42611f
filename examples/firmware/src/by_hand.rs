//! The same button without the macro, as a yardstick for size.
//!
//! It behaves the same, even when it is woken late. With `Duration` as its time it has the same
//! interface and range; with `u32` it is smaller, as firmware that counts timer ticks is.

use core::time::Duration;

use crate::Gesture;
use crate::time::Time;

const DEBOUNCE: Duration = Duration::from_millis(20);
const LONG_PRESS: Duration = Duration::from_millis(800);
const DOUBLE_CLICK_GAP: Duration = Duration::from_millis(300);

pub struct Button<T> {
    /// The contact's level, once it has stopped bouncing.
    pressed: bool,
    /// How much longer the other level must hold to count.
    bounce: Option<T>,
    finger: Finger<T>,
}

enum Finger<T> {
    Idle,
    Down(T),
    Lifted(T),
}

impl<T: Time> Button<T> {
    pub fn new(_report: &mut impl FnMut(Gesture)) -> Self {
        Self { pressed: false, bounce: None, finger: Finger::Idle }
    }

    /// Catches up after a sleep, and says how long the next may last if the pin does not change.
    pub fn wake(
        &mut self,
        mut slept: T,
        closed: bool,
        report: &mut impl FnMut(Gesture),
    ) -> Option<T> {
        while let Some(deadline) = self.next_deadline() {
            let step = deadline.min(slept);
            slept = slept.minus(step);
            self.count_down(step);
            if step < deadline {
                break;
            }
            self.fire(report);
        }
        self.bounce =
            if closed == self.pressed { None } else { self.bounce.or(Some(time(DEBOUNCE))) };
        self.next_deadline()
    }

    fn next_deadline(&self) -> Option<T> {
        match self.finger {
            Finger::Idle => self.bounce,
            Finger::Down(left) | Finger::Lifted(left) => {
                Some(self.bounce.map_or(left, |bounce| bounce.min(left)))
            }
        }
    }

    fn count_down(&mut self, step: T) {
        if let Some(left) = &mut self.bounce {
            *left = left.minus(step);
        }
        if let Finger::Down(left) | Finger::Lifted(left) = &mut self.finger {
            *left = left.minus(step);
        }
    }

    /// Fires one timer that has run out: the contact's, if both have.
    fn fire(&mut self, report: &mut impl FnMut(Gesture)) {
        let settled = self.bounce.take_if(|left| *left == T::of_micros(0)).is_some();
        self.pressed ^= settled;
        let (finger, gesture) = match (&self.finger, settled) {
            (Finger::Idle, _) if self.pressed => (Finger::Down(time(LONG_PRESS)), None),
            (Finger::Idle, _) => (Finger::Idle, None),
            (Finger::Down(_), true) => (Finger::Lifted(time(DOUBLE_CLICK_GAP)), None),
            (Finger::Down(_), false) => (Finger::Idle, Some(Gesture::LongPress)),
            (Finger::Lifted(_), true) => (Finger::Idle, Some(Gesture::DoubleClick)),
            (Finger::Lifted(_), false) => (Finger::Idle, Some(Gesture::Click)),
        };
        self.finger = finger;
        if let Some(gesture) = gesture {
            report(gesture);
        }
    }
}

fn time<T: Time>(duration: Duration) -> T {
    T::of_micros(duration.micros())
}
