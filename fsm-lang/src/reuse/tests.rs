use crate::errors::Errors;
use crate::syntax::{self, Parsed};
use crate::{diagram, front, models};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

#[test]
fn pictures_show_where_states_come_from() {
    let machines = quote! {
        machine Tower { use Archer }
        machine Archer { state Combat { use crate::bow::Bow as Left, done => Combat } }
        machine Bow { state Slack { after 1s => Taut } final state Taut }
    };
    let tower = models(machines).unwrap().pop().unwrap();
    for picture in [diagram::mermaid(&tower), diagram::dot(&tower)] {
        assert!(picture.contains("\"LeftSlack (from Bow)\""), "{picture}");
        assert!(picture.contains("\"Combat (from Archer)\""), "{picture}");
    }
    let table = diagram::table(&tower);
    assert!(table.contains("| `Combat` › `LeftSlack` (from `Bow`) | `after 1s` |"), "{table}");
    assert!(
        table.ends_with("| `Archer` | `Combat` |\n | `Bow` | `LeftSlack`, `LeftTaut` |"),
        "{table}"
    );
}

/// The errors of `count` machines, each of which has `body` with the name of the one before.
fn errors_of_chain(count: usize, body: impl Fn(TokenStream) -> TokenStream) -> Vec<String> {
    let machines = (1..=count).map(|number| {
        let (name, inner) = (format_ident!("M{number}"), format_ident!("M{}", number - 1));
        let body = body(quote!(#inner));
        quote!(machine #name { #body })
    });
    let ends = (0..300).map(|number| format_ident!("End{number}"));
    let input = quote!(fsm_core; machine M0 { #(final state #ends,)* } #(#machines)*);
    let mut errors = Errors::default();
    let Parsed::Declarations(declarations) = syntax::parse(input, &mut errors) else {
        panic!("it has no `cfg`")
    };
    front::models(declarations, &mut errors);
    let text = errors.into_tokens().to_string();
    text.split('"').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn machines_that_double_stop_at_the_limit_with_one_error() {
    let twice = |inner| quote!(state A { use #inner as L } state B { use #inner as R });
    let errors = errors_of_chain(100, twice);
    assert!(matches!(&errors[..], [only] if only.contains("at most 4,096 states")), "{errors:?}");
}

#[test]
fn uses_nest_only_so_deep() {
    let errors = errors_of_chain(100, |inner| quote!(use #inner));
    assert!(matches!(&errors[..], [only] if only.contains("32 levels of `use`")), "{errors:?}");
}
