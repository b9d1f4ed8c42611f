//! A weather station on embassy, for QEMU's mps2-an386. `./qemu.sh` runs it.
//!
//! Three machines work together. The button turns a bouncing contact into gestures, the async
//! station acts on those, and the thermometer's driver owns the pins of an I2C bus.

#![no_std]
#![no_main]

mod clock;
mod i2c;
mod pins;
mod station;
mod thermometer;

use core::time::Duration;

use defmt::{info, unwrap, warn};
use defmt_semihosting as _;
use embassy_executor::Spawner;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use embassy_time::Timer;
use firmware::{Button, Gesture};
use fsm_core::Clock;

use clock::EmbassyClock;
use station::{Station, StationEvent, Uplink};
use thermometer::Thermometer;

/// QEMU has no finger, so the contact flips at these milliseconds: two clicks, a double click, a
/// click and a long press.
const EDGES: [u64; 14] =
    [100, 102, 105, 200, 2000, 2100, 6000, 6100, 6200, 6300, 6800, 6900, 7300, 8500];

static EVENTS: Channel<CriticalSectionRawMutex, StationEvent, 4> = Channel::new();
static UPLINK: Uplink = Channel::new();

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    clock::start(unwrap!(cortex_m::Peripherals::take()).SYST);
    spawner.spawn(unwrap!(watch_button()));
    spawner.spawn(unwrap!(transmit()));

    let (clock, data) = unwrap!(pins::take());
    let mut station = Station::new(Thermometer::start(clock, data), &UPLINK).await;
    info!("{}", station);
    station.run(EVENTS.receiver(), EmbassyClock, |refused| warn!("{}", refused), &UPLINK).await;
    semihosting::process::exit(0);
}

/// Sleeps until the contact flips or the button's next timer is due.
#[embassy_executor::task]
async fn watch_button() {
    let report = &mut |gesture| {
        let event = match gesture {
            Gesture::Click => StationEvent::Measure,
            Gesture::DoubleClick => StationEvent::Rest,
            Gesture::LongPress => StationEvent::PowerOff,
        };
        if EVENTS.try_send(event).is_err() {
            warn!("the station is busy, and misses a gesture");
        }
    };
    let mut edges = EDGES.into_iter().map(Duration::from_millis).peekable();
    let mut button = Button::new(report);
    let (mut before, mut closed, mut alarm) = (EmbassyClock.now(), false, None);

    while let Some(next) = edges.peek().copied().into_iter().chain(alarm).min() {
        EmbassyClock.sleep_until(next).await;
        let now = EmbassyClock.now();
        closed ^= edges.next_if(|&edge| edge <= now).is_some();
        alarm = button.wake(now - before, closed, report).map(|sleep| now + sleep);
        before = now;
    }
}

/// Stands for a radio that is slower than the readings come.
#[embassy_executor::task]
async fn transmit() {
    loop {
        info!("radio: {} m°C", UPLINK.receive().await);
        Timer::after_secs(3).await;
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    semihosting::process::exit(1);
}
