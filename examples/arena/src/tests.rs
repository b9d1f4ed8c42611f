use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::game::Game;
use crate::{press, view};

fn type_keys(game: &mut Game, keys: &[(KeyCode, usize)]) {
    for &(code, times) in keys {
        for _ in 0..times {
            assert!(press(code.into(), game).is_continue());
        }
    }
}

fn screen(game: &Game, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(game, frame)).unwrap();
    terminal.backend().to_string()
}

#[track_caller]
fn assert_shows(game: &Game, texts: &[&str]) {
    let screen = screen(game, 80, 24);
    for text in texts {
        assert!(screen.contains(text), "no {text:?} on:\n{screen}");
    }
}

#[test]
fn the_panel_follows_a_fight() {
    let step = KeyCode::Char('n');
    let game = &mut Game::new();
    assert_shows(game, &["1 Rest", "● Patrol", "● Rest  timer 2.0s", "○ Chase"]);

    type_keys(game, &[(KeyCode::Right, 11), (KeyCode::Up, 4), (step, 5)]);
    assert_shows(game, &["1 Attack", "○ Patrol", "● Attack  timer 0.7s", "paused"]);

    type_keys(game, &[(KeyCode::Char('s'), 1), (step, 5)]);
    assert_shows(game, &["○ Active", "● Stunned  timer 1.5s", "0.5 Attack  → Stunned Stun"]);

    type_keys(game, &[(step, 15)]);
    assert_shows(game, &["● Attack  timer 0.7s", "2.5 Stunned → Attack  after"]);

    type_keys(game, &[(KeyCode::Char('h'), 5), (step, 10)]);
    assert_shows(game, &["Enemy 1 · 0 hp", "● Gone", "3.5 Dead    → Gone    after"]);

    type_keys(game, &[(KeyCode::Tab, 1)]);
    assert_shows(game, &["Enemy 2 · 50 hp", "● Alive"]);
}

#[test]
fn the_panel_says_why_arms_did_not_fire() {
    let game = &mut Game::new();
    assert_shows(game, &["the guard is false", "✗ me.hp == 0 => Dead", "<= me.sight => Chase"]);

    type_keys(game, &[(KeyCode::Right, 11), (KeyCode::Up, 4), (KeyCode::Char('n'), 1)]);
    assert_shows(game, &["✗ me.hp == 0 => Dead", "me.reach => Chase"]);
    assert!(!screen(game, 80, 24).contains("me.sight"));
}

#[test]
fn the_player_is_on_screen_in_every_corner_and_at_every_size() {
    for across in [KeyCode::Left, KeyCode::Right] {
        for along in [KeyCode::Up, KeyCode::Down] {
            let game = &mut Game::new();
            type_keys(game, &[(across, 100), (along, 100)]);
            for (width, height) in [(72, 18), (80, 24), (73, 70), (250, 19)] {
                assert!(screen(game, width, height).contains('@'), "at {width}x{height}");
            }
        }
    }
}

#[test]
fn a_small_terminal_is_told_the_size_it_needs() {
    let game = Game::new();
    assert!(screen(&game, 71, 24).contains("72x18"));
    assert!(screen(&game, 80, 17).contains("72x18"));
    assert!(screen(&game, 1, 1).contains('T'));
}

#[test]
fn the_usual_keys_quit() {
    let control_c = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    for key in [KeyCode::Char('q').into(), KeyCode::Esc.into(), control_c] {
        assert!(press(key, &mut Game::new()).is_break());
    }
}
