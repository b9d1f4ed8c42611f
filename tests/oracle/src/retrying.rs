//! A law that needs no interpreter: errors that are retried change nothing about which timers fire,
//! or in what order.

use crate::chart::Chart;
use crate::compare::assert_same;
use crate::generate::generate;
use crate::interpreter::Interpreter;
use crate::script::{draw_dt, draw_event};
use crate::subject::{Answer, Begin, Start, Subject};
use crate::world::World;
use fastrand::Rng;
use std::time::Duration;

const SCRIPTS: u64 = 40;
const ROUNDS: usize = 12;

/// For a chart that [`Chart::can_retry_unseen`].
pub fn compare_with_retries<M: Begin + Subject>(seed: u64, draw: u64) {
    let chart = generate(seed, draw);
    assert!(chart.can_retry_unseen());
    for script in 0..SCRIPTS {
        let [smooth, retried] = [0, 30].map(|percent| play(&chart, script, percent, M::begin));
        assert_same(&chart, &format!("retries change script {script}"), &smooth, &retried);
    }
}

#[test]
fn the_rules_themselves_keep_the_law() {
    let charts = (0..48).map(|seed| generate(seed, 0)).filter(Chart::can_retry_unseen);
    for chart in charts {
        let begin = |start: &Start, w: &mut World| Interpreter::begin(&chart, start, w);
        for script in 0..8 {
            let [smooth, retried] = [0, 30].map(|percent| play(&chart, script, percent, begin));
            assert_same(&chart, &format!("retries change script {script}"), &smooth, &retried);
        }
    }
}

fn play<S: Subject>(
    chart: &Chart,
    script: u64,
    fault_percent: u8,
    begin: impl FnOnce(&Start, &mut World) -> S,
) -> Vec<String> {
    let mut rng = Rng::with_seed(script);
    let mut w = World::new(script);
    w.has_zero_times = false;
    let mut machine = begin(&Start::New, &mut w);
    w.fault_percent = fault_percent;
    w.fails_only_in = Some(harmless_to_repeat(chart));
    for _ in 0..ROUNDS {
        machine.send(draw_event(chart, &mut rng), &mut w);
        let mut answer = Answer::Ok;
        for _ in 0..rng.u8(1..=3) {
            answer = machine.pass(draw_dt(&mut rng), &mut w);
        }
        while let Answer::Failed = answer {
            answer = machine.pass(Duration::ZERO, &mut w);
        }
        let view = machine.view();
        w.trace.push(format!("in {}, due {:?}", view.active.join(" "), view.next_deadline));
    }
    let differs = ["fault", "step Failed", "Update"];
    w.trace.retain(|line| !differs.iter().any(|start| line.starts_with(start)));
    // An optional field that is due again is `Some`, where it would have stayed `None`.
    let without_reads = |line: &String| line.split(" [").next().unwrap().to_owned();
    w.trace.iter().map(without_reads).collect()
}

/// The `update` hooks, and the first code of each timer's arm.
fn harmless_to_repeat(chart: &Chart) -> Vec<String> {
    let hooks = (0..chart.states.len()).map(|state| format!("Update S{state}"));
    let timers = chart.arms().filter(|arm| arm.trigger.time().is_some());
    let arms = timers
        .map(|arm| format!("{} {}", if arm.guard.is_some() { "if" } else { "do" }, arm.label));
    hooks.chain(arms).collect()
}
