//! Keeps the manual true: its Rust blocks run as doctests, and pasted text is checked at its source.

#[cfg(test)]
mod links;
#[cfg(test)]
mod pages;
#[cfg(test)]
mod pasted;

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*

        #[cfg(test)]
        const COMPILED_PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "README.md",
    architecture: "docs/architecture.md",
    asynchronous: "docs/async.md",
    saves: "docs/saves.md",
    checks: "docs/checks.md",
    crowds: "docs/crowds.md",
    diagrams: "docs/diagrams.md",
    performance: "docs/performance.md",
    generated_code: "docs/generated-code.md",
    language: "docs/language.md",
    reuse: "docs/reuse.md",
    step_rules: "docs/step-rules.md",
    testing: "docs/testing.md",
    tool: "docs/tool.md",
    tracing: "docs/tracing.md",
    tutorial: "docs/tutorial.md",
    typestate: "docs/typestate.md",
}
