//! One measurement of every contender, and how ours stands against its targets.

use graphs::Library;
use serde::{Deserialize, Serialize};
use std::fmt;

pub const OURS: &str = Library::Fsm.name();
pub const BY_HAND: &str = Library::ByHand.name();
pub const STATIG: &str = Library::Statig.name();

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub work: String,
    /// The kind of input, if the work is measured on several.
    pub input: Option<String>,
    pub unit: &'static str,
    /// Less is better. One is named [`OURS`].
    pub figures: Vec<Figure>,
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figure {
    pub name: &'static str,
    pub value: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    /// At least so many times as fast as the fastest contender that is not written by hand.
    TimesPeers(f64),
    /// At least so many times as fast as the named contender.
    Times(f64, &'static str),
    /// At most so many per cent slower than the hand-written code.
    WithinPercent(f64),
    /// Our own figure is no more than this.
    AtMost(f64),
}

/// A target, judged.
pub struct Verdict {
    pub result: String,
    pub target: String,
    pub is_met: bool,
    /// How many times as fast as its rival ours is, and how many it should be.
    pub ratios: Option<(f64, f64)>,
}

impl Row {
    pub fn new(
        work: impl Into<String>,
        unit: &'static str,
        figures: Vec<Figure>,
        targets: &[Target],
    ) -> Self {
        Self { work: work.into(), input: None, unit, figures, targets: targets.to_vec() }
    }

    pub fn on(self, input: &str) -> Self {
        Self { input: Some(input.to_owned()), ..self }
    }

    pub fn title(&self) -> String {
        self.input.iter().fold(self.work.clone(), |work, input| format!("{work}, {input}"))
    }

    pub fn ours(&self) -> Figure {
        self.figure(OURS).expect("our own figure")
    }

    pub fn figure(&self, name: &str) -> Option<Figure> {
        self.figures.iter().copied().find(|figure| figure.name == name)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.targets.iter().map(|&target| self.judge(target))
    }

    fn judge(&self, target: Target) -> Verdict {
        let ours = self.ours();
        let (rival, wanted, target) = match target {
            Target::TimesPeers(times) => (self.fastest_peer(), times, format!("{times}x")),
            Target::Times(times, name) => (self.figure(name), times, format!("{times}x")),
            Target::WithinPercent(percent) => {
                (self.figure(BY_HAND), 100.0 / (100.0 + percent), format!("within {percent}%"))
            }
            Target::AtMost(limit) => {
                let (result, target) = (ours.to_string(), format!("at most {limit}"));
                return Verdict { result, target, is_met: ours.value <= limit, ratios: None };
            }
        };
        let rival = rival.expect("a figure for the target's rival");
        let ratio = rival.value / ours.value;
        let result = format!("{ratio:.*}x {}", if ratio < 3.0 { 2 } else { 1 }, rival.name);
        Verdict { result, target, is_met: ratio >= wanted, ratios: Some((ratio, wanted)) }
    }

    fn fastest_peer(&self) -> Option<Figure> {
        let peers = self.figures.iter().filter(|figure| ![OURS, BY_HAND].contains(&figure.name));
        peers.copied().min_by(|a, b| a.value.total_cmp(&b.value))
    }
}

pub fn summary<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let verdicts: Vec<_> = rows.flat_map(Row::verdicts).collect();
    let met = verdicts.iter().filter(|verdict| verdict.is_met).count();
    format!("{met} of {} targets are met.", verdicts.len())
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_whole = self.value.fract() == 0.0 || self.value >= 100.0;
        write!(f, "{:.*}", if is_whole { 0 } else { 2 }, self.value)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let figures: Vec<_> = self.figures.iter().map(|it| format!("{} {it}", it.name)).collect();
        write!(f, "  {} ({}): {}", self.title(), self.unit, figures.join(", "))?;
        self.verdicts().try_for_each(|Verdict { result, target, is_met, .. }| {
            let mark = if is_met { "met" } else { "MISSED" };
            write!(f, "\n      {mark:<7}{result}, target {target}")
        })
    }
}
