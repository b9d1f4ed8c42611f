//! A block after `<!-- from: path -->` is an excerpt of that file, which other tests keep current.

use crate::pages::{manual, read};

struct Block {
    page: String,
    language: String,
    source: Option<String>,
    text: String,
}

fn blocks() -> Vec<Block> {
    let mut blocks = Vec::new();
    for page in manual().into_iter().chain(["README.md".to_owned()]) {
        let (content, mut source) = (read(&page), None);
        let mut lines = content.lines();
        while let Some(line) = lines.next() {
            if let Some(comment) = line.strip_prefix("<!-- from: ") {
                source = Some(comment.trim_end_matches(" -->").to_owned());
            } else if let Some(language) = line.strip_prefix("```") {
                let text: Vec<_> = lines.by_ref().take_while(|&line| line != "```").collect();
                let (page, language) = (page.clone(), language.to_owned());
                blocks.push(Block { page, language, source: source.take(), text: text.join("\n") });
            }
        }
    }
    blocks
}

/// Excerpts may be indented differently from their source.
fn unindented(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn excerpts_stand_in_their_sources() {
    let excerpts: Vec<_> = blocks().into_iter().filter(|block| block.source.is_some()).collect();
    assert!(!excerpts.is_empty());
    for Block { page, source, text, .. } in excerpts {
        let source = source.unwrap();
        let is_current = unindented(&read(&source)).contains(&unindented(&text));
        assert!(is_current, "{page} quotes text that is no longer in {source}:\n{text}");
    }
}

#[test]
fn every_rust_block_is_compiled() {
    for Block { page, language, source, text } in blocks() {
        let is_doctest = crate::COMPILED_PAGES.contains(&page.as_str());
        let is_compiled = if language.contains("ignore") { source.is_some() } else { is_doctest };
        assert!(
            is_compiled || !language.starts_with("rust"),
            "nothing compiles, in {page}:\n{text}"
        );
    }
}
