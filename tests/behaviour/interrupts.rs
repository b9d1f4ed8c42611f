//! `push` and `pop`.

use crate::support::{Ledger, Log, Token, ms};
use fsm_core::state_machine;

state_machine! {
    machine Game(log: &mut Log, ledger: &Ledger) {
        events { Menu, Chat, Next, Again, Back, Quit, Restart }
        on Menu => push Options,
        on Chat => push Talking,
        on Quit => Over,

        state Playing {
            enter { log.note("+Playing") }
            exit { log.note("-Playing") }
            pause { log.note("pause Playing") }
            resume { log.note("resume Playing") }

            state Level {
                save: Token = ledger.token(7),
                exit { log.note(format!("-Level {}", save.id)) }
                pause { save.id += 1; log.note("pause Level") }
                resume { log.note(format!("resume Level {}", save.id)) }
                after 100ms => Over,
            }
        }
        state Options {
            enter { log.note("+Options") }
            exit { log.note("-Options") }
            pause { log.note("pause Options") }
            resume { log.note("resume Options") }
            on Back => pop,
            on Again => Options,
            on Restart => Playing,

            state Sound { on Next => Video }
            state Video
        }
        state Talking { exit { log.note("-Talking") } on Back => pop, after 30ms => pop }
        final state Over
    }
}

use GameEvent::{Again, Back, Chat, Menu, Next, Quit, Restart};

/// The game after the events, and what the last one ran.
fn play(ledger: &Ledger, events: impl IntoIterator<Item = GameEvent>) -> (Game, String) {
    let log = &mut Log::default();
    let mut game = Game::new(log, ledger);
    for event in events {
        log.take();
        game.handle(event, log, ledger).unwrap();
    }
    (game, log.take())
}

#[test]
fn push_pauses_in_place_of_exit() {
    let ledger = &Ledger::default();
    let (game, trace) = play(ledger, [Menu]);
    assert_eq!(trace, "pause Level, pause Playing, +Options");
    assert_eq!((game.is(GameState::Playing), ledger.alive()), (false, 1));
    drop(game);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn pop_resumes_with_the_data() {
    let (game, trace) = play(&Ledger::default(), [Menu, Back]);
    assert_eq!(trace, "-Options, resume Playing, resume Level 8");
    assert_eq!(game.state(), GameState::Level);
}

#[test]
fn paused_timers_freeze_and_get_the_time_left_over() {
    let (log, ledger) = (&mut Log::default(), &Ledger::default());
    let mut game = Game::new(log, ledger);
    game.update(ms(60), log, ledger);
    game.handle(Menu, log, ledger).unwrap();
    game.update(ms(10_000), log, ledger);
    assert_eq!(game.next_deadline(), None);
    game.handle(Back, log, ledger).unwrap();
    assert_eq!(game.next_deadline(), Some(ms(40)));

    game.handle(Chat, log, ledger).unwrap();
    game.update(ms(45), log, ledger);
    assert_eq!((game.state(), game.next_deadline()), (GameState::Level, Some(ms(25))));
}

#[test]
fn moving_within_the_interrupt_or_reentering_it_keeps_what_is_paused() {
    let ledger = &Ledger::default();
    assert_eq!(play(ledger, [Menu, Next, Again]).1, "-Options, +Options");
    let (_, trace) = play(ledger, [Menu, Next, Again, Next, Back]);
    assert_eq!(trace, "-Options, resume Playing, resume Level 8");
}

#[test]
fn leaving_another_way_exits_what_is_paused() {
    let ledger = &Ledger::default();
    let (restarted, trace) = play(ledger, [Menu, Restart]);
    assert_eq!(trace, "-Options, -Level 8, -Playing, +Playing");
    assert!(matches!(restarted, Game::Level(level) if level.save.id == 7));

    let ledger = &Ledger::default();
    let (_over, trace) = play(ledger, [Menu, Chat, Quit]);
    assert_eq!((trace.as_str(), ledger.alive()), ("-Talking, -Options, -Level 8, -Playing", 0));
}

#[test]
fn interrupts_that_push_each_other_nest_in_either_order() {
    let ledger = &Ledger::default();
    let (game, trace) = play(ledger, [Menu, Next, Chat, Back]);
    assert_eq!((game.state(), trace.as_str()), (GameState::Video, "-Talking, resume Options"));
    assert_eq!(play(ledger, [Chat, Menu, Back]).0.state(), GameState::Talking);
    assert_eq!(play(ledger, [Chat, Menu, Back, Back]).0.state(), GameState::Level);
    assert_eq!(play(ledger, [Menu, Chat, Back, Back]).0.state(), GameState::Level);
}

#[test]
fn a_push_is_passed_over_while_its_target_is_active_or_paused() {
    let (log, ledger) = (&mut Log::default(), &Ledger::default());
    let (mut game, _) = play(ledger, [Menu]);
    game.handle(Menu, log, ledger).unwrap_err();
    game.handle(Chat, log, ledger).unwrap();
    game.handle(Menu, log, ledger).unwrap_err();
    assert_eq!(game.state(), GameState::Talking);
}

#[test]
fn the_next_arm_takes_what_a_push_passes_over() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Stun, Wake }
            on Stun do { log.note("pushed") } => push Stunned,
            on Stun do { log.note("already") }
            state Awake,
            state Stunned { on Wake => pop }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    (0..2).for_each(|_| m.handle(MEvent::Stun, log).unwrap());
    assert_eq!(log.take(), "pushed, already");
}

#[test]
fn pop_stays_in_a_built_interrupt() {
    let (log, ledger) = (&mut Log::default(), &Ledger::default());
    let game = Game::in_talking(log, ledger).back(log, ledger);
    assert_eq!((game.state(), log.take().as_str()), (GameState::Talking, ""));
}

#[test]
fn an_event_that_could_only_push_an_active_interrupt_is_not_accepted_in_regions_either() {
    state_machine! {
        machine M {
            events { Open, Zoom }
            on Open => push Menu,
            state Game,
            parallel state Menu {
                state List { state Short { on Zoom => Long } state Long { on Open => Short } }
                state Map { on Zoom => push Close, state Far, state Close }
            }
        }
    }
    let mut m = M::new();
    m.handle(MEvent::Open).unwrap();
    assert_eq!((m.accepts(&MEvent::Open), m.accepts(&MEvent::Zoom)), (false, true));
    m.handle(MEvent::Zoom).unwrap();
    assert_eq!((m.accepts(&MEvent::Open), m.accepts(&MEvent::Zoom)), (true, false));
}
