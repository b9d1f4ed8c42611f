//! Hooks and tasks.

use super::builder::Builder;
use super::code::Role;
use crate::model::{Hook, HookPart, Hooks, StateId};
use crate::syntax::HookDecl;
use crate::user_code::{Token, flattened, plain, uses, words};
use proc_macro2::{Delimiter, Group, Ident};
use quote::{ToTokens, quote};

fn slot<'h>(hooks: &'h mut Hooks, keyword: &str) -> &'h mut Option<Hook> {
    match keyword {
        "enter" => &mut hooks.enter,
        "exit" => &mut hooks.exit,
        "pause" => &mut hooks.pause,
        "resume" => &mut hooks.resume,
        "update" => &mut hooks.update,
        "changed" => &mut hooks.changed,
        "trace" => &mut hooks.trace,
        _ => &mut hooks.task,
    }
}

impl Builder<'_> {
    pub(super) fn hooks(&mut self, state: StateId) {
        let mut hooks = Hooks::default();
        for written in self.items(state).into_iter().flat_map(|items| &items.hooks) {
            let keyword = written.keyword;
            let span = written.span;
            self.origin = written.origin;
            let is_taken = |it: &&Hook| keyword == "task" || it.is_own && written.origin.is_none();
            if let Some(first) = slot(&mut hooks, keyword).as_ref().filter(is_taken) {
                let name = &self.machine[state].name;
                let message = format!("`{name}` has two `{keyword}` blocks; join them into one");
                self.conflict(span, message, first.keyword_span, "the first is here");
                self.lost_a_path |= !written.raises.is_empty();
            } else if state == StateId::ROOT && matches!(keyword, "exit" | "pause" | "resume") {
                let message = format!(
                    "the machine's body is never left, so this `{keyword}` would never run; put it \
                     in a state"
                );
                self.errors.add(span, message);
                self.lost_a_path |= !written.raises.is_empty();
            } else if keyword == "trace" && state != StateId::ROOT {
                // The parser has said where it belongs.
            } else if let Some(field) = self.field_in_trace(written) {
                let message = format!(
                    "`trace` sees only the context, since it also runs while states are replaced; \
                     move `{field}` there, or use `changed`"
                );
                self.errors.add(field.span(), message);
                let block = Some(Group::new(Delimiter::Brace, self.errors.stand_in()));
                let parameter = Some(quote!(_));
                hooks.trace = Some(Hook {
                    keyword_span: span,
                    parameter,
                    block,
                    raises: Vec::new(),
                    is_own: true,
                    parts: Vec::new(),
                });
            } else if keyword == "task" && !self.machine.is_async {
                let message = format!("a `task` needs an async machine: {}", self.async_advice());
                self.reject::<()>(span, message);
            } else {
                let role = if keyword == "update" { Role::Step } else { Role::Hook(keyword) };
                let hook = slot(&mut hooks, keyword).get_or_insert_with(|| Hook {
                    keyword_span: span,
                    parameter: written.parameter.as_ref().map(|_| quote!(_)),
                    block: None,
                    raises: Vec::new(),
                    is_own: false,
                    parts: Vec::new(),
                });
                match self.machine.reuse.direct(written.origin) {
                    None => {
                        (hook.keyword_span, hook.is_own) = (span, true);
                        hook.parameter.clone_from(&written.parameter);
                        hook.block = written.block.as_ref().map(|block| self.block(block, role));
                    }
                    // The used machine has joined its own parts already.
                    Some(origin) if hook.parts.iter().any(|part| part.origin == origin) => {}
                    Some(origin) => hook.parts.push(HookPart {
                        origin,
                        is_late: hook.is_own,
                        stops_at_end: keyword == "update"
                            && !self.ends_of(state, Some(origin)).is_empty(),
                    }),
                }
                hook.raises.extend(self.raises(&written.raises, role, false));
            }
        }
        self.machine.states[state.0].hooks = hooks;
    }

    /// A field of the machine's body that a `trace` hook uses.
    fn field_in_trace(&self, hook: &HookDecl) -> Option<Ident> {
        let code = hook.block.as_ref().filter(|_| hook.keyword == "trace")?.to_token_stream();
        let (used, bound) = (uses(&code), words(hook.parameter.as_ref()?));
        let is_field = |name: &String| {
            used.contains(name)
                && !bound.contains(name)
                && self.field_in_scope(StateId::ROOT, name).is_some()
        };
        flattened(&code).iter().filter_map(Token::ident).find(|it| is_field(&plain(it))).cloned()
    }
}
