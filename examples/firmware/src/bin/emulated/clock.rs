//! Embassy's time as a machine's `Clock`, and the driver that a chip's HAL would bring for it.

use core::cell::RefCell;
use core::task::Waker;
use core::time::Duration;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use critical_section::Mutex;
use embassy_time::{Instant, Timer};
use embassy_time_driver::{Driver, TICK_HZ};
use embassy_time_queue_utils::Queue;
use fsm_core::Clock;

pub struct EmbassyClock;

impl Clock for EmbassyClock {
    fn now(&self) -> Duration {
        Duration::from_micros(Instant::now().as_micros())
    }

    fn sleep_until(&self, deadline: Duration) -> impl Future<Output = ()> {
        // Rounds up to a whole tick, so that `now` has reached the deadline on waking.
        let micros = u64::try_from(deadline.as_nanos().div_ceil(1000)).ok();
        let since_boot = micros.and_then(embassy_time::Duration::try_from_micros);
        Timer::at(since_boot.map_or(Instant::MAX, |since_boot| Instant::MIN + since_boot))
    }
}

// Hundredths of a second, which the speed of one compiler's code or another's does not change.
defmt::timestamp!(
    "{=u64}.{=u64:02}",
    Instant::now().as_secs(),
    Instant::now().as_millis() / 10 % 100
);

const CORE_HZ: u64 = 25_000_000;

pub fn start(mut systick: SYST) {
    systick.set_clock_source(SystClkSource::Core);
    systick.set_reload((CORE_HZ / TICK_HZ - 1) as u32);
    systick.clear_current();
    systick.enable_interrupt();
    systick.enable_counter();
}

struct Ticks {
    now: u64,
    sleepers: Queue,
}

struct TickDriver(Mutex<RefCell<Ticks>>);

embassy_time_driver::time_driver_impl!(
    static DRIVER: TickDriver =
        TickDriver(Mutex::new(RefCell::new(Ticks { now: 0, sleepers: Queue::new() })))
);

impl TickDriver {
    fn with<T>(&self, action: impl FnOnce(&mut Ticks) -> T) -> T {
        critical_section::with(|section| action(&mut self.0.borrow_ref_mut(section)))
    }
}

impl Driver for TickDriver {
    fn now(&self) -> u64 {
        self.with(|ticks| ticks.now)
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        self.with(|ticks| {
            ticks.sleepers.schedule_wake(at, waker);
            // Wakes it at once if its time has come.
            ticks.sleepers.next_expiration(ticks.now);
        });
    }
}

#[cortex_m_rt::exception]
fn SysTick() {
    DRIVER.with(|ticks| {
        ticks.now += 1;
        ticks.sleepers.next_expiration(ticks.now);
    });
}
