//! Which text is touched, and what is said about the rest.

use crate::project::Project;

const MESSY: &str = "state_machine! { machine M { state A { enter { go( 1 ) } } } }\n";
const TIDY: &str =
    "state_machine! {\n    machine M {\n        state A { enter { go(1) } }\n    }\n}\n";

#[test]
fn nothing_outside_a_call_changes() {
    let around =
        |call| format!("fn  f( ) {{}}  \n// {MESSY}const S: &str = \"{MESSY}\";\n{call}struct  S;");
    assert_eq!(Project::new().formatted(&around(MESSY)), around(TIDY));
}

#[test]
fn a_renamed_macro_is_followed() {
    let renamed = |call: &str| {
        format!("use fsm_core::state_machine as sm;\n{}", call.replace("state_machine", "sm"))
    };
    assert_eq!(Project::new().formatted(&renamed(MESSY)), renamed(TIDY));
}

#[test]
fn line_ends_and_a_bom_are_kept() {
    let windows = |text: &str| format!("\u{feff}// é\n{text}").replace('\n', "\r\n");
    let project = Project::new();
    assert_eq!(project.formatted(&windows(MESSY)), windows(TIDY));
    project.write("src/lib.rs", &windows(MESSY));
    assert_eq!(project.fmt(&["--stdin"]).stdout, windows(TIDY));
}

#[test]
fn the_lines_of_a_string_are_not_indented() {
    let text = Project::new().formatted(&MESSY.replace("go( 1 )", "go(\"a\n b  \n\")"));
    assert!(text.contains("\"a\n b  \n\""), "{text}");
}

#[test]
fn rustfmt_toml_is_obeyed() {
    let project = Project::new();
    project.write("rustfmt.toml", "hard_tabs = true\nmax_width = 30");
    let narrow =
        "state_machine! {\n\tmachine M {\n\t\tstate A {\n\t\t\tenter { go(1) }\n\t\t}\n\t}\n}\n";
    assert_eq!(project.formatted(MESSY), narrow);
    project.write("rustfmt.toml", "tab_spaces = 2");
    assert_eq!(project.formatted(MESSY), TIDY.replace("    ", "  "));
    project.write("rustfmt.toml", "disable_all_formatting = true");
    assert_eq!(project.formatted(MESSY), MESSY);
}

#[test]
fn the_edition_is_the_packages() {
    let project = Project::new();
    project.write("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2021\"\n");
    assert_eq!(project.formatted(&MESSY.replace("go", "gen")), TIDY.replace("go", "gen"));
}

#[test]
fn skip_covers_its_item_and_no_other() {
    for skipped in [
        format!("#[rustfmt::skip]\nfsm_core::{MESSY}"),
        format!("#[cfg_attr(any(), rustfmt::skip)]\nfn f() {{ {MESSY} }}\n"),
        format!("#[rustfmt::skip::macros(state_machine)]\nmod m {{ {MESSY} }}\n"),
        format!("mod m {{ #![rustfmt::skip] fn f() {{}} {MESSY} }}\n"),
    ] {
        assert_eq!(Project::new().formatted(&format!("{skipped}{MESSY}")), skipped + TIDY);
    }
}

#[test]
fn the_package_is_the_files_that_its_modules_reach() {
    let project = Project::new();
    let reached = ["src/a/b.rs", "src/c/d/mod.rs", "src/other.rs", "src/e.in", "examples/f.rs"];
    let others = ["src/skipped.rs", "tests/ui/case.rs", "target/debug/out.rs"];
    reached.iter().chain(&others).for_each(|file| project.write(file, MESSY));
    project.write("src/a.rs", "mod b;");
    project.formatted(
        "mod a; mod c { #[cfg(any())] mod d; } #[path = \"other.rs\"] mod p; include!(\"e.in\");
        #[rustfmt::skip] mod skipped; #[cfg(any())] mod absent;",
    );
    reached.iter().for_each(|file| assert_eq!(project.read(file), TIDY, "{file}"));
    others.iter().for_each(|file| assert_eq!(project.read(file), MESSY, "{file}"));
}

#[test]
fn check_shows_the_difference_and_writes_nothing() {
    let project = Project::new();
    project.write("src/lib.rs", MESSY);
    let outcome = project.fmt(&["--check"]);
    assert!(!outcome.passed);
    assert!(outcome.stdout.contains("lib.rs") && outcome.stdout.contains("+    machine M {"));
    assert_eq!(project.read("src/lib.rs"), MESSY);
}

#[test]
fn a_broken_declaration_is_left_and_its_line_given() {
    for (line, passes, said) in [
        ("on Go -> A", false, "write `=>` here"),
        ("enter { let = 1; }", false, "expected pattern"),
        ("enter { $code }", true, "`$`"),
    ] {
        let project = Project::new();
        let broken = format!("state_machine! {{ machine  B {{\nstate A {{\n{line}\n}} }} }}\n");
        project.write("src/lib.rs", &format!("{MESSY}{broken}{MESSY}"));
        let outcome = project.fmt(&[]);
        assert_eq!(outcome.passed, passes, "{line}");
        assert!(outcome.stderr.contains("lib.rs:4:"), "{}", outcome.stderr);
        assert!(outcome.stderr.contains(said), "{}", outcome.stderr);
        assert_eq!(project.read("src/lib.rs"), format!("{TIDY}{broken}{TIDY}"));
    }
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let project = Project::new();
    project.write("open.rs", "\nfn f() {");
    project.write("good.rs", MESSY);
    let outcome = project.fmt(&["absent.rs", "open.rs", "good.rs"]);
    assert!(!outcome.passed);
    assert!(
        outcome.stderr.contains("cannot read absent.rs") && outcome.stderr.contains("open.rs:2:")
    );
    assert_eq!(project.read("good.rs"), TIDY);
}

#[test]
fn stdin_runs_rustfmt_too() {
    let project = Project::new();
    project.write("src/lib.rs", &format!("async  fn f( ) {{}}\n{MESSY}"));
    assert_eq!(project.fmt(&["--stdin"]).stdout, format!("async fn f() {{}}\n{TIDY}"));

    project.write("src/lib.rs", "fn  f( ) {}\nstate_machine! { machine M { on } }\n");
    let half_typed = project.fmt(&["--stdin"]);
    assert!(half_typed.passed && half_typed.stderr.contains("<stdin>:2:"));
    assert_eq!(half_typed.stdout, "fn f() {}\nstate_machine! { machine M { on } }\n");

    project.write("src/lib.rs", "fn f() { let }");
    let broken = project.fmt(&["--stdin"]);
    assert!(!broken.passed && broken.stdout.is_empty());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    project.write("real.rs", MESSY);
    std::fs::set_permissions(project.path("real.rs"), PermissionsExt::from_mode(0o754)).unwrap();
    symlink("real.rs", project.path("link.rs")).unwrap();
    assert!(project.fmt(&["link.rs"]).passed);
    assert_eq!(project.read("real.rs"), TIDY);
    assert_eq!(project.path("real.rs").metadata().unwrap().permissions().mode() & 0o777, 0o754);
}
