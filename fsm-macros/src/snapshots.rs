//! The expansions that people read. `UPDATE_EXPECT=1 cargo test -p fsm-macros` rewrites them.
//!
//! `snapshots/` holds links to the files, so that the package has them too.

use expect_test::expect_file;
use proc_macro2::TokenStream;
use quote::quote;

/// The expansion of the first macro call in a file.
fn expansion(source: &str) -> String {
    // Only the compiler can answer a `cfg`, and the diagrams have tests of their own.
    let optional = ["#[cfg_attr(", "#[cfg(", "trace(step)", "#[fsm(diagram)]"];
    let is_plain = |line: &&str| !optional.iter().any(|start| line.trim().starts_with(start));
    let source = source.lines().filter(is_plain).collect::<Vec<_>>().join("\n");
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
    let expansion = expansion(include_str!("../snapshots/door.in"));
    expect_file!["../snapshots/expanded/door.rs"].assert_eq(&expansion);
}

#[test]
fn enemy() {
    let expansion = expansion(include_str!("../snapshots/enemy.in"));
    expect_file!["../snapshots/expanded/enemy.rs"].assert_eq(&expansion);
}
