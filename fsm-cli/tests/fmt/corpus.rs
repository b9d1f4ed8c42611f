//! Every declaration in the repository and some of the oracle's: none may lose a token or a comment.

use crate::project::Project;
use cargo_fsm::source::{Module, Source};
use fastrand::Rng;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::path::Path;

/// Those in the files under `folder`, and in the Rust blocks of its Markdown.
fn declarations(folder: &Path, found: &mut Vec<String>) {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap().to_string_lossy();
        let read = || std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let texts = match name.rsplit('.').next().unwrap() {
            _ if name.starts_with('.') || matches!(&*name, "target" | "ui" | "wip") => continue,
            _ if path.is_symlink() => continue,
            _ if path.is_dir() => {
                declarations(&path, found);
                continue;
            }
            "rs" | "in" => vec![read()],
            "md" => read()
                .split("```")
                .filter_map(|it| it.strip_prefix("rust\n"))
                .map(String::from)
                .collect(),
            _ => continue,
        };
        for text in texts {
            let source = Source::new(Module::root(&path), text).unwrap();
            let bodies =
                source.calls.iter().map(|call| &source.text[call.body.span().byte_range()]);
            found.extend(bodies.map(|body| format!("state_machine! {body}\n")));
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn valid_declarations() -> Vec<String> {
    let mut found = Vec::new();
    declarations(repository(), &mut found);
    // The others are templates, for `macro_rules!` or `quote!`.
    found.retain(|text| {
        !text.contains('$')
            && text.split('#').skip(1).all(|it| !it.starts_with(char::is_alphabetic))
    });
    // One is for edition 2021 alone.
    found.retain(|text| !text.contains(" gen:"));
    assert!(found.len() > 200, "{}", found.len());
    found
}

fn oracle_declarations() -> Vec<String> {
    let declare =
        |seed| crate::declare::declare(&crate::generate::generate(seed, 0), seed % 2 == 0);
    (0..24).map(|seed| format!("state_machine! {{\n{}\n}}\n", declare(seed))).collect()
}

/// Each token but the optional marks, and each place after a token where a comment may go.
fn lex(text: &str, stream: TokenStream, tokens: &mut Vec<String>, places: &mut Vec<usize>) {
    for tree in stream {
        let bytes = tree.span().byte_range();
        let is_doc = bytes.len() > 1 && text[bytes.start..].starts_with('/');
        match &tree {
            _ if is_doc => tokens.push(tree.to_string()),
            TokenTree::Group(group) => {
                places.push(bytes.start + 1);
                lex(text, group.stream(), tokens, places);
            }
            TokenTree::Punct(mark) if matches!(mark.as_char(), ',' | ';') => {}
            _ => tokens.push(tree.to_string()),
        }
        if !is_doc && !matches!(tree, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint) {
            places.push(bytes.end);
        }
    }
}

fn tokens_and_places(text: &str) -> (Vec<String>, Vec<usize>) {
    let (mut tokens, mut places) = (Vec::new(), Vec::new());
    lex(text, text.parse().unwrap(), &mut tokens, &mut places);
    (tokens, places)
}

/// The text with a numbered comment after about one token in `rarity`.
fn with_comments(text: &str, rarity: u32, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for place in tokens_and_places(&text).1.into_iter().rev() {
        // A comment after the last dot of `pair.0.len()` would make a float of `0.`.
        let before_dot = text[..place].strip_suffix('.').unwrap_or_default();
        let makes_float = before_dot.ends_with(|last: char| last.is_ascii_digit());
        while !makes_float && random.u32(..rarity) == 0 {
            let forms = [" /* ¤N¤ */ ", " // ¤N¤ }\n", "\n// ¤N¤\n", "\n\n/* ¤N¤\n /* , */ */ "];
            text.insert_str(place, &random.choice(forms).unwrap().replace('N', &place.to_string()));
        }
    }
    text
}

fn assert_nothing_lost(before: &[String], after: &str) {
    let comments =
        |text: &str| text.split('¤').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    assert!(comments(&before.concat()) == comments(after), "comments differ");
    let after = Source::new(Module::root(Path::new("after")), after.to_owned()).unwrap();
    assert_eq!(before.len(), after.calls.len());
    for (before, call) in before.iter().zip(&after.calls) {
        let after = format!("state_machine! {}", &after.text[call.body.span().byte_range()]);
        assert!(tokens_and_places(before).0 == tokens_and_places(&after).0, "{before}\n{after}");
    }
}

fn assert_formats(declarations: &[String]) {
    let text = declarations.concat();
    // The messages of a failure give lines of this file.
    let name = std::thread::current().name().unwrap_or("corpus").replace("::", "-");
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name + ".rs"), &text).unwrap();
    assert_nothing_lost(declarations, &Project::new().formatted(&text));
}

#[test]
fn every_declaration_in_the_repository() {
    assert_formats(&valid_declarations());
}

#[test]
fn the_oracles_declarations() {
    assert_formats(&oracle_declarations());
}

#[test]
fn comments_between_random_tokens() {
    let seed = std::env::var("COMMENT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let random = &mut Rng::with_seed(seed);
    let all = valid_declarations().into_iter().chain(oracle_declarations().into_iter().take(4));
    let commented = all.map(|text| with_comments(&text, random.u32(3..30), random));
    assert_formats(&commented.collect::<Vec<_>>());
}

#[test]
fn mistaken_declarations_are_formatted_or_left() {
    let mut found = Vec::new();
    declarations(&repository().join("tests/ui"), &mut found);
    let project = Project::new();
    project.write("src/lib.rs", &found.concat());
    let complaints = project.fmt(&[]).stderr;
    assert!(complaints.lines().count() > 20, "{complaints}");
    let is_fair = |line: &str| line.contains("left as it is") && !line.contains("a bug");
    assert!(complaints.lines().all(is_fair), "{complaints}");
    assert_nothing_lost(&found, &project.read("src/lib.rs"));
}
