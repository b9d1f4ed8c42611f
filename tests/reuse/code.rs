//! Every kind of code works across a border, with types that the host has no name for.

use fsm_core::state_machine;

mod parser {
    use std::collections::VecDeque as Queue;

    #[derive(Clone, Debug, PartialEq)]
    pub enum Token {
        Word(String),
        Number(u32),
    }

    pub trait Output {
        fn put(&mut self, text: String);
    }

    macro_rules! twice {
        ($value:expr) => {
            $value * 2
        };
    }

    fsm_core::state_machine! {
        #[fsm(export, defer = 12)]
        pub machine Parser(out: &mut impl Output, label: &str) {
            events { Feed(token: Token), Again(token: Token), Note(text: &str), Peek(token: &Token), Keep(token: Token), Flush }

            initial Reading { limit: twice!(5) },
            on Note(text) do { out.put(format!("{label}: {text}")) }
            on Peek(Token::Number(n)) raise Note(label) => match *n { 0 => stay, n => push Paused { n } },

            state Flushed { words: Vec<Token>, defer Again, on Flush => Reading { limit: 1 } }
            state Reading {
                limit: u32,
                seen: Queue<Token> = Queue::with_capacity(*limit as usize),
                on Feed(Token::Number(n)) | Again(Token::Number(n)) if n > *limit do {
                    macro_rules! say { ($text:expr) => { out.put($text) }; }
                    say!(format!("big {n}"));
                } raise Keep(Token::Number(*limit)),
                on Keep(token) do { seen.push_back(token) }
                on Feed(token) if token != Token::Number(0) do { seen.push_back(token) }
                on Flush if !seen.is_empty() do { out.put(format!("{:?}", seen[0])) }
                    => move Flushed { words: seen.into() } else Reading { limit: 0 },
            }
            state Paused { n: u32, on Flush => pop }
        }
    }
}

mod middle {
    fsm_core::state_machine! {
        #[fsm(export)]
        pub(crate) machine Session(out: &mut Vec<String>, name: &str) {
            events { Quit }
            state Talking { use super::parser::Parser(out, name) as In { event Flush = End, event Keep = Store }, on Quit => Gone }
            final state Gone
        }
    }
}

impl parser::Output for Vec<String> {
    fn put(&mut self, text: String) {
        self.push(text);
    }
}

use parser::Token as Lexeme;

state_machine! {
    machine Server<T: Default>(lines: &mut Vec<String>, title: &str) {
        events { Feed(token: Lexeme), Keep(value: T) }

        parallel state Up {
            state Client {
                use middle::Session(lines, title) as Main {
                    state InReading { extra: String = "host's".into() }
                }
            }
            state Store {
                kept: T = T::default(),
                on Keep(value) do { *kept = value }
                on Feed(Lexeme::Word(word)) do { lines.push(word) }
            }
        }
    }
}

#[test]
fn patterns_guards_raises_and_moves_work_through_two_borders() {
    let lines = &mut Vec::new();
    let mut server = Server::<u8>::new(lines, "t");
    let events = [
        ServerEvent::Again(Lexeme::Number(11)),
        ServerEvent::Feed(Lexeme::Word("w".into())),
        ServerEvent::Peek(&Lexeme::Number(4)),
        ServerEvent::End,
        middle::SessionEvent::End.into(),
    ];
    for event in events {
        assert!(server.handle(event, lines, "t").is_ok());
    }
    assert_eq!(*lines, ["big 11", "w", "t: t", "Number(10)"]);
    assert!(server.is(ServerState::MainInFlushed));
}

#[test]
fn an_event_that_every_arm_passes_comes_back_whole() {
    let lines = &mut Vec::new();
    let mut server = Server::<u8>::new(lines, "");
    let refused = server.handle(ServerEvent::Feed(Lexeme::Number(0)), lines, "").unwrap_err();
    assert!(matches!(refused.event, ServerEvent::Feed(Lexeme::Number(0))));
}

#[test]
fn the_host_has_room_for_as_many_deferred_events() {
    let lines = &mut Vec::new();
    let mut server = Server::<u8>::new(lines, "");
    for event in [ServerEvent::Feed(Lexeme::Number(1)), ServerEvent::End] {
        assert!(server.handle(event, lines, "").is_ok());
    }
    let again = |_: &u8| server.handle(ServerEvent::Again(Lexeme::Number(1)), lines, "").is_ok();
    assert_eq!((0..20).take_while(again).count(), 12);
}

macro_rules! armed {
    ($name:ident, $weapon:path, $ammo:expr) => {
        state_machine! {
            machine $name(log: &mut crate::weapon::Log) {
                state Armed {
                    ammo: u8 = $ammo,
                    use $weapon(ammo, std::time::Duration::ZERO, log) {
                        state Empty { enter { log.push(format!("{} of {ammo}", shots.0)) } }
                    }
                }
            }
        }
    };
}

#[test]
fn a_host_can_be_written_by_a_macro_in_a_function() {
    armed!(Sentry, crate::weapon::Weapon, 0);
    let log = &mut Vec::new();
    assert!(Sentry::new(log).is(SentryState::Empty));
    assert_eq!(*log, ["weapon in", "0 of 0"]);
}

state_machine! {
    machine Shelf {
        state Stocked { size: u8 = 4, use Crate(*size) }
    }

    machine Crate(capacity: u8) {
        events { Take }
        left: u8 = capacity,
        state Open { on Take if let Some(less) = left.checked_sub(1) do { *left = less } }
    }
}

#[test]
fn a_default_can_read_a_field_of_the_holder_through_an_argument() {
    let mut shelf = Shelf::start();
    assert!(shelf.take().is_ok());
    assert_eq!(shelf.left, 3);
}
