//! The image for an nRF52840 DK: each gesture on button 1 toggles an LED.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m::peripheral::NVIC;
use firmware::Gesture;
use firmware::time::Time;
use nrf52840_pac::{Interrupt, Peripherals};
use panic_halt as _;

cfg_select! {
    feature = "by-hand" => { type Button = firmware::by_hand::Button<core::time::Duration>; }
    feature = "by-hand-ticks" => { type Button = firmware::by_hand::Button<u32>; }
    _ => { type Button = firmware::Button; }
}

const BUTTON_PIN: u8 = 11;
const FIRST_LED_PIN: usize = 13;
/// In the system control register: an interrupt ends `wfe` even though it has no handler.
const SEVONPEND: u32 = 1 << 4;

#[cortex_m_rt::entry]
fn main() -> ! {
    // In a static, kept whole by `black_box`, the button counts in the RAM that `size` reports.
    static mut BUTTON: Option<Button> = None;

    let board = Board::new();
    let report = &mut |gesture| board.toggle_led(gesture);
    let button = black_box(BUTTON).insert(Button::new(report));
    let mut before = board.micros();
    loop {
        board.clear_wake_ups();
        let now = board.micros();
        // The counter wraps after 71 minutes. Only an idle button sleeps that long.
        let slept = Time::of_micros(now.wrapping_sub(before));
        before = now;
        let longest = button.wake(slept, board.button_is_closed(), report);
        board.sleep(now, longest.map(Time::micros));
    }
}

struct Board(Peripherals);

impl Board {
    fn new() -> Self {
        // SAFETY: there is one `Board`, and no interrupt handler to share the peripherals with.
        let (chip, core) = unsafe { (Peripherals::steal(), cortex_m::Peripherals::steal()) };
        // SAFETY: SEVONPEND changes only what ends `wfe`.
        unsafe { core.SCB.scr.write(SEVONPEND) };

        chip.P0.pin_cnf[usize::from(BUTTON_PIN)].write(|w| w.input().connect().pull().pullup());
        for led in &chip.P0.pin_cnf[FIRST_LED_PIN..][..3] {
            led.write(|w| w.dir().output());
        }
        // SAFETY: the chip has this pin.
        chip.GPIOTE.config[0]
            .write(|w| unsafe { w.mode().event().polarity().toggle().psel().bits(BUTTON_PIN) });
        chip.GPIOTE.intenset.write(|w| w.in0().set());
        // After a reset the timer counts microseconds.
        chip.TIMER0.bitmode.write(|w| w.bitmode()._32bit());
        chip.TIMER0.tasks_start.write(|w| w.tasks_start().set_bit());
        Self(chip)
    }

    fn micros(&self) -> u32 {
        self.0.TIMER0.tasks_capture[1].write(|w| w.tasks_capture().set_bit());
        self.0.TIMER0.cc[1].read().bits()
    }

    fn button_is_closed(&self) -> bool {
        self.0.P0.in_.read().bits() & (1 << BUTTON_PIN) == 0
    }

    fn toggle_led(&self, gesture: Gesture) {
        let led = 1 << (FIRST_LED_PIN + gesture as usize);
        // SAFETY: any value of this register is valid.
        self.0.P0.out.modify(|r, w| unsafe { w.bits(r.bits() ^ led) });
    }

    fn clear_wake_ups(&self) {
        self.0.TIMER0.intenclr.write(|w| w.compare0().clear());
        self.0.TIMER0.events_compare[0].reset();
        self.0.GPIOTE.events_in[0].reset();
        // Reading back waits for the writes to land; otherwise the interrupts pend again.
        self.0.GPIOTE.events_in[0].read();
        NVIC::unpend(Interrupt::TIMER0);
        NVIC::unpend(Interrupt::GPIOTE);
    }

    /// Sleeps until the pin changes, or until `longest` microseconds after `since`.
    fn sleep(&self, since: u32, longest: Option<u32>) {
        if let Some(micros) = longest {
            // SAFETY: any value of this register is valid.
            self.0.TIMER0.cc[0].write(|w| unsafe { w.bits(since.wrapping_add(micros)) });
            self.0.TIMER0.intenset.write(|w| w.compare0().set());
            if self.micros().wrapping_sub(since) >= micros {
                return;
            }
        }
        cortex_m::asm::wfe();
    }
}
