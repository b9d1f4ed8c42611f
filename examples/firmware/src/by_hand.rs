//! The same button without the macro, as a yardstick for size.
//!
//! It has the same interface and behaves the same, even when it is woken late.

use core::time::Duration;

use crate::{DEBOUNCE, DOUBLE_CLICK_GAP, Gesture, LONG_PRESS};

pub struct Button {
    /// The contact's level, once it has stopped bouncing.
    pressed: bool,
    /// How much longer the other level must hold to count.
    bounce: Option<Duration>,
    finger: Finger,
}

enum Finger {
    Idle,
    Down(Duration),
    Lifted(Duration),
}

impl Button {
    pub fn new(_report: &mut impl FnMut(Gesture)) -> Self {
        Self { pressed: false, bounce: None, finger: Finger::Idle }
    }

    /// Catches up after a sleep, and says how long the next may last if the pin does not change.
    pub fn wake(
        &mut self,
        mut slept: Duration,
        closed: bool,
        report: &mut impl FnMut(Gesture),
    ) -> Option<Duration> {
        while let Some(deadline) = self.next_deadline() {
            let step = deadline.min(slept);
            slept = slept.saturating_sub(step);
            self.count_down(step);
            if step < deadline {
                break;
            }
            self.fire(report);
        }
        self.bounce = if closed == self.pressed { None } else { self.bounce.or(Some(DEBOUNCE)) };
        self.next_deadline()
    }

    fn next_deadline(&self) -> Option<Duration> {
        match self.finger {
            Finger::Idle => self.bounce,
            Finger::Down(left) | Finger::Lifted(left) => {
                Some(self.bounce.map_or(left, |bounce| bounce.min(left)))
            }
        }
    }

    fn count_down(&mut self, step: Duration) {
        if let Some(left) = &mut self.bounce {
            *left = left.saturating_sub(step);
        }
        if let Finger::Down(left) | Finger::Lifted(left) = &mut self.finger {
            *left = left.saturating_sub(step);
        }
    }

    /// Fires one timer that has run out: the contact's, if both have.
    fn fire(&mut self, report: &mut impl FnMut(Gesture)) {
        let settled = self.bounce.take_if(|left| left.is_zero()).is_some();
        self.pressed ^= settled;
        let (finger, gesture) = match (&self.finger, settled) {
            (Finger::Idle, _) if self.pressed => (Finger::Down(LONG_PRESS), None),
            (Finger::Idle, _) => (Finger::Idle, None),
            (Finger::Down(_), true) => (Finger::Lifted(DOUBLE_CLICK_GAP), None),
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
