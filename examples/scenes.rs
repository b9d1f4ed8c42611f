//! A game's screens as a stack: title, playing, paused and settings.
//!
//! It shows `push` and `pop`. Settings returns to whichever screen opened it, and a paused game
//! keeps its score and its half-run timer.
//!
//! ```text
//! cargo run --example scenes
//! ```

use std::time::Duration;

use fsm_core::state_machine;

state_machine! {
    machine Screen(game: &mut Game) {
        events { Start, Escape, Options, Quit }

        state Title {
            on Start => Playing,
            on Options => push Settings,
        }
        state Playing {
            score: u32 = 0,
            every 1s do { *score += 1 }
            on Escape => push Paused,

            enter { game.music = true }
            pause { game.music = false }
            resume { game.music = true }
            exit { game.best = game.best.max(*score) }
        }
        state Paused {
            on Escape => pop,
            on Options => push Settings,
            // Leaving without `pop` ends the paused game too, so its `exit` runs.
            on Quit => Title,
        }
        state Settings { on Escape => pop }
    }
}

#[derive(Debug, Default)]
struct Game {
    music: bool,
    best: u32,
}

fn main() {
    use ScreenEvent::{Escape, Options, Quit, Start};
    let mut game = Game::default();
    let mut screen = Screen::new(&mut game);
    for key in [Options, Escape, Start, Escape, Options, Escape, Escape, Escape, Quit] {
        let name = key.name();
        screen.handle(key, &mut game).expect("the script presses only keys that the screen takes");
        screen.update(Duration::from_millis(1500), &mut game);

        print!("{name:<7} -> {:<8}  {game:?}", screen.state().name());
        if let Screen::Playing(playing) = &screen {
            print!(", score {}", playing.score);
        }
        println!();
    }
}

#[cfg(test)]
mod tests {
    use super::ScreenEvent::{Escape, Options, Quit, Start};
    use super::ScreenState::{Paused, Playing, Settings, Title};
    use super::*;

    /// Presses each key, checks the screen that it leads to, and spends some milliseconds there.
    fn visit<const N: usize>(steps: [(ScreenEvent, ScreenState, u64); N]) -> (Screen, Game) {
        let mut game = Game::default();
        let mut screen = Screen::new(&mut game);
        for (key, state, millis) in steps {
            screen.handle(key, &mut game).unwrap();
            assert_eq!((screen.state(), game.music), (state, state == Playing));
            screen.update(Duration::from_millis(millis), &mut game);
        }
        (screen, game)
    }

    #[test]
    fn settings_returns_to_the_title_that_opened_it() {
        let (screen, _) = visit([(Options, Settings, 0), (Escape, Title, 0)]);
        assert_eq!(screen.next_deadline(), None);
    }

    #[test]
    fn a_paused_game_keeps_its_score_and_its_timer() {
        let (screen, _) = visit([
            (Start, Playing, 2700),
            (Escape, Paused, 60_000),
            (Options, Settings, 60_000),
            (Escape, Paused, 0),
            (Escape, Playing, 0),
        ]);
        assert_eq!(screen.next_deadline(), Some(Duration::from_millis(300)));
        assert!(matches!(screen, Screen::Playing(playing) if playing.score == 2));
    }

    #[test]
    fn quitting_while_paused_records_the_score() {
        let (_, game) = visit([(Start, Playing, 3000), (Escape, Paused, 5000), (Quit, Title, 0)]);
        assert_eq!(game.best, 3);
    }
}
