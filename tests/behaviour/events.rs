//! Which arm takes an event: order, patterns, guards and payloads.

use crate::support::{Log, ms};
use fsm_core::state_machine;

#[test]
fn arms_are_tried_in_written_order_until_one_holds() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go }
            state A {
                on Go if log.pass("guard 1", false) do { log.note("block 1") }
                on Go if log.pass("guard 2", true) do { log.note("block 2") }
                on Go if log.pass("guard 3", true) do { log.note("block 3") }
            }
        }
    }
    let log = &mut Log::default();
    M::new(log).handle(MEvent::Go, log).unwrap();
    assert_eq!(log.take(), "guard 1, guard 2, block 2");
}

#[test]
fn an_event_goes_outwards_from_the_leaf() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go(level: u8) }
            on Go do { log.note("machine") }
            state Outer {
                on Go(level) if level <= 1 do { log.note("outer") }
                state Leaf { on Go(level) if level == 0 do { log.note("leaf") } }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    (0..3).for_each(|level| m.handle(MEvent::Go(level), log).unwrap());
    assert_eq!(log.take(), "leaf, outer, machine");
}

#[test]
fn a_refused_event_comes_back_whole_and_changes_nothing() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Say(text: String), Other(text: String) }
            changed(change) { log.note(change.to) }
            state Outer {
                on Say(text) if text == "outer" => B { text },
                state A {
                    exit { log.note("exit") }
                    on Say(text) if text.is_empty() => B { text },
                }
            }
            state B { text: String, on Other(new) do { *text = new } }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    log.take();
    let refused = m.handle(MEvent::Say("hello".into()), log).unwrap_err();
    assert!(matches!(refused.event, MEvent::Say(text) if text == "hello"));
    let refused = m.handle(MEvent::Other("unheard".into()), log).unwrap_err();
    assert!(matches!(refused.event, MEvent::Other(text) if text == "unheard"));
    assert_eq!((refused.state, m.state(), log.take()), (MState::A, MState::A, String::new()));
}

#[test]
fn patterns_choose_between_arms() {
    enum Key {
        Char(char),
        Arrow { dx: i8 },
        Escape,
    }
    const LIMIT: u8 = 9;
    state_machine! {
        machine M(log: &mut Log) {
            events { Press(key: Key), Pair(pair: (u8, u8), flag: bool), Maybe(value: Option<String>) }
            state A {
                on Press(Key::Char(letter @ 'a'..='z')) do { log.note(letter) }
                on Press(Key::Arrow { dx: -1 | 1 }) do { log.note("step") }
                on Press(Key::Arrow { dx }) do { log.note(dx) }
                on Pair((LIMIT, _), ..) do { log.note("limit") }
                on Pair((a, b), true) do { log.note(a + b) }
                on Maybe(Some(text)) if text.len() > 1 do { log.note(text + "!") }
                on Maybe(None) do { log.note("none") }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    let taken = [
        MEvent::Press(Key::Char('q')),
        MEvent::Press(Key::Arrow { dx: -1 }),
        MEvent::Press(Key::Arrow { dx: 5 }),
        MEvent::Pair((9, 0), false),
        MEvent::Pair((1, 2), true),
        MEvent::Maybe(Some("hi".into())),
        MEvent::Maybe(None),
    ];
    taken.into_iter().for_each(|event| m.handle(event, log).unwrap());
    for event in
        [MEvent::Press(Key::Char('Q')), MEvent::Press(Key::Escape), MEvent::Pair((1, 2), false)]
    {
        m.handle(event, log).unwrap_err();
    }
    let refused = m.handle(MEvent::Maybe(Some("x".into())), log).unwrap_err();
    assert!(matches!(refused.event, MEvent::Maybe(Some(text)) if text == "x"));
    assert_eq!(log.take(), "q, step, 5, limit, 3, hi!, none");
}

#[test]
fn bindings_of_a_let_guard_reach_the_block_and_the_target() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Line(text: String), Reset }
            state Idle {
                on Line(text) if let Some(rest) = text.strip_prefix("n=")
                    && let Ok(number) = rest.parse::<u32>()
                    && number > 0
                    do { log.note(rest) } => Counting { number },
            }
            state Counting { number: u32, on Reset => Idle }
        }
    }
    let log = &mut Log::default();
    let refused = M::start(log).line("n=0".into(), log).err().unwrap();
    assert!(matches!(refused.event, MEvent::Line(text) if text == "n=0"));
    let counting = refused.state.line("n=42".into(), log).unwrap();
    assert_eq!((counting.number, log.take().as_str()), (42, "42"));
}

#[test]
fn alternatives_share_an_arm_and_its_bindings() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Add(n: u8), Pair(first: u8, second: u8), Ping, Pong(ignored: String) }
            state A {
                on Add(n) | Pair(_, n) if n > 0 do { log.note(n) }
                on Ping | Pong do { log.note("ping or pong") }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    for event in [MEvent::Add(1), MEvent::Pair(0, 2), MEvent::Ping, MEvent::Pong("x".into())] {
        m.handle(event, log).unwrap();
    }
    assert_eq!(log.take(), "1, 2, ping or pong, ping or pong");
    assert!(matches!(m.handle(MEvent::Pair(7, 0), log).unwrap_err().event, MEvent::Pair(7, 0)));
    assert!(matches!(m.handle(MEvent::Add(0), log).unwrap_err().event, MEvent::Add(0)));
}

#[test]
fn a_wildcard_takes_events_and_never_timers() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Named, Other(text: String) }
            state Group {
                after 10ms => End,
                state A {
                    on Named do { log.note("named") }
                    on _ do { log.note("any") }
                }
            }
            final state End
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.handle(MEvent::Named, log).unwrap();
    m.handle(MEvent::Other("x".into()), log).unwrap();
    m.update(ms(10), log);
    assert_eq!((m.state(), log.take().as_str()), (MState::End, "named, any"));
}

#[test]
fn payloads_borrow() {
    state_machine! {
        machine Port {
            events { Data(bytes: &[u8]), Read(out: &mut u8), Name(name: Option<&str>) }
            state Empty { on Data([.., last]) => Full { byte: *last } }
            state Full {
                byte: u8,
                on Read(out) if *out == 0 do { *out = *byte } => Empty,
                on Name(Some(name)) do { *byte = name.len() as u8 }
            }
        }
    }
    let mut port = Port::new();
    let nothing: PortEvent<'_> = PortEvent::Data(&[]);
    port.handle(nothing).unwrap_err();
    port.handle(PortEvent::Data(&Vec::from([1, 2, 7]))).unwrap();

    let mut out = 1;
    let PortEvent::Read(returned) = port.handle(PortEvent::Read(&mut out)).unwrap_err().event
    else {
        panic!("another event came back");
    };
    *returned = 0;
    port.handle(PortEvent::Read(&mut out)).unwrap();
    assert_eq!(out, 7);

    let mut full = Port::start().data(&[9]).unwrap();
    full.name(Some(&String::from("four"))).unwrap();
    assert_eq!(full.byte, 4);
}

#[test]
fn a_match_target_computes_once() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go(n: u8), Back }
            on Back => Idle,
            state Idle {
                exit { log.note("exit") }
                on Go(n) => match log.pass("computed", n.checked_sub(1)) {
                    None => stay,
                    Some(rest) if rest < 5 => Small { rest },
                    Some(rest) => match rest % 2 { 0 => Even, _ => Odd },
                }
            }
            state Small { rest: u8 }
            state Even,
            state Odd
        }
    }
    let log = &mut Log::default();
    let mut after = |n| {
        let mut m = M::new(log);
        m.handle(MEvent::Go(n), log).unwrap();
        (m, log.take())
    };
    assert!(matches!(after(0), (M::Idle(_), trace) if trace == "computed"));
    assert!(
        matches!(after(3), (M::Small(small), trace) if small.rest == 2 && trace == "computed, exit")
    );
    assert!(matches!(after(7).0, M::Even(_)));
    assert!(matches!(after(8).0, M::Odd(_)));
}

#[test]
fn the_machines_arms_apply_everywhere_but_in_a_top_level_final_state() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Ping, Next }
            on Ping do { log.note("ping") }
            every 10ms do { log.note("tick") }
            update(_) { log.note("update") }
            changed(change) { log.note(change.to) }
            state Job {
                on Next => End,
                state Working { on Next => Worked }
                final state Worked
            }
            final state End
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.handle(MEvent::Next, log).unwrap();
    m.handle(MEvent::Ping, log).unwrap();
    m.update(ms(10), log);
    assert!(!m.is_finished());
    assert_eq!(log.take(), "Working, Worked, ping, update, tick");

    m.handle(MEvent::Next, log).unwrap();
    m.handle(MEvent::Ping, log).unwrap_err();
    m.update(ms(100), log);
    assert_eq!((m.is_finished(), m.next_deadline(), log.take().as_str()), (true, None, "End"));
}

#[test]
fn a_pattern_can_bind_by_mutable_reference() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Say(text: String) }
            state A { on Say(ref mut text) do { text.push('!'); log.note(text) } }
        }
    }
    let log = &mut Log::default();
    M::new(log).handle(MEvent::Say("hey".into()), log).unwrap();
    assert_eq!(log.take(), "hey!");
}

#[test]
fn a_raised_event_can_borrow_from_the_context() {
    state_machine! {
        machine M(name: &str, log: &mut Log) {
            events { Greet, Say(text: &str) }
            state A { on Greet raise Say(name), on Say(text) do { log.note(text) } }
        }
    }
    let (name, log) = (String::from("Ada"), &mut Log::default());
    M::new(&name, log).handle(MEvent::Greet, &name, log).unwrap();
    assert_eq!(log.take(), "Ada");
}
