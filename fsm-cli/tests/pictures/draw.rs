use crate::project::Project;
use crate::sentry::Sentry;
use crate::{game, says};

fn declaring(machines: &str) -> Project {
    let project = Project::new();
    project.write("src/lib.rs", &format!("state_machine! {{\n{machines}\n}}"));
    project
}

#[test]
fn each_text_is_what_the_macro_gives_across_files() {
    let project = game();
    for (file, text) in
        [("s.mmd", Sentry::MERMAID), ("s.DOT", Sentry::DOT), ("s.scxml", Sentry::SCXML)]
    {
        says(&project, &format!("draw Sentry --cfg test -o {file}"), true, &[]);
        assert_eq!(project.read(file), text);
    }
}

#[test]
fn the_default_is_an_svg_in_which_guards_are_text() {
    let project = game();
    says(&project, "draw Sentry", true, &["Sentry.svg"]);
    let svg = project.read("Sentry.svg");
    assert!(svg.starts_with("<svg") && svg.contains(">Cooling"), "{svg}");
    assert!(svg.contains("&lt;img") && !svg.contains("<img"), "{svg}");
}

#[test]
fn a_wrong_request_says_what_would_be_right() {
    let project = game();
    says(&project, "draw Senrty", false, &["did you mean `Sentry`?"]);
    says(&project, "draw Tower", false, &["it has `Sentry`, `Weapon`"]);
    says(&project, "draw", false, &["src/sentry.rs:8  Sentry", "src/weapon.rs:5  Weapon"]);
    says(&project, "draw Sentry -o s.png", false, &[".svg, .mmd, .dot or .scxml"]);
    project.write("src/weapon.rs", "fn half() {");
    says(&project, "draw Sentry", false, &["uses `Weapon`", "src/weapon.rs:1: a bracket"]);
}

#[test]
fn machines_with_one_name_are_told_apart() {
    let project = game();
    project.write("src/lib.rs", "mod sentry;\nmod toy;\nmod weapon;\n");
    project.write("src/toy.rs", "state_machine! { machine Weapon { state Squeak } }");
    says(&project, "draw Weapon", false, &["src/toy.rs:1", "src/weapon.rs:5"]);
    for (place, state) in
        [("src/toy.rs:1", "Squeak"), ("./src/weapon.rs", "Ready"), ("Sentry", "Cooling")]
    {
        says(&project, &format!("draw {place} -o w.mmd"), true, &[]);
        assert!(project.read("w.mmd").contains(state));
    }
}

#[test]
fn a_mistake_stops_only_its_own_machine_and_a_failed_check_none() {
    let project = declaring(
        "machine Bad { state A { after 1s => Nowhere } }\nmachine Lonely { state A, state Unreached }",
    );
    says(&project, "draw Bad", false, &["src/lib.rs:2: ", "Nowhere"]);
    says(&project, "draw Lonely -o l.mmd", true, &[]);
    assert!(project.read("l.mmd").contains("Unreached"));
}

#[test]
fn a_cycle_of_uses_is_an_error() {
    let project = declaring("machine A { state X { use B } } machine B { state Y { use A } }");
    says(&project, "draw A", false, &["cannot contain itself"]);
}

#[test]
fn cfg_follows_the_features() {
    let project = declaring(
        r#"machine M {
            #[cfg(feature = "sound")] state Loud,
            #[cfg_attr(all(), cfg(not(feature = "sound")))] state Quiet,
            #[cfg(any(feature = "net", false))] state Online,
        }"#,
    );
    let states = |options| {
        says(&project, &format!("draw -o m.mmd{options}"), true, &[]);
        ["Loud", "Quiet", "Online"].map(|state| project.read("m.mmd").contains(state))
    };
    assert_eq!(states(""), [false, true, false]);
    let features = "[features]\ndefault = [\"sound\"]\nsound = []\nnet = []\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + features));
    assert_eq!(states(""), [true, false, false]);
    assert_eq!(states(" --features net"), [true, false, true]);
}

#[test]
fn a_large_machine_gets_a_warning_for_mermaid_and_no_svg() {
    let state = |n| format!("state Numbered{n} {{ after 1s => Numbered{} }}", (n + 1) % 1200);
    let project =
        declaring(&format!("machine M {{ {} }}", String::from_iter((0..1200).map(state))));
    says(&project, "draw -o m.mmd", true, &["warning: ", "50,000"]);
    assert!(project.read("m.mmd").len() > 50_000);
    says(&project, "draw", false, &["2401 states and arrows", ".dot"]);
    assert!(!says(&game(), "draw Sentry -o s.mmd", true, &[]).contains("warning"));
}
