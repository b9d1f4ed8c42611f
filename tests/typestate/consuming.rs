//! `move match` and `else abort`.

use fsm_core::{Failed, state_machine};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::rc::Rc;

#[derive(Debug, PartialEq)]
struct Pin(u8);

struct Bus(Pin, Pin);

fn connect(clock: Pin, data: Pin, speed: u32) -> Result<Bus, (Pin, Pin)> {
    assert!(speed != 0, "no speed");
    if speed < 100 { Ok(Bus(clock, data)) } else { Err((clock, data)) }
}

state_machine! {
    machine Driver(log: &mut Vec<String>) {
        events { Enable(speed: u32), Send, Disable, Swap }

        #[fsm(get)] tries: u8 = 0,
        changed(change) { log.push(format!("now {}", change.to)) }

        state Off {
            clock: Pin,
            data: Pin,
            exit { log.push(format!("exit with {}", clock.0)) }
            on Enable(speed) => move match { *tries += 1; connect(clock, data, speed) } {
                Ok(bus) => Idle { bus },
                Err((clock, data)) => Off { clock, data },
            } else abort,
            on Swap => move Off { clock: data, data: clock } else abort,
        }
        state On {
            bus: Bus,
            #[fsm(get)] serial: u8 = *tries * 10 + bus.0.0,
            enter { log.push("enter On".into()) }
            on Disable => move match bus { Bus(clock, data) => Off { clock, data } } else abort,
            state Idle { on Send => Sending }
            state Sending { buffer: Vec<u8> = vec![1] }
        }
    }
}

#[test]
fn a_method_splits_a_field_or_hands_it_back() {
    let log = &mut Vec::new();
    let off = Driver::start(Pin(1), Pin(2), log).swap(log);
    let DriverOffOnEnable::Off(off) = off.enable(500, log) else { panic!("too fast") };
    let DriverOffOnEnable::Idle(idle) = off.enable(5, log) else { panic!("slow enough") };
    assert_eq!((idle.tries(), idle.serial()), (&2, &22));
    let off: DriverOff = idle.send(log).disable(log);
    assert_eq!((off.clock, off.data), (Pin(2), Pin(1)));
}

#[test]
fn the_dispatcher_takes_the_same_steps() {
    use DriverEvent::*;
    let log = &mut Vec::new();
    let mut driver = Driver::new(Pin(1), Pin(2), log);
    for event in [Swap, Enable(500), Enable(5)] {
        driver.handle(event, log).unwrap();
    }
    assert_eq!((driver.tries(), driver.serial()), (&2, Some(&22)));
    driver.handle(Send, log).unwrap();
    driver.handle(Disable, log).unwrap();
    assert_eq!(
        log.join(", "),
        "now Off, exit with 1, now Off, exit with 2, now Off, exit with 2, enter On, now Idle, \
         now Sending, now Off"
    );
    assert!(matches!(driver, Driver::Off(DriverOff { clock: Pin(2), data: Pin(1), .. })));
}

fn checked(token: Rc<()>, is_fine: bool) -> Rc<()> {
    assert!(is_fine);
    token
}

state_machine! {
    machine Relay {
        type Error = u8;
        events { Pass(is_fine: bool), Hurry(is_fine: bool, code: u8), Onward(code: u8) }

        kept: Rc<()>,
        state First {
            token: Rc<()>,
            on Pass(is_fine) => move Second { token: checked(token, is_fine) } else abort,
            on Hurry(is_fine, code) if code < 9 raise Onward(code)
                => move Second { token: checked(token, is_fine) } else abort,
        }
        state Second { token: Rc<()>, on Onward(code) do { if code > 0 { Err(code)? } } => Third }
        final state Third
    }
}

#[test]
fn a_panic_unwinds_from_a_method_and_drops_everything_once() {
    let token = Rc::new(());
    let first = || Relay::start(token.clone(), token.clone());
    let _: RelaySecond = first().pass(true);
    assert!(catch_unwind(AssertUnwindSafe(|| first().pass(false))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| first().hurry(false, 0).is_ok())).is_err());
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_method_settles_after_its_move() {
    let hurry = |code| Relay::start(Rc::new(()), Rc::new(())).hurry(true, code);
    assert!(matches!(hurry(0), Ok(Relay::Third(_))));
    assert!(matches!(hurry(1), Err(Failed::Error { state: Relay::Second(_), error: 1 })));
    assert!(matches!(hurry(9), Err(Failed::Refused(it)) if it.state.is(RelayState::First)));
}

#[test]
fn a_panic_aborts_in_the_dispatcher() {
    const IS_CHILD: &str = "CONSUMING_TEST_IS_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let mut relay = Relay::new(Rc::new(()), Rc::new(()));
        let _ = catch_unwind(AssertUnwindSafe(|| relay.handle(RelayEvent::Pass(false)).is_ok()));
        return;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["a_panic_aborts_in_the_dispatcher", "--nocapture"]).env(IS_CHILD, "1");
    let output = child.output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("aborting"));
}

state_machine! {
    machine Parser {
        type Error = std::string::FromUtf8Error;
        events { End, Again }

        state Outer {
            state Raw {
                bytes: Vec<u8>,
                on End => move match String::from_utf8(bytes)? {
                    text if text.is_empty() => reenter Raw { bytes: vec![b'7'] },
                    text => match text.parse() { Ok(value) => Number { value }, Err(_) => Word { text } },
                } else Broken,
            }
        }
        final state Number { #[fsm(get)] value: u8 }
        final state Word { #[fsm(get)] text: String }
        state Broken { on Again => Raw { bytes: Vec::new() } }
    }
}

#[test]
fn a_move_match_with_a_fallback_can_fail() {
    let ended = |bytes: &[u8]| Parser::start(bytes.to_vec()).end().map(Parser::from);
    assert_eq!(ended(b"12").unwrap().value(), Some(&12));
    assert_eq!(ended(b"ab").unwrap().text().unwrap(), "ab");
    assert_eq!(ended(b"").unwrap().state(), ParserState::Raw);
    assert!(matches!(ended(b"\xff"), Err(Failed::Error { state: Parser::Broken(_), .. })));
}

state_machine! {
    machine Board {
        events { Shout, Count, Reset }

        turns: u8 = 0,
        parallel state Running {
            step: u8 = 1,
            state Text {
                suffix: char = '!',
                state Quiet {
                    text: String = "hi".into(),
                    on Shout => move Loud { text: { *turns += *step; text + &suffix.to_string() } } else abort,
                }
                state Loud {
                    #[fsm(get)] text: String,
                    #[fsm(get)] echo: String = format!("{text}{suffix}{turns}"),
                    on Count => move Counted { bytes: text.into_bytes() } else Quiet,
                }
                state Counted { #[fsm(get)] bytes: Vec<u8>, on Reset => Quiet }
            }
            state Other
        }
    }
}

#[test]
fn a_region_consumes_its_own_fields_and_borrows_those_around_it() {
    let mut running = Board::start();
    running.shout().unwrap();
    let mut board = Board::from(running);
    assert_eq!((board.text().unwrap().as_str(), board.echo().unwrap().as_str()), ("hi!", "hi!!1"));
    board.handle(BoardEvent::Count).unwrap();
    assert_eq!(board.bytes().unwrap(), b"hi!");
}

#[test]
fn a_panic_unwinds_though_the_event_can_be_deferred() {
    fsm_core::state_machine! {
        machine Baton {
            events { Pass(is_fine: bool), Back }
            state Held {
                token: Rc<()>,
                on Pass(is_fine) if Rc::strong_count(token) > 1
                    => move Passed { token: checked(token, is_fine) } else abort,
            }
            state Passed { token: Rc<()>, defer Pass, on Back => Held { token } }
        }
        machine Ring {
            events { Pass(is_fine: bool), Wait }
            state Held {
                token: Rc<()>,
                on Pass(is_fine) => move Held { token: checked(token, is_fine) } else abort,
                on Wait => Resting { token },
            }
            state Resting { token: Rc<()>, defer Pass, on Wait => Held { token } }
        }
    }
    let token = Rc::new(());
    assert!(
        catch_unwind(AssertUnwindSafe(|| Baton::start(token.clone()).pass(false).is_ok())).is_err()
    );
    assert!(catch_unwind(AssertUnwindSafe(|| Ring::start(token.clone()).pass(false))).is_err());
    assert!(matches!(Ring::start(token.clone()).pass(true), Ring::Held(_)));
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_move_without_a_fallback_enters_a_group_that_starts_by_history() {
    macro_rules! shop {
        ($name:ident, [$($around:tt)*] $($beside:tt)*) => {
            state_machine! {
                machine $name {
                    events { Next, Leave, Back }
                    $($around)* {
                        state Shop {
                            state Street {
                                state Out { bag: String = String::new(), on Back => move In { bag } else abort }
                            }
                            state In {
                                bag: String,
                                initial history In,
                                on Leave => Out { bag },
                                state Aisle { on Next => Till }
                                state Till { due: u8 = 3, on Next => Aisle }
                            }
                        }
                        $($beside)*
                    }
                }
            }
        };
    }
    shop!(Flat, [state Town]);
    shop!(Regional, [parallel state Town] state Weather { state Dry });
    let (mut flat, mut regional) = (Flat::new(), Regional::new());
    for event in [FlatEvent::Back, FlatEvent::Next, FlatEvent::Leave, FlatEvent::Back] {
        flat.handle(event).unwrap();
    }
    use RegionalEvent::{Back, Leave, Next};
    [Back, Next, Leave, Back].into_iter().for_each(|event| regional.handle(event).unwrap());
    assert!(flat.is(FlatState::Till) && regional.is(RegionalState::Till));
}
