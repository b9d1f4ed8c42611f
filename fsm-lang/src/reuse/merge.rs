//! Joins a host's items to those of a used machine.

use super::uses::Use;
use crate::errors::Errors;
use crate::spelling::closest;
use crate::syntax::{Items, StateDecl, StateKind, UseId};
use crate::user_code::plain;
use proc_macro2::Ident;

/// Adds the items of a `state` in the braces of `use` to the state of that name.
pub fn fill_in(body: &mut StateDecl, mut filling: StateDecl, used: &Use, errors: &mut Errors) {
    let Some(state) = find(body, &filling.name, used) else {
        let names: Vec<_> = body.descendants().map(|state| plain(&state.name)).collect();
        let wanted = plain(&used.prefixed(&filling.name));
        let advice = match closest(&wanted, &names) {
            Some(near) => format!("did you mean `{near}`?"),
            None => {
                "these braces fill in its states, and a new one goes inside one of those".into()
            }
        };
        let (machine, name) = (&used.machine, &filling.name);
        return errors
            .add(name.span(), format!("`{machine}` has no state named `{name}`; {advice}"));
    };
    if filling.kind != StateKind::Plain && filling.kind != state.kind {
        let message =
            format!("`{}` decides what kind of state this is; write just `state`", used.machine);
        errors.add(filling.keyword_span, message);
    }
    state.attrs.rust.append(&mut filling.attrs.rust);
    state.attrs.options.append(&mut filling.attrs.options);
    let mut items = filling.items;
    for child in std::mem::take(&mut items.states) {
        match find(state, &child.name, used) {
            Some(_) => fill_in(state, child, used, errors),
            None => items.states.push(child),
        }
    }
    append(&mut state.items, items);
}

/// The used machine's state inside `outer` that has the name, with or without its prefix.
fn find<'s>(outer: &'s mut StateDecl, name: &Ident, used: &Use) -> Option<&'s mut StateDecl> {
    let prefixed = plain(&used.prefixed(name));
    let has_it = outer.descendants().any(|state| plain(&state.name) == prefixed);
    let wanted = if has_it { prefixed } else { plain(name) };
    let mut pending: Vec<_> = outer.items.states.iter_mut().collect();
    while let Some(state) = pending.pop() {
        if plain(&state.name) == wanted {
            return Some(state);
        }
        pending.extend(&mut state.items.states);
    }
    None
}

fn append(items: &mut Items, more: Items) {
    if items.initials.is_empty() {
        items.initial_origin = more.initial_origin;
    }
    items.initials.extend(more.initials);
    items.fields.extend(more.fields);
    items.arms.extend(more.arms);
    items.hooks.extend(more.hooks);
    items.states.extend(more.states);
    items.uses.extend(more.uses);
    items.holds.extend(more.holds);
}

/// Puts the items of a used machine's body before the holder's, but after its `early` fields.
pub fn merge(holder: &mut Items, mut body: Items, early: usize, id: UseId) {
    let late: Vec<_> =
        body.hooks.extract_if(.., |hook| matches!(hook.keyword, "exit" | "pause")).collect();
    body.fields.splice(..0, holder.fields.drain(..early));
    body.holds.push(id);
    let own = std::mem::replace(holder, body);
    append(holder, own);
    holder.hooks.extend(late);
}
