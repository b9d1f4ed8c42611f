//! The two lines of a shield's I2C header. As in a HAL, a pin's mode is part of its type.

use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, Ordering};

/// Reading gives the lines' levels. Writing lets go of the lines whose bits are set.
const CONTROL: *mut u32 = 0x4002_A000 as *mut u32;
/// Writing pulls low the lines whose bits are set.
const CONTROL_CLEAR: *mut u32 = 0x4002_A004 as *mut u32;

/// The mode of a pin that cannot drive its line.
pub enum Input {}
/// The mode of a pin that can pull its line low.
pub enum OpenDrain {}

pub struct Pin<const BIT: u32, Mode>(PhantomData<Mode>);

pub type Scl<Mode> = Pin<0, Mode>;
pub type Sda<Mode> = Pin<1, Mode>;

impl<const BIT: u32, Mode> defmt::Format for Pin<BIT, Mode> {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "pin {=u32}", BIT);
    }
}

/// Gives the pins out once.
pub fn take() -> Option<(Scl<Input>, Sda<Input>)> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    let is_first = !TAKEN.swap(true, Ordering::Relaxed);
    is_first.then(|| (Pin(PhantomData).into_input(), Pin(PhantomData).into_input()))
}

impl<const BIT: u32> Pin<BIT, Input> {
    pub fn into_open_drain(self) -> Pin<BIT, OpenDrain> {
        Pin(PhantomData)
    }
}

impl<const BIT: u32> Pin<BIT, OpenDrain> {
    pub fn into_input(mut self) -> Pin<BIT, Input> {
        self.set(true);
        Pin(PhantomData)
    }

    pub fn set(&mut self, high: bool) {
        let register = if high { CONTROL } else { CONTROL_CLEAR };
        // SAFETY: the board has this register, and the write affects only this pin's line.
        unsafe { register.write_volatile(1 << BIT) }
    }

    pub fn is_high(&self) -> bool {
        // SAFETY: the board has this register, and reading it changes nothing.
        unsafe { CONTROL.read_volatile() & (1 << BIT) != 0 }
    }
}
