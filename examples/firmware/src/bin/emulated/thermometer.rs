//! A driver for the TMP105. Its pins are inputs while it is off, and a bus while it is on.

use crate::i2c::{Bus, NoAnswer};
use crate::pins::{Input, Scl, Sda};

const ADDRESS: u8 = 0x48;
const TEMPERATURE_REGISTER: u8 = 0;
const CONFIGURATION_REGISTER: u8 = 1;
const TWELVE_BITS: u8 = 0b0110_0000;

fsm_core::state_machine! {
    #[derive(defmt::Format)]
    pub machine Thermometer {
        events { Connect, Disconnect }

        state Off {
            clock: Scl<Input>,
            data: Sda<Input>,
            on Connect => move match connect(clock, data) {
                Ok(bus) => On { bus },
                Err((clock, data)) => Off { clock, data },
            } else abort,
        }
        state On {
            bus: Bus,
            on Disconnect => move match disconnect(bus) {
                (clock, data) => Off { clock, data },
            } else abort,
        }
    }
}

impl ThermometerOn {
    /// The temperature, in thousandths of a degree Celsius.
    pub fn read(&mut self) -> Result<i32, NoAnswer> {
        self.bus.write(ADDRESS, &[TEMPERATURE_REGISTER])?;
        Ok(i32::from(i16::from_be_bytes(self.bus.read(ADDRESS)?)) * 1000 / 256)
    }
}

/// Sets the sensor up, or hands the pins back if it does not answer.
fn connect(clock: Scl<Input>, data: Sda<Input>) -> Result<Bus, (Scl<Input>, Sda<Input>)> {
    let mut bus = Bus::new(clock.into_open_drain(), data.into_open_drain());
    match bus.write(ADDRESS, &[CONFIGURATION_REGISTER, TWELVE_BITS]) {
        Ok(()) => Ok(bus),
        Err(NoAnswer) => {
            defmt::warn!("no thermometer answers at {=u8:#x}", ADDRESS);
            Err(disconnect(bus))
        }
    }
}

fn disconnect(bus: Bus) -> (Scl<Input>, Sda<Input>) {
    let (clock, data) = bus.release();
    (clock.into_input(), data.into_input())
}
