//! The layout itself, from files that are already as they should be.

use crate::project::Project;

#[test]
fn each_form_comes_back_from_any_spacing() {
    let tidy = include_str!("layout/forms.in");
    let project = Project::new();
    assert_eq!(project.formatted(tidy), tidy);
    // A blank line is the one thing that the writer chooses.
    let body = tidy.strip_prefix("state_machine! ").unwrap();
    let paragraphs = body.split("\n\n").map(|text| text.split_whitespace().collect::<Vec<_>>());
    let paragraphs: Vec<_> = paragraphs.collect();
    for space in [" ", "\n", " \t "] {
        let messy: Vec<_> = paragraphs.iter().map(|words| words.join(space)).collect();
        let messy = format!("state_machine! {}\n", messy.join("\n\n\n"));
        assert_eq!(project.formatted(&messy), tidy, "{space:?}");
    }
}

#[test]
fn comments_and_skipped_items_keep_their_places() {
    let tidy = include_str!("layout/comments.in");
    let project = Project::new();
    assert_eq!(project.formatted(tidy), tidy);
    let is_skipped = |line: &str| line.contains("on Open  ");
    let lines = tidy.split_inclusive('\n');
    let flush_left: String = lines
        .map(|line| if is_skipped(line) { line } else { line.trim_start_matches(' ') })
        .collect();
    assert_eq!(project.formatted(&flush_left), tidy);
}
