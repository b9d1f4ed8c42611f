//! Draws each row's ratio to its rival as a bar on a logarithmic scale, with a tick at its target.

use crate::groups::Group;
use crate::row::{Row, Verdict};
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::path::Path;

const WIDTH: i32 = 900;
const LINE: i32 = 17;
const TOP: i32 = 64;
/// Where a ratio of 1 lies, and how far each doubling goes.
const PARITY: i32 = 450;
const DOUBLING: f64 = 58.0;
const MET: RGBColor = RGBColor(42, 120, 181);
const MISSED: RGBColor = RGBColor(217, 95, 2);
const GRID: RGBColor = RGBColor(225, 225, 225);

enum Line<'a> {
    Title(&'a str),
    Bar { work: String, verdict: Verdict, ratio: f64, wanted: f64 },
}

pub fn draw(results: &[(&Group, Vec<Row>)], path: &Path) -> Result<()> {
    let mut lines = Vec::new();
    for (group, rows) in results {
        lines.push(Line::Title(group.title));
        lines.extend(rows.iter().filter_map(bar));
    }
    let bottom = TOP + LINE * lines.len() as i32;
    let area = SVGBackend::new(path, (WIDTH as u32, (bottom + LINE) as u32)).into_drawing_area();
    area.fill(&WHITE)?;

    let heading = "How many times as fast fsm-core is. A tick marks the target; orange misses it.";
    area.draw_text(heading, &text(FontStyle::Bold, HPos::Center), (WIDTH / 2, 18))?;
    for ratio in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let x = position(ratio);
        area.draw(&PathElement::new([(x, TOP - 8), (x, bottom)], GRID))?;
        area.draw_text(
            &format!("{ratio}x"),
            &text(FontStyle::Normal, HPos::Center),
            (x, TOP - 18),
        )?;
    }
    for (line, y) in lines.iter().zip((TOP..).step_by(LINE as usize)) {
        match line {
            Line::Title(title) => {
                area.draw_text(title, &text(FontStyle::Bold, HPos::Left), (10, y))?
            }
            Line::Bar { work, verdict, ratio, wanted } => {
                let plain = text(FontStyle::Normal, HPos::Left);
                let (end, tick) = (position(*ratio), position(*wanted));
                let colour = if verdict.is_met { MET } else { MISSED };
                area.draw_text(work, &plain, (24, y))?;
                area.draw(&Rectangle::new([(PARITY, y - 5), (end, y + 5)], colour.filled()))?;
                area.draw(&PathElement::new(
                    [(tick, y - 7), (tick, y + 7)],
                    BLACK.stroke_width(2),
                ))?;
                area.draw_text(
                    &verdict.result,
                    &plain.color(&colour),
                    (end.max(tick).max(PARITY) + 8, y),
                )?;
            }
        }
    }
    Ok(area.present()?)
}

/// The row's first target, if that is a ratio.
fn bar(row: &Row) -> Option<Line<'_>> {
    let verdict = row.verdicts().next()?;
    let (ratio, wanted) = verdict.ratios?;
    Some(Line::Bar { work: row.title().replace('`', ""), verdict, ratio, wanted })
}

fn position(ratio: f64) -> i32 {
    PARITY + (ratio.clamp(0.35, 45.0).log2() * DOUBLING).round() as i32
}

fn text(style: FontStyle, alignment: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", 15, style).into_font()).pos(Pos::new(alignment, VPos::Center))
}
