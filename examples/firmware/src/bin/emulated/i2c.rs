//! An I2C controller that moves the lines itself.

use crate::pins::{OpenDrain, Scl, Sda};

/// 5 µs, for a clock of at most 100 kHz.
const HALF_BIT_CYCLES: u32 = 125;

pub struct NoAnswer;

#[derive(defmt::Format)]
pub struct Bus {
    clock: Scl<OpenDrain>,
    data: Sda<OpenDrain>,
}

impl Bus {
    pub fn new(clock: Scl<OpenDrain>, data: Sda<OpenDrain>) -> Self {
        Self { clock, data }
    }

    pub fn release(self) -> (Scl<OpenDrain>, Sda<OpenDrain>) {
        (self.clock, self.data)
    }

    pub fn write(&mut self, address: u8, bytes: &[u8]) -> Result<(), NoAnswer> {
        self.transfer(address << 1, |bus| bytes.iter().try_for_each(|&byte| bus.send(byte)))
    }

    pub fn read<const N: usize>(&mut self, address: u8) -> Result<[u8; N], NoAnswer> {
        self.transfer((address << 1) | 1, |bus| {
            Ok(core::array::from_fn(|index| bus.receive(index + 1 == N)))
        })
    }

    fn transfer<T>(
        &mut self,
        header: u8,
        body: impl FnOnce(&mut Self) -> Result<T, NoAnswer>,
    ) -> Result<T, NoAnswer> {
        // Data that falls while the clock is high starts a transfer, and data that rises ends it.
        self.set_data(false);
        let outcome = self.send(header).and_then(|()| body(self));
        self.bit(false);
        self.set_data(true);
        outcome
    }

    fn send(&mut self, byte: u8) -> Result<(), NoAnswer> {
        for shift in (0..8).rev() {
            self.bit((byte >> shift) & 1 == 1);
        }
        if self.bit(true) { Err(NoAnswer) } else { Ok(()) }
    }

    fn receive(&mut self, is_last: bool) -> u8 {
        let byte = (0..8).fold(0, |byte, _| (byte << 1) | u8::from(self.bit(true)));
        self.bit(is_last);
        byte
    }

    /// Clocks one bit out, and returns the line's level, which the other side may have pulled low.
    fn bit(&mut self, high: bool) -> bool {
        self.clock.set(false);
        self.set_data(high);
        self.clock.set(true);
        cortex_m::asm::delay(HALF_BIT_CYCLES);
        self.data.is_high()
    }

    fn set_data(&mut self, high: bool) {
        self.data.set(high);
        cortex_m::asm::delay(HALF_BIT_CYCLES);
    }
}
