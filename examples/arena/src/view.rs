//! Draws the field, the selected enemy's panel and the keys.

use std::iter::successors;
use std::time::Duration;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::canvas::{self, Canvas, Circle, Context};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use crate::game::{EDGE, Game, PLAYER_REACH};
use crate::machine::{Enemy, EnemyState, Vec2};

const SMALLEST: Size = Size::new(72, 18);
const SHOT_SHOWS_FOR: Duration = Duration::from_millis(200);
const KEYS: [(&str, &str); 8] = [
    ("q", "quit"),
    ("←↑↓→", "move"),
    ("h", "hit"),
    ("s", "stun"),
    ("tab", "select"),
    ("p", "pause"),
    ("n", "step"),
    ("r", "restart"),
];

pub fn draw(game: &Game, frame: &mut Frame) {
    let area = frame.area();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        let advice = format!("The arena needs a\nterminal of {SMALLEST}.\nPress q to quit.");
        return frame.render_widget(Text::from(advice), area);
    }
    let [main, keys] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
    let [field, panel] = main.layout(&Layout::horizontal([Fill(1), Length(34)]));
    let tree_height = EnemyState::ALL.len() as u16 + 2;
    let [tree, rest] = panel.layout(&Layout::vertical([Length(tree_height), Fill(1)]));
    let [passed, changes] = rest.layout(&Layout::vertical([Length(7), Fill(1)]));

    draw_field(game, frame, field);
    frame.render_widget(state_tree(game), tree);
    frame.render_widget(passed_arms(game), passed);
    frame.render_widget(latest_changes(game), changes);
    let hints = KEYS.iter().flat_map(|(key, action)| [key.bold(), format!(" {action}  ").gray()]);
    frame.render_widget(Line::from_iter(hints), keys);
}

fn draw_field(game: &Game, frame: &mut Frame, area: Rect) {
    let (seconds, shots) = (game.field.now.as_secs_f32(), game.field.shots);
    let block = Block::bordered()
        .title(format!(" {seconds:.1}s · shots taken: {shots} "))
        .title_bottom(if game.paused { " paused ".black().on_yellow() } else { "".into() });

    // A cell is about twice as high as it is wide; one scale for both axes keeps circles round.
    let inner = block.inner(area);
    let (width, height) = (f64::from(inner.width), 2.0 * f64::from(inner.height));
    let per_column = f64::max(2.0 * f64::from(EDGE.x) / width, 2.0 * f64::from(EDGE.y) / height);
    // The margin keeps what stands on the fence from being rounded off the canvas.
    let (x, y) = (0.51 * per_column * width, 0.51 * per_column * height);

    let canvas = Canvas::default().block(block).x_bounds([-x, x]).y_bounds([-y, y]);
    frame.render_widget(canvas.paint(|context| paint(game, context, per_column)), area);
}

fn paint(game: &Game, context: &mut Context, per_column: f64) {
    let field = &game.field;
    let (player_x, player_y) = coordinates(field.player);
    context.draw(&Circle::new(player_x, player_y, PLAYER_REACH.into(), Color::DarkGray));

    for (enemy, body) in &game.enemies {
        let record = &field.records[body.id];
        if record.despawned {
            continue;
        }
        let (x, y) = coordinates(body.pos);
        if record.last_shot.is_some_and(|time| field.now < time + SHOT_SHOWS_FOR) {
            context.draw(&canvas::Line::new(x, y, player_x, player_y, Color::Red));
        }
        let (state, number) = (enemy.state(), body.id + 1);
        let style = Style::new().fg(colour(state));
        let style = if body.id == game.selected { style.reversed() } else { style };
        // A label points away from the player, unless that would take it over the fence.
        let length = (state.name().len() + 1) as f64 * per_column;
        let fence = f64::from(EDGE.x);
        if x + length > fence || (x < player_x && x - length > -fence) {
            context.print(x - length, y, Span::styled(format!("{state} {number}"), style));
        } else {
            context.print(x, y, Span::styled(format!("{number} {state}"), style));
        }
    }
    context.print(player_x, player_y, "@".white().bold());
}

fn coordinates(point: Vec2) -> (f64, f64) {
    (point.x.into(), point.y.into())
}

fn state_tree(game: &Game) -> Paragraph<'static> {
    let (enemy, body) = &game.enemies[game.selected];
    let lines = EnemyState::ALL.iter().map(|&state| tree_line(enemy, state));
    panel(format!(" Enemy {} · {} hp ", body.id + 1, body.hp), lines)
}

fn tree_line(enemy: &Enemy, state: EnemyState) -> Line<'static> {
    let indent = "  ".repeat(successors(state.parent(), |state| state.parent()).count());
    if !enemy.is(state) {
        return format!("{indent}○ {state}").dark_gray().into();
    }
    let mut line = Line::from(format!("{indent}● {state}").fg(colour(enemy.state())).bold());
    if let Some(left) = enemy.next_deadline().filter(|_| state == enemy.state()) {
        line.push_span(format!("  timer {:.1}s", left.as_secs_f32()));
    }
    line
}

/// The enemy has no patterns, so an arm can be passed only for its guard.
fn passed_arms(game: &Game) -> Paragraph<'static> {
    let lines = game.field.records[game.selected]
        .passed
        .iter()
        .map(|arm| Line::from_iter(["✗ ".red(), arm.text.trim_start_matches("when ").into()]));
    panel(" Not fired: the guard is false ".to_owned(), lines).wrap(Wrap { trim: true })
}

fn latest_changes(game: &Game) -> Paragraph<'static> {
    let lines = game.field.records[game.selected].changes.iter().map(|(time, change)| {
        let from = change.from.map_or("", EnemyState::name);
        Line::from_iter([
            format!("{:>5.1} ", time.as_secs_f32()).gray(),
            format!("{from:<7} → ").into(),
            format!("{:<8}", change.to.name()).fg(colour(change.to)),
            change.cause.to_string().gray(),
        ])
    });
    panel(" Latest changes ".to_owned(), lines)
}

fn panel(title: String, lines: impl Iterator<Item = Line<'static>>) -> Paragraph<'static> {
    let block = Block::bordered().title(title).padding(Padding::horizontal(1));
    Paragraph::new(Text::from_iter(lines)).block(block)
}

fn colour(state: EnemyState) -> Color {
    match state {
        EnemyState::Chase => Color::Yellow,
        EnemyState::Attack => Color::Red,
        EnemyState::Stunned => Color::Cyan,
        EnemyState::Dead | EnemyState::Gone => Color::Magenta,
        _ => Color::Green,
    }
}
