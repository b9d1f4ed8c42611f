//! The manual. Start with the [`tutorial`], and look things up in [`language`].

macro_rules! pages {
    ($($module:ident: $path:literal,)*) => {$(
        #[doc = fsm_macros::manual_page!($path)]
        pub mod $module {}
    )*};
}

pages! {
    architecture: "docs/architecture.md",
    r#async: "docs/async.md",
    checks: "docs/checks.md",
    crowds: "docs/crowds.md",
    diagrams: "docs/diagrams.md",
    examples: "docs/examples.md",
    generated_code: "docs/generated-code.md",
    language: "docs/language.md",
    performance: "docs/performance.md",
    reuse: "docs/reuse.md",
    saves: "docs/saves.md",
    step_rules: "docs/step-rules.md",
    testing: "docs/testing.md",
    tool: "docs/tool.md",
    tracing: "docs/tracing.md",
    tutorial: "docs/tutorial.md",
    typestate: "docs/typestate.md",
}
