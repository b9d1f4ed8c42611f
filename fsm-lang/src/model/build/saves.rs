//! Takes serde's derives and attributes off the items of a machine that is saved.

use super::builder::Builder;
use super::saved_names::saved_names;
use crate::errors::Errors;
use crate::model::{Saves, SerdeOption};
use crate::syntax::Attribute;
use crate::user_code::{Token, flattened, is_among, opened, split, stream, tokens};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};

const ON_MACHINE: &str = "rename rename_all rename_all_fields deny_unknown_fields bound crate";
const ON_STATE: &str = "rename alias rename_all deny_unknown_fields bound";

impl Builder<'_> {
    pub(super) fn saves(&mut self) {
        let machine = &mut self.machine;
        let mut attributes = machine.attrs.iter().filter_map(serde_list);
        let is_renamed = attributes.any(|list| options(&list).any(|it| it.name == "crate"));
        let mut take_derive = |name| {
            let is_wanted = |path: &TokenStream| is_serdes(path, name, is_renamed);
            let position = machine.derives.iter().position(is_wanted)?;
            Some(machine.derives.remove(position))
        };
        let (serialize, deserialize) = (take_derive("Serialize"), take_derive("Deserialize"));
        let Some(path) = serialize.as_ref().or(deserialize.as_ref()) else {
            let aliases = machine.arms.iter().flat_map(|arm| &arm.aliases);
            return aliases.for_each(|alias| {
                let message = "an alias is for saves; derive `Deserialize` on the machine";
                self.errors.add_over(alias.clone(), message);
            });
        };
        if cfg!(not(feature = "serde")) {
            let message = "saving a machine needs the `serde` feature of `fsm-core`; in \
                           Cargo.toml, give `fsm-core` `features = [\"serde\"]`";
            self.errors.add_over(path.clone(), message);
        }
        let own = take_options(&mut machine.attrs);
        let mut states = vec![supported(own, "the machine", ON_MACHINE, self.errors)];
        for state in &mut machine.states[1..] {
            states.push(supported(
                take_options(&mut state.attrs),
                "a state",
                ON_STATE,
                self.errors,
            ));
        }
        let fields = machine.fields.iter_mut().map(|it| take_options(&mut it.attrs)).collect();

        // An event enum that derives for itself still needs its attributes.
        let derives = self.source.parts.event_attrs.rust.iter().filter(|it| it.name == "derive");
        let mut paths = derives.flat_map(|it| &it.arguments).flat_map(split).flatten();
        let is_shared = paths.any(|word| word.is("Serialize") || word.is("Deserialize"));
        let of_event = |attrs: &mut Vec<TokenStream>| match is_shared {
            true => take_options(&mut attrs.clone()),
            false => take_options(attrs),
        };
        let events: Vec<_> =
            machine.events.iter_mut().map(|event| of_event(&mut event.attrs)).collect();
        for param in machine.events.iter_mut().flat_map(|event| &mut event.payload) {
            if let (Some(option), false) = (of_event(&mut param.attrs).first(), is_shared) {
                let message = "a machine saves a payload as it is; put this in a type of your own, or derive on `events`";
                self.errors.add(option.name.span(), message);
            }
        }
        let event_enum = of_event(&mut machine.event_attrs);

        let declared = machine.states.iter().map(|state| &state.name).zip(&states).skip(1);
        let state_names = saved_names("states", declared, &states[0], self.errors);
        let declared = machine.events.iter().map(|event| &event.name).zip(&events);
        let event_names = saved_names("events", declared, &event_enum, self.errors);
        let saves = Saves { serialize, deserialize, states, fields, state_names, event_names };
        machine.saves = Some(saves);
        self.check_lifetime_of_save();
    }

    /// Serde's derive, and the bounds that users write for it, have one name for it.
    fn check_lifetime_of_save(&mut self) {
        let generics = &self.machine.generics;
        let declared = generics.params.iter().map(|param| &param.declaration);
        let all: Vec<_> = declared.chain(&generics.predicates).flat_map(flattened).collect();
        if let Some(saves) = &mut self.machine.saves
            && let Some(taken) = all.windows(2).find(|pair| pair[0].is("'") && pair[1].is("de"))
            && saves.deserialize.take().is_some()
        {
            let message = "`'de` is the lifetime of the save that is loaded; rename this one";
            self.errors.add_over(stream(taken), message);
        }
    }

    /// The strings in a timer's `#[serde(alias = "..")]`.
    pub(super) fn timer_aliases(&mut self, attribute: &Attribute) -> Vec<TokenStream> {
        let mut aliases = Vec::new();
        for option in attribute.arguments.iter().flat_map(options) {
            match tokens(option.rest).as_slice() {
                [equals, key] if option.name == "alias" && equals.is("=") => {
                    aliases.push(key.tree.clone().into());
                }
                _ => self.errors.add(
                    option.name.span(),
                    "a timer takes only `#[serde(alias = \"its key in older saves\")]`",
                ),
            }
        }
        aliases
    }
}

/// Other crates have derives of these names too, so a path must go through serde.
fn is_serdes(path: &TokenStream, name: &str, is_renamed: bool) -> bool {
    let words: Vec<Token> = opened(path).into_iter().filter(|it| it.ident().is_some()).collect();
    let Some((last, modules)) = words.split_last() else { return false };
    let is_serde = |module: &Token| module.is("serde") || module.is("serde_derive");
    last.is(name) && (is_renamed || modules.is_empty() || modules.iter().any(is_serde))
}

/// The parentheses of a whole `#[serde(..)]`.
fn serde_list(attribute: &TokenStream) -> Option<Group> {
    match opened(&tokens(attribute.clone()).last()?.any_group()?.stream()).as_slice() {
        [name, list] if name.is("serde") => list.group(Delimiter::Parenthesis).cloned(),
        _ => None,
    }
}

fn options(list: &Group) -> impl Iterator<Item = SerdeOption> + use<> {
    split(list).into_iter().map(|option| {
        let option = opened(&stream(&option));
        let span = option.first().map_or_else(Span::call_site, Token::span);
        match option.first().and_then(Token::ident) {
            Some(name) => SerdeOption { name: name.clone(), rest: stream(&option[1..]) },
            // It is then reported as an option that does not exist.
            None => SerdeOption { name: Ident::new("unnamed", span), rest: TokenStream::new() },
        }
    })
}

fn take_options(attributes: &mut Vec<TokenStream>) -> Vec<SerdeOption> {
    let mut taken = Vec::new();
    attributes.retain(|it| serde_list(it).map(|list| taken.extend(options(&list))).is_none());
    taken
}

fn supported(
    mut options: Vec<SerdeOption>,
    item: &str,
    known: &str,
    errors: &mut Errors,
) -> Vec<SerdeOption> {
    options.retain(|SerdeOption { name, .. }| {
        let is_known = is_among(known, &name.to_string());
        if !is_known {
            let known = known.replace(' ', "`, `");
            let message = format!(
                "a save has one fixed shape, so `{name}` cannot go on {item}; it takes `{known}`"
            );
            errors.add(name.span(), message);
        }
        is_known
    });
    options
}
