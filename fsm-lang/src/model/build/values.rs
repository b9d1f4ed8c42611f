//! The values that a target gives to the fields of the states that it enters.

use super::arms::ArmScope;
use super::builder::Builder;
use super::directory::listed;
use super::patterns;
use crate::lists::sorted_set;
use crate::model::{Entry, FieldId, Machine, Place, Route, StateId, Value, moves};
use crate::spelling::closest;
use crate::syntax;
use crate::user_code::{Token, plain, same_hygiene};
use proc_macro2::{Ident, Span};

/// What becomes of the states that a route leaves.
#[derive(Clone, Copy)]
pub enum Fate<'r> {
    Exit,
    Pause,
    /// Their fields go to the expressions of a `move`, less those that its `else` takes.
    Consume {
        otherwise: Option<&'r Route>,
        /// What the cases of a `move match` bind.
        bound: &'r [Ident],
    },
}

/// What a name in a target can refer to.
struct Meanings {
    is_local: bool,
    is_payload: bool,
    field: Option<FieldId>,
}

impl Builder<'_> {
    pub(super) fn values(
        &mut self,
        written: &[syntax::PlaceDecl],
        route: &Route,
        fate: Fate,
        scope: &ArmScope,
    ) -> Vec<(FieldId, Value)> {
        let mut entered = Vec::new();
        let mut required = Vec::new();
        route.entry.walk(&mut |entry, recalled| {
            if !recalled {
                entered.push(entry.state);
                required.extend(self.machine.without_presets(entry));
            }
        });
        let mut values = Vec::new();
        let mut given = Vec::new();
        let mut is_excused = false;
        for (written, place) in written.iter().zip(&route.places) {
            let name = self.machine.reuse.state_name(self.origin, &written.state);
            is_excused |= written.is_partial || self.state_names.get(&plain(&name)).is_none();
            for (name, code) in &written.values {
                match self.field_given(name, place, &entered, &mut given) {
                    Some(field) => {
                        values.push((field, self.value(code, route, fate, scope, &values)))
                    }
                    None => is_excused = true,
                }
            }
        }
        required.retain(|field| !given.contains(field));
        let blamed: Vec<_> =
            required.iter().copied().filter(|f| !self.excused.contains(f)).collect();
        if !blamed.is_empty() && !is_excused {
            self.report_missing(&blamed, route);
        }
        values
            .extend(required.into_iter().map(|field| (field, Value::Expr(self.errors.stand_in()))));
        values
    }

    fn report_missing(&mut self, fields: &[FieldId], route: &Route) {
        let machine = &self.machine;
        let owner = machine[fields[0]].state;
        let is_related = |place: &&Place| {
            machine.contains(owner, place.state) || machine.contains(place.state, owner)
        };
        let place = route.places.iter().find(is_related).unwrap_or(&route.places[0]);
        let names: Vec<_> = fields.iter().map(|field| self.field_names[field.0].clone()).collect();
        let (noun, it) = if names.len() == 1 { ("a value", "it") } else { ("values", "them") };
        let target = &machine[place.state].name;
        let list = listed(&names, "and");
        let of = if owner == place.state {
            String::new()
        } else {
            format!(" of `{}`", machine[owner].name)
        };
        let message = format!(
            "entering `{target}` needs {noun} for {list}{of}; write `{target} {{ {}: .. }}`, or \
             declare {it} with a default",
            names.join(": .., ")
        );
        self.errors.add(place.span, message);
    }

    /// The entry that `enter` makes, once every field that history can bring back has a preset.
    pub(super) fn default_recalled_fields(
        &mut self,
        span: Span,
        enter: impl Fn(&Machine) -> Entry,
    ) -> Entry {
        let entry = enter(&self.machine);
        let mut lacking = Vec::new();
        entry.walk(&mut |entry, recalled| {
            if recalled {
                lacking.extend(self.machine.without_presets(entry));
            }
        });
        if lacking.is_empty() {
            return entry;
        }
        for field in sorted_set(lacking) {
            let state = self.machine[field].state;
            let name = self.machine[field].name.clone();
            let message = format!(
                "history can return to `{}` from here, with no value for its field `{name}`",
                self.machine[state].name
            );
            let advice =
                format!("give `{name}` a default, as in `{name}: Type = ..`, for history to use");
            self.conflict(span, message, name.span(), advice);
            let preset = self.preset(field, state, self.errors.stand_in());
            self.machine.fields[field.0].default = Some(preset);
        }
        enter(&self.machine)
    }

    /// The field that `name` means in the braces of `place`, which is added to `given`.
    pub(super) fn field_given(
        &mut self,
        name: &Ident,
        place: &Place,
        entered: &[StateId],
        given: &mut Vec<FieldId>,
    ) -> Option<FieldId> {
        let machine = &self.machine;
        let text = plain(name);
        let fields = entered.iter().flat_map(|&state| machine[state].fields.iter().copied());
        let mut fields: Vec<_> = fields.collect();
        let named = |fields: &[FieldId]| -> Vec<_> {
            fields.iter().copied().filter(|field| self.field_names[field.0] == text).collect()
        };
        // A field of a region that no place names can be given too, if its name says which.
        let is_related = |field: &FieldId| {
            let owner = machine[*field].state;
            machine.contains(owner, place.state) || machine.contains(place.state, owner)
        };
        let mut found = named(&fields);
        if found.iter().any(is_related) {
            found.retain(is_related);
        }
        let message = match found.as_slice() {
            [.., field] if given.contains(field) => format!("`{name}` is given twice"),
            [first, .., last] if !self.excused.contains(last) => {
                let one = &machine[machine[*first].state].name;
                let other = &machine[machine[*last].state].name;
                format!(
                    "both `{one}` and `{other}` have a field `{name}`; write \
                     `{one} {{ {name}: .. }} & {other} {{ {name}: .. }}`"
                )
            }
            [.., field] => {
                given.push(*field);
                return Some(*field);
            }
            [] => {
                fields.retain(|field| !given.contains(field));
                self.unknown_field(name, place, &fields)
            }
        };
        self.errors.add(name.span(), message);
        None
    }

    fn unknown_field(&self, name: &Ident, place: &Place, open: &[FieldId]) -> String {
        let machine = &self.machine;
        let text = plain(name);
        let target = &machine[place.state].name;
        if let Some(kept) = self.field_in_scope(place.state, &text) {
            let owner = &machine[machine[kept].state].name;
            return format!(
                "`{name}` belongs to `{owner}`, which is not entered here and keeps its value; \
                 assign it in a block: `do {{ *{name} = .. }}`"
            );
        }
        let has_it =
            |state: &StateId| machine[*state].fields.iter().any(|f| self.field_names[f.0] == text);
        if let Some(inner) = machine.subtree(place.state).find(has_it) {
            let owner = &machine[inner].name;
            return format!(
                "`{name}` belongs to `{owner}`, which this does not always enter; name `{owner}` \
                 as the target, or give the field a default"
            );
        }
        let names: Vec<_> = open.iter().map(|field| self.field_names[field.0].clone()).collect();
        let advice = match closest(&text, &names) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => format!("declare it in `{target}`, as `{name}: Type`"),
            None => format!("it takes {}", listed(&names, "and")),
        };
        format!("`{target}` has no field named `{name}`; {advice}")
    }

    fn value(
        &mut self,
        code: &[Token],
        route: &Route,
        fate: Fate,
        scope: &ArmScope,
        earlier: &[(FieldId, Value)],
    ) -> Value {
        let bare = if let [only] = code { only.ident() } else { None };
        let outcome = match (fate, bare) {
            _ if scope.is_blind => Ok(None),
            (Fate::Consume { otherwise, bound }, _) => {
                self.check_consumed(code, otherwise, bound, scope).map(|()| None)
            }
            (_, Some(name)) => self.bare_name(name, route, fate, scope, earlier),
            (_, None) => Ok(None),
        };
        match outcome {
            Ok(value) => value.unwrap_or_else(|| Value::Expr(self.arm_code(code, scope))),
            Err((span, message)) => {
                self.errors.add(span, message);
                Value::Expr(self.errors.stand_in())
            }
        }
    }

    /// Of the things that are spelt like `name`, those that share its hygiene, or else all.
    fn meanings(&self, name: &Ident, scope: &ArmScope) -> Meanings {
        let seen = scope.seen.iter().find(|(_, alias)| plain(alias) == plain(name));
        let field = self.known_field(scope.state, &plain(name));
        let field = seen.cloned().or(field.map(|it| (it, self.machine[it].name.clone())));
        let bindings = scope.locals.iter().chain(&scope.payload).filter(|&bound| bound == name);
        let mut spelt_alike = bindings.chain(field.as_ref().map(|(_, declared)| declared));
        let is_decided = spelt_alike.any(|declared| same_hygiene(name, declared));
        let is_meant = |declared: &Ident| !is_decided || same_hygiene(name, declared);
        let binds = |names: &[Ident]| names.iter().any(|bound| bound == name && is_meant(bound));
        Meanings {
            is_local: binds(&scope.locals),
            is_payload: binds(&scope.payload),
            field: field.filter(|(_, declared)| is_meant(declared)).map(|(field, _)| field),
        }
    }

    /// The binding or the field that a bare name moves, if it is not an ordinary expression.
    fn bare_name(
        &self,
        name: &Ident,
        route: &Route,
        fate: Fate,
        scope: &ArmScope,
        earlier: &[(FieldId, Value)],
    ) -> Result<Option<Value>, (Span, String)> {
        let Meanings { is_local, is_payload, field } = self.meanings(name, scope);
        if is_payload {
            return Ok((!is_local).then(|| Value::Binding(name.clone())));
        }
        let Some(field) = field else { return Ok(None) };
        let owner = self.machine[field].state;
        let is_left = self.machine.encloses(route.domain, owner);
        let is_paused = is_left && matches!(fate, Fate::Pause);
        let owner = &self.machine[owner].name;
        let copy = format!("write `*{name}` to copy it, or `{name}.clone()`");
        let message = match () {
            () if is_local && (!is_left || is_paused) => return Ok(None),
            () if is_local => format!(
                "`{name}` is both a field of `{owner}` and a name that this arm binds; rename the \
                 binding"
            ),
            () if is_paused => {
                format!("`{name}` cannot be moved, as `push` only pauses `{owner}`; {copy}")
            }
            () if !is_left => format!("`{name}` cannot be moved, as `{owner}` is not left; {copy}"),
            () if moves(earlier, field) => format!("`{name}` is moved twice; {copy}"),
            () => return Ok(Some(Value::Moved(field, name.span()))),
        };
        Err((name.span(), message))
    }

    /// The expressions of a `move` run after the switch, when most bindings are gone.
    pub(super) fn check_consumed(
        &self,
        code: &[Token],
        otherwise: Option<&Route>,
        bound: &[Ident],
        scope: &ArmScope,
    ) -> Result<(), (Span, String)> {
        let mut named = Vec::new();
        let mut own = bound.to_vec();
        patterns::variables(code, false, &mut named);
        patterns::let_bindings(code, &mut own);
        for name in named.iter().filter(|name| !own.contains(name)) {
            let Meanings { is_local, is_payload, field } = self.meanings(name, scope);
            if is_local || (is_payload && scope.nested.contains(name)) {
                let message = format!(
                    "`{name}` is gone by the time that `move` evaluates this; it sees only fields, \
                     the context, and payload values bound by a plain name"
                );
                return Err((name.span(), message));
            }
            if let Some((field, otherwise)) = field.zip(otherwise).filter(|_| !is_payload)
                && moves(&otherwise.values, field)
            {
                let fallback = &self.machine[otherwise.places[0].state].name;
                let message = format!(
                    "`{name}` has already been moved into `{fallback}`; give that `{name}.clone()`"
                );
                return Err((name.span(), message));
            }
        }
        Ok(())
    }
}
