//! Programs that must not compile: one mistake in each, in folders by topic.
//!
//! After a change, `TRYBUILD=overwrite cargo test --test ui` rewrites the `.stderr` files.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The `.stderr` files hold the exact output of this compiler.
const IS_REFERENCE_COMPILER: bool = rustversion::cfg!(stable(1.95));
/// Set when this test runs itself, to record what another compiler says.
const CASES_TO_RECORD: &str = "UI_CASES_TO_RECORD";

#[test]
fn mistakes_are_explained() {
    if let Ok(cases) = env::var(CASES_TO_RECORD) {
        trybuild::TestCases::new().compile_fail(cases);
    } else if IS_REFERENCE_COMPILER {
        trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
    } else {
        compare_without_the_compilers_wording();
    }
}

/// Every case must still fail, with the same messages from the macro and the same error codes.
fn compare_without_the_compilers_wording() {
    let copies = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui");
    let _ = fs::remove_dir_all(&copies);
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases = entries(Path::new("tests/ui")).flat_map(|topic| entries(&topic));
    let cases: Vec<_> =
        cases.filter(|case| case.extension().is_some_and(|end| end == "rs")).collect();
    let copy_of = |case: &Path| copies.join(case.strip_prefix("tests/ui").unwrap());
    for case in &cases {
        fs::create_dir_all(copy_of(case).parent().unwrap()).unwrap();
        fs::copy(case, copy_of(case)).unwrap();
    }

    let recording = Command::new(env::current_exe().unwrap())
        .env(CASES_TO_RECORD, copies.join("*/*.rs"))
        .env("TRYBUILD", "overwrite")
        .output()
        .unwrap();
    assert!(recording.status.success(), "{}", String::from_utf8_lossy(&recording.stderr));

    for case in &cases {
        // In this folder, the compiler's own syntax errors have no code to go by.
        let codes_only = case.starts_with("tests/ui/rustc");
        let (expected, actual) =
            (headlines(case, codes_only), headlines(&copy_of(case), codes_only));
        assert_eq!(expected, actual, "{}", case.display());
    }
}

fn headlines(case: &Path, codes_only: bool) -> Vec<String> {
    let output = fs::read_to_string(case.with_extension("stderr")).unwrap();
    let headline = |line: &str| match line.split_once(':') {
        Some((code, _)) if codes_only || code != "error" => code.to_owned(),
        _ => line.to_owned(),
    };
    output.lines().filter(|line| line.starts_with("error")).map(headline).collect()
}
