//! The machine's header, and what the attributes of each item ask for.

use super::builder::Builder;
use super::directory::listed;
use super::{code, types};
use crate::model::{EVENT_LIFETIME, Param, Waivers};
use crate::spelling::closest;
use crate::syntax::{Attributes, Setting};
use crate::user_code::{Token, inside, is_among, plain, split, stream};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::quote;

const CHECKS: [&str; 5] = ["unreachable", "dead_end", "shadowed", "unused_event", "overflow"];

/// What an item's `#[fsm(..)]` asks for.
pub struct Settings {
    pub name: Option<Ident>,
    /// If `get` was asked for, the name that it gives.
    pub getter: Option<Option<Ident>>,
    /// Where `trait` was asked for.
    pub group_trait: Option<Span>,
    pub waivers: Waivers,
}

pub fn whole(attrs: &Attributes) -> Vec<TokenStream> {
    attrs.rust.iter().map(|attribute| attribute.whole.clone()).collect()
}

impl Builder<'_> {
    pub(super) fn header(&mut self) {
        let source = self.source;
        for attribute in &source.body.attrs.rust {
            let Some(list) = attribute.arguments.as_ref().filter(|_| attribute.name == "derive")
            else {
                self.machine.attrs.push(attribute.whole.clone());
                continue;
            };
            for path in split(list) {
                match path.last().filter(|name| name.is("Default")) {
                    Some(name) => self.errors.add(
                        name.span(),
                        "a machine cannot derive `Default`, because starting it runs hooks and \
                         arms timers; implement `Default` by calling `new`",
                    ),
                    None => self.machine.derives.push(stream(&path)),
                }
            }
        }
        self.generics();
        self.context();
        for (position, error) in source.parts.errors.iter().enumerate() {
            if position > 0 {
                let again = error.name.span();
                let first = source.parts.errors[0].name.span();
                self.conflict(again, "a machine has one `type Error`", first, "the first is here");
            } else {
                self.machine.error = Some(self.stored_type(&error.ty, "the error type"));
            }
        }
    }

    fn generics(&mut self) {
        let mut names = Vec::new();
        for param in std::mem::take(&mut self.machine.generics.params) {
            let name = param.name.to_string();
            let span = code::span(&param.name);
            if name == EVENT_LIFETIME {
                let message = "`'event` is the lifetime of borrowed payloads; rename this one";
                self.errors.add(span, message);
            }
            if names.contains(&name) {
                self.errors.add(span, format!("the generic parameter `{name}` is declared twice"));
            } else {
                names.push(name);
                self.machine.generics.params.push(param);
            }
        }
    }

    fn context(&mut self) {
        for param in &self.source.context {
            let mut name = param.name.clone();
            if let Some(first) = self.context_named(&plain(&name)) {
                let message = format!("the context has two parameters named `{name}`; rename one");
                self.conflict(name.span(), message, first.span(), "the first is here");
                name = code::unused_name(&name, |name| self.context_named(name).is_some());
            }
            // Opened, a `macro_rules!` fragment shows whether it is a reference.
            let ty = match param.ty.as_slice() {
                [only] if only.group(Delimiter::None).is_some() => stream(&inside(only)),
                ty => stream(ty),
            };
            self.machine.context.push(Param { attrs: Vec::new(), name, ty });
        }
    }

    pub(super) fn context_named(&self, name: &str) -> Option<Ident> {
        let mut names = self.machine.context.iter().map(|param| &param.name);
        names.find(|other| plain(other) == name).cloned()
    }

    /// Reads the options of `item`, which takes those in `allowed`.
    pub(super) fn settings(
        &mut self,
        attrs: &Attributes,
        item: &str,
        allowed: &[&str],
        inherited: Waivers,
    ) -> Settings {
        let mut settings =
            Settings { name: None, getter: None, group_trait: None, waivers: inherited };
        for (position, (option, setting)) in attrs.options.iter().enumerate() {
            if !allowed.iter().any(|name| option == name) {
                let home = match setting {
                    Setting::Name(_) => "a state or an event",
                    Setting::Get(_) => "a field",
                    Setting::Trait => "a group of states",
                    Setting::Allow(_) => "the machine, a state, an event or an arm",
                    _ => "the machine",
                };
                self.errors.add(option.span(), format!("`{option}` goes on {home}, not on {item}"));
                continue;
            }
            let is_repeated = attrs.options[..position].iter().any(|(other, _)| other == option);
            match setting {
                Setting::Allow(checks) => {
                    checks.iter().for_each(|check| self.waive(check, &mut settings.waivers));
                }
                Setting::Name(_) | Setting::Defer(_) if is_repeated => {
                    self.errors.add(option.span(), format!("`{option}` is given twice"));
                }
                Setting::Name(name) => settings.name = Some(name.clone()),
                Setting::Defer(capacity) => self.machine.options.defer_capacity = *capacity,
                Setting::Can => self.machine.options.can = true,
                Setting::Export => {}
                Setting::Diagram => self.machine.options.diagram = true,
                Setting::Get(name) => settings.getter = Some(name.clone()),
                Setting::Trait => settings.group_trait = Some(option.span()),
                Setting::Drive => self.machine.options.drive = true,
                Setting::Ids(attributes) => attributes.iter().for_each(|it| self.id_attribute(it)),
                Setting::Crowd => self.machine.options.crowd = Some(option.span()),
            }
        }
        settings
    }

    fn id_attribute(&mut self, attribute: &[Token]) {
        /// The enum has these already.
        const BUILT_IN: &str = "Clone Copy Debug Display Eq FromStr Hash Ord PartialEq PartialOrd";
        let is_built_in = |path: &[Token]| {
            path.last().and_then(Token::word).is_some_and(|it| is_among(BUILT_IN, it))
        };
        let inside = match attribute {
            [name, list] if name.is("derive") => {
                let paths = list.any_group().map(split).unwrap_or_default();
                let paths = paths.iter().filter(|path| !is_built_in(path)).map(|path| stream(path));
                quote!(derive(#(#paths),*))
            }
            [first, ..]
                if first.word().is_some()
                    && !first.is_capitalised()
                    && !attribute[attribute.len() - 1].is_capitalised() =>
            {
                stream(attribute)
            }
            _ => {
                let message = "`ids` takes attributes without their brackets: `ids(derive(Serialize), repr(u8))`";
                return self.errors.add_over(stream(attribute), message);
            }
        };
        self.machine.options.id_attrs.push(quote!(#[#inside]));
    }

    fn waive(&mut self, check: &Ident, waivers: &mut Waivers) {
        let near = closest(&check.to_string(), &CHECKS);
        match near {
            Some("unreachable") => waivers.unreachable = true,
            Some("dead_end") => waivers.dead_end = true,
            Some("shadowed") => waivers.shadowed = true,
            Some("overflow") => waivers.overflow = true,
            Some(_) => waivers.unused_event = true,
            None => self.machine.graph_is_partial = true,
        }
        let advice = match near {
            Some(name) if check == name => return,
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("there are {}", listed(&CHECKS.map(String::from), "and")),
        };
        self.errors.add(check.span(), format!("no check named `{check}`; {advice}"));
    }

    pub(super) fn check_crowd(&mut self) {
        let Some(span) = self.machine.options.crowd else { return };
        let first = self.machine.context.first();
        let message = if self.machine.is_async {
            "an async machine cannot have a crowd; keep its machines in a `Vec`"
        } else if !first.is_some_and(|param| types::is_reference(&param.ty)) {
            "a crowd stores what the first context parameter borrows, so that must be a \
             reference: `machine Name(me: &mut Body)`"
        } else if cfg!(not(feature = "alloc")) {
            "a crowd needs the `alloc` feature of `fsm-core`; in Cargo.toml, give `fsm-core` \
             `features = [\"alloc\"]`"
        } else {
            return;
        };
        self.errors.add(span, message);
        self.machine.options.crowd = None;
    }
}
