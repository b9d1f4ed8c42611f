//! The tree of states, and their fields.

use super::attributes::whole;
use super::builder::Builder;
use super::code::Role;
use crate::model::{Field, FieldId, Hooks, Preset, PresetId, State, StateId, StateKind, Waivers};
use crate::syntax;
use crate::user_code::plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;

impl<'b> Builder<'b> {
    pub(super) fn declare_states(&mut self) {
        let body = &self.source.body;
        self.declare_state(body, None);
        if body.items.states.is_empty() {
            if !self.source.is_partial {
                let message = "a machine needs a state: add one, such as `state Idle`";
                self.errors.add(body.name.span(), message);
            }
            self.machine.graph_is_partial = true;
            let name = Ident::new("Unwritten", body.name.span());
            let only = self.add_state(body, name, Some(StateId::ROOT));
            self.machine.states[0].last = only;
        }
        for (state, body) in self.bodies.clone().into_iter().enumerate() {
            body.items.fields.iter().for_each(|field| self.declare_field(field, StateId(state)));
        }
    }

    /// The items of a state. One that a repair added has none.
    pub(super) fn items(&self, state: StateId) -> Option<&'b syntax::Items> {
        self.bodies.get(state.0).map(|body| &body.items)
    }

    fn declare_state(&mut self, body: &'b syntax::StateDecl, parent: Option<StateId>) {
        let name = if parent.is_some() { self.unique_state_name(body) } else { body.name.clone() };
        let id = self.add_state(body, name, parent);
        self.bodies.push(body);
        let settings = match parent {
            Some(parent) => {
                let mut attrs = whole(&body.attrs);
                let mut names = body.attrs.rust.iter().map(|attribute| &attribute.name);
                if let Some(name) = names.find(|name| *name == "derive")
                    && !body.items.states.is_empty()
                    && body.kind != StateKind::Parallel
                {
                    let message =
                        "a group has no struct; put this on the machine, or on its leaves";
                    self.errors.add(name.span(), message);
                    attrs.clear();
                }
                self.machine.states[id.0].attrs = attrs;
                self.settings(
                    &body.attrs,
                    "a state",
                    &["name", "allow", "trait"],
                    self.machine[parent].waivers,
                )
            }
            None => {
                let allowed =
                    ["allow", "defer", "diagram", "crowd", "can", "drive", "ids", "export"];
                self.settings(&body.attrs, "the machine", &allowed, Waivers::default())
            }
        };
        let kind = self.kind(body);
        self.machine.states[id.0].waivers = settings.waivers;
        self.machine.states[id.0].kind = kind;
        body.items.states.iter().for_each(|child| self.declare_state(child, Some(id)));
        let last = StateId(self.machine.states.len() - 1);
        let state = &mut self.machine.states[id.0];
        state.last = last;
        if let Some(name) = settings.name {
            state.struct_name = name;
        }
        settings.group_trait.into_iter().for_each(|span| self.give_trait(id, span));
    }

    fn give_trait(&mut self, group: StateId, span: Span) {
        let name = &self.machine[group].name;
        let message = if !self.machine.is_group(group) {
            format!(
                "`{name}` has a struct of its own, so it needs no trait; `trait` goes on a group of states"
            )
        } else if self.machine.region_of(group) != StateId::ROOT {
            format!(
                "the states of `{name}` are parts of a parallel state, and take no events by themselves; put `trait` on a group around that state"
            )
        } else {
            return self.machine.states[group.0].has_trait = true;
        };
        self.errors.add(span, message);
    }

    fn add_state(
        &mut self,
        body: &syntax::StateDecl,
        name: Ident,
        parent: Option<StateId>,
    ) -> StateId {
        let id = StateId(self.machine.states.len());
        let struct_name = match parent {
            Some(parent) => {
                self.machine.states[parent.0].children.push(id);
                format_ident!("{}{}", self.machine.name, name, span = name.span())
            }
            None => name.clone(),
        };
        self.machine.states.push(State {
            attrs: Vec::new(),
            name,
            struct_name,
            origin: body.attrs.origin,
            keyword_span: body.keyword_span,
            body_span: body.body_span,
            kind: StateKind::Plain,
            parent,
            children: Vec::new(),
            last: id,
            fields: Vec::new(),
            arms: Vec::new(),
            hooks: Hooks::default(),
            initial: Vec::new(),
            initial_presets: Vec::new(),
            is_interrupt: false,
            has_trait: false,
            waivers: Waivers::default(),
        });
        id
    }

    fn unique_state_name(&mut self, body: &syntax::StateDecl) -> Ident {
        let name = &body.name;
        let id = self.machine.states.len();
        let Some(first) = self.state_names.declare(name, id) else { return name.clone() };
        let message = format!(
            "there is already a state named `{name}`; rename one, as names are unique in the \
             whole machine"
        );
        let first = self.machine.states[first].name.span();
        self.conflict(name.span(), message, first, format!("the first `{name}` is here"));
        self.machine.graph_is_partial = true;
        format_ident!("{}__{id}", name)
    }

    fn kind(&mut self, body: &syntax::StateDecl) -> StateKind {
        let name = &body.name;
        let message = match (body.kind, body.items.states.is_empty()) {
            (StateKind::Final, false) => {
                format!("the final state `{name}` cannot hold states; make one of those `final`")
            }
            (StateKind::Parallel, true) => {
                format!(
                    "the parallel state `{name}` has no regions; declare a state in it for each"
                )
            }
            (kind, _) => return kind,
        };
        self.errors.add(name.span(), message);
        self.machine.graph_is_partial = true;
        StateKind::Plain
    }

    fn declare_field(&mut self, field: &syntax::FieldDecl, state: StateId) {
        let id = FieldId(self.machine.fields.len());
        self.origin = field.attrs.origin;
        let mut name = field.name.clone();
        let text = plain(&field.name);
        if let [ty] = field.ty.as_slice()
            && text == "initial"
            && let Some(first) = ty.word().filter(|word| self.state_names.get(word).is_some())
            && field.default.is_none()
            && self.machine.encloses(state, StateId(self.state_names.get(first).unwrap_or(0)))
        {
            self.reject::<()>(name.span(), format!("write `initial {first}`, with no colon"));
            return;
        }
        let settings = self.settings(&field.attrs, "a field", &["get"], Waivers::default());
        let (rival, param) = (self.field_in_scope(state, &text), self.context_named(&text));
        let other = rival.map(|it| (self.machine[it].name.span(), self.machine[it].origin));
        let other = other.or(param.as_ref().map(|param| (param.span(), None)));
        let clash = match (rival, param) {
            _ if other.is_some_and(|(span, origin)| self.clashes_across(field, span, origin)) => {
                self.excused.extend(rival.into_iter().chain([id]));
                name = format_ident!("{}_{}", name, id.0);
                None
            }
            (Some(other), _) if self.machine[other].state == state => {
                let message = format!("the field `{name}` is declared twice");
                let first = self.machine[other].name.span();
                return self.conflict(name.span(), message, first, "the first is here");
            }
            (Some(other), _) => {
                self.excused.insert(other);
                let owner = &self.machine[self.machine[other].state].name;
                Some((self.machine[other].name.span(), format!("a field of `{owner}`")))
            }
            (None, param) => param.map(|param| (param.span(), "a context parameter".into())),
        };
        if let Some((other, what)) = clash {
            let message =
                format!("`{name}` is also {what}, and both are in scope here; rename one");
            self.conflict(name.span(), message, other, format!("the other `{name}` is here"));
            self.excused.insert(id);
            name = format_ident!("{}_{}", name, id.0);
        }
        if text == "_sealed" {
            self.errors.add(
                name.span(),
                "`_sealed` is a field that the machine generates; rename this one",
            );
            name = format_ident!("{}_{}", name, id.0);
        }
        let ty = self.stored_type(&field.ty, "a field");
        let default = field.default.as_ref().map(|code| {
            let expr = self.code(code, Role::Setup("a default"));
            self.preset(id, state, expr)
        });
        let attrs = whole(&field.attrs);
        let vis = field.vis.clone();
        let getter = settings.getter.map(|own| own.unwrap_or_else(|| name.clone()));
        self.machine.fields.push(Field {
            attrs,
            vis,
            name,
            ty,
            state,
            default,
            getter,
            origin: self.origin,
        });
        self.machine.states[state.0].fields.push(id);
        self.field_names.push(text);
    }

    pub(super) fn preset(&mut self, field: FieldId, scope: StateId, expr: TokenStream) -> PresetId {
        self.machine.presets.push(Preset { field, scope, expr, origin: self.origin });
        PresetId(self.machine.presets.len() - 1)
    }

    /// The field of that name in the state or the nearest of its ancestors.
    pub(super) fn field_in_scope(&self, state: StateId, name: &str) -> Option<FieldId> {
        let fields = self.machine.outwards(state).flat_map(|state| &self.machine[state].fields);
        fields.copied().find(|field| self.field_names[field.0] == name)
    }
}
