//! Links work wherever a page is read: in the repository, in rustdoc and on crates.io.

use crate::pages::{manual, read};
use std::path::Path;

const ON_DOCS_RS: &str = "https://docs.rs/fsm-core/latest/fsm_core/manual/";

fn prose(page: &str) -> String {
    read(page).split("```").step_by(2).collect()
}

fn links(page: &str) -> Vec<String> {
    let target = |rest: &str| rest.split(')').next().unwrap().to_owned();
    prose(page).split("](").skip(1).map(target).collect()
}

fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The page's module in `fsm_core::manual`.
fn module(page: &str) -> String {
    Path::new(page).file_stem().unwrap().to_str().unwrap().replace('-', "_")
}

#[test]
fn links_lead_to_files_and_headings() {
    for page in manual().into_iter().chain(["CHANGELOG.md".to_owned()]) {
        for link in links(&page).iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let page = Path::new(&page);
            let file = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
            let exists = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file).exists()
                && (anchor.is_empty()
                    || anchors(file.to_str().unwrap()).iter().any(|it| it == anchor));
            assert!(exists, "{} links to {link}", page.display());
        }
    }
}

/// crates.io drops a relative link or picture, unless the package names a repository on a host
/// that it knows.
#[test]
fn the_readme_links_to_each_page_on_docs_rs_and_to_nothing_else() {
    let mut linked = links("README.md");
    linked.sort();
    linked.dedup();
    let mut pages: Vec<_> =
        manual().iter().map(|page| format!("{ON_DOCS_RS}{}/", module(page))).collect();
    pages.sort();
    assert_eq!(linked, pages);
}

#[test]
fn rustdoc_has_each_page() {
    let modules = read("fsm-core/src/manual.rs");
    for page in manual() {
        assert!(modules.contains(&format!("{}: \"{page}\"", module(&page))), "{page} is missing");
    }
}
