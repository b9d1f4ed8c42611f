//! The expansions that people read. `UPDATE_EXPECT=1 cargo test -p fsm-macros` rewrites them.

use expect_test::expect_file;
use proc_macro2::TokenStream;
use quote::quote;

/// The expansion of the first macro call in a file of the repository.
fn expansion(path: &str) -> String {
    let source = std::fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR")));
    // Only the compiler can answer a `cfg`, and the diagrams have tests of their own.
    let optional = ["#[cfg_attr(", "#[cfg(", "trace(step)", "#[fsm(diagram)]"];
    let is_plain = |line: &&str| !optional.iter().any(|start| line.trim().starts_with(start));
    let source = source.unwrap().lines().filter(is_plain).collect::<Vec<_>>().join("\n");
    let declaration =
        syn::parse_file(&source).unwrap().items.into_iter().find_map(|item| match item {
            syn::Item::Macro(call) => Some(call.mac.tokens),
            _ => None,
        });
    let declaration: TokenStream = declaration.unwrap();
    let output = crate::expand_machines(quote!(::fsm_core; #declaration));
    prettyplease::unparse(&syn::parse2(output).unwrap())
}

#[test]
fn door() {
    let expansion = expansion("tests/ui/rustc/illegal_transition.rs");
    expect_file!["../../tests/expanded/door.rs"].assert_eq(&expansion);
}

#[test]
fn enemy() {
    let expansion = expansion("examples/enemy/machine.rs");
    expect_file!["../../tests/expanded/enemy.rs"].assert_eq(&expansion);
}
