//! Reads the thermometer again and again, and hands each reading to the radio.

use defmt::{info, warn};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;

use crate::thermometer::{ThermometerOff, ThermometerOffOnConnect, ThermometerOn};

pub type Uplink = Channel<CriticalSectionRawMutex, i32, 1>;

fsm_core::state_machine! {
    #[derive(defmt::Format)]
    pub async machine Station(uplink: &Uplink) {
        events { Measure, Rest, PowerOff }

        changed(change) { info!("{} ({})", change.to, change.cause) }

        state Idle {
            sensor: ThermometerOff,
            on Measure => move match sensor.connect() {
                ThermometerOffOnConnect::On(sensor) => Measuring { sensor },
                ThermometerOffOnConnect::Off(sensor) => Idle { sensor },
            } else abort,
            on PowerOff => Halted,
        }
        state Measuring {
            sensor: ThermometerOn,
            on Rest => move Idle { sensor: sensor.disconnect() } else abort,
            on PowerOff raise Rest raise PowerOff,

            state Converting {
                after 1s => match sensor.read() {
                    Ok(reading) => Sending { reading },
                    Err(_) => Converting,
                }
            }
            state Sending {
                reading: i32,
                task { uplink.send(*reading) }
                done => Converting,
                after 200ms do {
                    warn!("the radio is busy, so {} m°C is dropped", reading)
                } => Converting,
            }
        }
        final state Halted
    }
}
