//! The pages of the manual, as part of `fsm-core`'s rustdoc.

/// The page with its links made to work in rustdoc.
pub fn for_rustdoc(page: &str) -> String {
    let parts = page.split("```").enumerate();
    let parts = parts.map(|(at, text)| if at % 2 == 0 { relinked(text) } else { text.to_owned() });
    parts.collect::<Vec<_>>().join("```")
}

fn relinked(prose: &str) -> String {
    let link = prose
        .split_once("](")
        .and_then(|(start, end)| Some((start.rsplit_once('[')?, end.split_once(')')?)));
    let Some(((before, label), (target, after))) = link else { return prose.to_owned() };
    let link = if let Some(path) = target.strip_prefix("../") {
        // The crate has the manual's text alone, so any other file is only named.
        if label.contains(path) { label.to_owned() } else { format!("{label} (`{path}`)") }
    } else if target.starts_with("images/") {
        format!("*A picture, in the repository's `docs/{target}`: {label}.*")
    } else if let Some((page, anchor)) = target.split_once(".md").filter(|_| !target.contains(':'))
    {
        format!("[{label}](crate::manual::{}{anchor})", page.replace('-', "_"))
    } else {
        format!("[{label}]({target})")
    };
    format!("{}{link}{}", before.strip_suffix('!').unwrap_or(before), relinked(after))
}

#[test]
fn each_kind_of_link_leads_somewhere() {
    for (page, expected) in [
        (
            "[a](step-rules.md#time), [b](tool.md)",
            "[a](crate::manual::step_rules#time), [b](crate::manual::tool)",
        ),
        ("[`examples/a`](../examples/a)", "`examples/a`"),
        ("[its tests](../a/tests.rs)", "its tests (`a/tests.rs`)"),
        ("![Plot](images/a.svg)", "*A picture, in the repository's `docs/images/a.svg`: Plot.*"),
    ] {
        assert_eq!(for_rustdoc(page), expected);
    }
    for kept in ["[a](#here) [b](https://docs.rs/b/c.md)", "```\ncalls[0](a.md)\n```"] {
        assert_eq!(for_rustdoc(kept), kept);
    }
}
