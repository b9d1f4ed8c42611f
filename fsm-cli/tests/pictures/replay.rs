use crate::project::Project;
use crate::sentry::{Sentry, SentryEvent};
use crate::{game, says};
use serde_json::{Value, json};
use std::time::Duration;

/// Two sentries: one that fights and is stunned, and one that only watches.
fn trace() -> String {
    use SentryEvent::{Fire, See, Stun, Wake};
    let mut lines = String::new();
    for (id, events) in [("north", vec![See, Fire, Stun, Wake, Fire]), ("<b>south</b>", vec![])] {
        let (ammo, log) = (&mut 1, &mut Vec::new());
        let mut sentry = Sentry::new(ammo, "", log);
        let mut events = events.into_iter();
        for time in 0..9 {
            sentry.update(Duration::from_secs(u64::from(time == 8)), ammo, "", log);
            if let Some(event) = (time >= 4).then(|| events.next()).flatten() {
                let _ = sentry.handle(event, ammo, "", log);
            }
            for step in log.drain(..) {
                let mut record = serde_json::to_value(step).unwrap();
                (record["id"], record["time"]) = (json!(id), json!(time));
                lines += &format!("{record}\n");
            }
        }
    }
    lines
}

/// What the page's script is given.
fn data(project: &Project) -> Value {
    let page = project.read("trace.html");
    let (_, json) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(json.split_once('<').unwrap().0).unwrap()
}

fn never_taken(project: &Project) -> Vec<String> {
    let data = data(project);
    let arms = data["machines"][0]["chart"]["arms"].as_array().unwrap().iter();
    let arms = arms.filter(|arm| arm["is_taken"] == false);
    arms.map(|arm| format!("{}:{}", arm["file"].as_str().unwrap(), arm["line"])).collect()
}

#[test]
fn the_trace_that_tests_the_page_is_current() {
    expect_test::expect_file!["../page/sentry.jsonl"].assert_eq(&trace());
}

#[test]
fn a_trace_finds_its_machine_under_the_cfg_that_it_had() {
    let project = game();
    project.write("trace.jsonl", &trace());
    let said = says(&project, "replay trace.jsonl", true, &["steps of 2 machines"]);
    assert!(!said.contains("warning") && !said.contains("skipped"), "{said}");
    assert_eq!(never_taken(&project), ["src/sentry.rs:17", "src/sentry.rs:25"]);
}

#[test]
fn other_lines_are_counted_in_any_encoding() {
    let project = game();
    let text = format!("{}\nrunning\n{{\"kind\":1}}\n{{\"machine\":\"Sen", trace());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let steps = trace().lines().count();
    let summary = format!(
        "{steps} steps of 2 machines; skipped 3 lines with no step, from line {}",
        steps + 2
    );
    for bytes in [[text.as_bytes(), b"\xff"].concat(), windows.into_bytes(), wide] {
        std::fs::write(project.path("trace.log"), bytes).unwrap();
        says(&project, "replay trace.log", true, &[&summary]);
    }
}

#[test]
fn an_older_trace_is_shown_with_a_warning() {
    let project = game();
    project.write("trace.jsonl", &trace());
    project.write("src/weapon.rs", &project.read("src/weapon.rs").replace("Cooling", "Hot"));
    says(&project, "replay trace.jsonl", true, &["has changed since", "has no `Cooling`"]);
    assert_eq!(never_taken(&project), ["src/sentry.rs:17", "src/weapon.rs:8", "src/weapon.rs:9"]);

    project.write("src/lib.rs", "");
    says(&project, "replay trace.jsonl", true, &["without its diagram", "no machine `Sentry`"]);
    assert!(data(&project)["machines"][0]["chart"]["warnings"][0].is_string());
}

#[test]
fn what_cannot_be_replayed_is_refused() {
    let project = game();
    says(&project, "replay none.jsonl", false, &["cannot read none.jsonl"]);
    says(&project, "replay src/lib.rs", false, &["no line is a step"]);
    project.write("trace.html", &trace());
    says(&project, "replay trace.html", false, &["would replace the trace"]);
    assert_eq!(project.read("trace.html"), trace());

    let step = |id| format!("{{\"machine\":\"M\",\"kind\":\"Left\",\"id\":{id}}}\n");
    project.write("many.jsonl", &String::from_iter((0..10_001).map(step)));
    says(&project, "replay many.jsonl", false, &["line 10001", "10,000 machines"]);
    project.write("many.jsonl", &"{\"machine\":\"\",\"kind\":\"\"}\n".repeat(1_000_001));
    says(&project, "replay many.jsonl", false, &["line 1000001", "1,000,000 steps"]);
    assert!(!project.path("many.html").exists());
}
