//! A push button for a microcontroller: debounce, click, double click and long press.
//!
//! It shows a machine with no `std` and no allocator, whose caller sleeps until `next_deadline()`.
//! Two regions keep the contact's bounce apart from the gestures. Its lengths are literals under
//! four seconds, so each timer takes 32 bits.
//!
//! ```text
//! cd examples/firmware
//! cargo run     # a simulated button, on this computer
//! ./size.sh     # links for thumbv7em-none-eabihf, and compares with a hand-written version
//! ./qemu.sh     # runs it on an emulated board, in the weather station of src/bin/emulated
//! ```

#![no_std]

pub mod by_hand;
pub mod time;

use core::time::Duration;

use fsm_core::state_machine;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    DoubleClick,
    LongPress,
}

state_machine! {
    pub machine Button(report: &mut impl FnMut(Gesture)) {
        events { Pin(closed: bool), Press, Release }

        parallel state Watching {
            state Contact {
                state Open { on Pin(true) => Closing }
                state Closing {
                    on Pin(false) => Open,
                    after 20ms raise Press => Closed,
                }
                state Closed { on Pin(false) => Opening }
                state Opening {
                    on Pin(true) => Closed,
                    after 20ms raise Release => Open,
                }
            }
            state Finger {
                state Idle { on Press => Down }
                state Down {
                    on Release => Lifted,
                    after 800ms do { report(Gesture::LongPress) } => Idle,
                }
                state Lifted {
                    on Press do { report(Gesture::DoubleClick) } => Idle,
                    after 300ms do { report(Gesture::Click) } => Idle,
                }
            }
        }
    }
}

impl Button {
    /// Catches up after a sleep, and says how long the next may last if the pin does not change.
    pub fn wake(
        &mut self,
        slept: Duration,
        closed: bool,
        report: &mut impl FnMut(Gesture),
    ) -> Option<Duration> {
        self.update(slept, report);
        // A level that is no news is refused.
        let _ = self.handle(ButtonEvent::Pin(closed), report);
        self.next_deadline()
    }
}
