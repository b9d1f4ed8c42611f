//! The machine, its events, and its states with their fields and hooks.

use super::{Arm, ArmId, EventId, FieldId, Place, PresetId, Raise, Saves, StateId, UseId, Waivers};
use crate::reuse::Reuse;
use crate::syntax::{Generics, Reference, StateKind};
use proc_macro2::{Group, Ident, Span, TokenStream};

pub struct Machine {
    /// The path of `fsm-core` as the caller sees it.
    pub krate: TokenStream,
    /// Whole `#[..]` attributes for the dispatcher, docs included, without `derive` and `fsm`.
    pub attrs: Vec<TokenStream>,
    /// The paths listed in `derive`.
    pub derives: Vec<TokenStream>,
    pub saves: Option<Saves>,
    pub vis: TokenStream,
    pub is_async: bool,
    pub name: Ident,
    pub generics: Generics,
    pub context: Vec<Param>,
    pub error: Option<TokenStream>,
    pub options: Options,
    /// Whole `#[..]` attributes for the event enum.
    pub event_attrs: Vec<TokenStream>,
    pub events: Vec<Event>,
    /// How many of the last events were only used, by mistake, and never declared.
    pub assumed_events: usize,
    /// In document order. The first is the machine's body, and it has at least one child.
    pub states: Vec<State>,
    pub fields: Vec<Field>,
    pub references: Vec<Reference>,
    pub(crate) presets: Vec<Preset>,
    pub(crate) arms: Vec<Arm>,
    pub(crate) requirements: Vec<Requirement>,
    pub reuse: Reuse,
    /// Whether a repair dropped or guessed something, so that the graph is not the intended one.
    pub(crate) graph_is_partial: bool,
    /// The arms that stay only because a mistake left their target unknown.
    pub(crate) lost_targets: Vec<ArmId>,
    /// After a mistake, a type that the compiler takes for any other.
    pub unknown_type: TokenStream,
}

#[derive(Default)]
pub struct Options {
    pub defer_capacity: usize,
    pub diagram: bool,
    pub can: bool,
    /// Where `crowd` was asked for.
    pub crowd: Option<Span>,
    pub drive: bool,
    /// Whole `#[..]` attributes for the enum of state ids.
    pub id_attrs: Vec<TokenStream>,
}

pub struct Param {
    pub attrs: Vec<TokenStream>,
    pub name: Ident,
    pub ty: TokenStream,
}

pub struct Event {
    pub attrs: Vec<TokenStream>,
    pub name: Ident,
    pub method: Ident,
    /// Elided lifetimes in these types are spelt [`EVENT_LIFETIME`](super::EVENT_LIFETIME).
    pub payload: Vec<Param>,
    /// Whether the payload has an elided lifetime.
    pub borrows: bool,
    /// Its own and the machine's.
    pub(crate) waivers: Waivers,
}

pub struct State {
    pub attrs: Vec<TokenStream>,
    pub name: Ident,
    pub struct_name: Ident,
    pub origin: Option<UseId>,
    pub keyword_span: Span,
    /// The braces, or the name if there are none.
    pub body_span: Span,
    pub kind: StateKind,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// The last of its descendants in document order, or itself.
    pub last: StateId,
    pub fields: Vec<FieldId>,
    /// In the order in which they are tried.
    pub(crate) arms: Vec<ArmId>,
    pub(crate) hooks: Hooks,
    /// Descendants, or the history of the state itself. Empty for the first child.
    pub(crate) initial: Vec<Place>,
    /// The field values that `initial` gives.
    pub(crate) initial_presets: Vec<PresetId>,
    /// Whether some `push` enters it as its outermost state. Its parent is then a group.
    pub is_interrupt: bool,
    /// Whether its leaves implement a trait, which is called `struct_name`.
    pub has_trait: bool,
    /// Its own, its ancestors' and the machine's.
    pub(crate) waivers: Waivers,
}

pub struct Field {
    pub attrs: Vec<TokenStream>,
    pub vis: TokenStream,
    pub name: Ident,
    pub ty: TokenStream,
    pub state: StateId,
    pub default: Option<PresetId>,
    pub getter: Option<Ident>,
    pub origin: Option<UseId>,
}

/// The value of a field that a target leaves out: its default, or what an `initial` gives.
// Public only as the output of `machine[id]`.
pub struct Preset {
    pub(crate) field: FieldId,
    /// The state that declares the expression.
    pub(crate) scope: StateId,
    pub(crate) expr: TokenStream,
    pub(crate) origin: Option<UseId>,
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub enter: Option<Hook>,
    pub exit: Option<Hook>,
    pub pause: Option<Hook>,
    pub resume: Option<Hook>,
    pub update: Option<Hook>,
    pub changed: Option<Hook>,
    pub task: Option<Hook>,
    /// Only in the machine's body.
    pub trace: Option<Hook>,
}

pub(crate) struct Hook {
    pub keyword_span: Span,
    /// The pattern of `update`, `changed` and `trace`.
    pub parameter: Option<TokenStream>,
    /// Absent from an `enter` or `exit` that only raises, and from a used machine's hook.
    pub block: Option<Group>,
    /// Those of its parts too, in the order in which they happen.
    pub raises: Vec<Raise>,
    /// Whether the machine declares such a hook itself.
    pub is_own: bool,
    /// What used machines add to it, in order.
    pub parts: Vec<HookPart>,
}

#[derive(Clone, Copy)]
pub(crate) struct HookPart {
    /// One of the machine's own `use`s.
    pub origin: UseId,
    /// Whether it follows the machine's own hook.
    pub is_late: bool,
    /// Whether it is left out once the used machine has ended.
    pub stops_at_end: bool,
}

pub(crate) struct Requirement {
    pub span: Span,
    pub state: StateId,
    pub property: Property,
}

pub(crate) enum Property {
    OnlyAfter(StateId),
    AlwaysReachable,
}

/// Gives `machine[id]` for each kind of id.
macro_rules! index_by {
    ($($id:ident => $list:ident: $item:ty),*) => {$(
        impl std::ops::Index<$id> for Machine {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }
    )*};
}

index_by! {
    StateId => states: State,
    EventId => events: Event,
    FieldId => fields: Field,
    PresetId => presets: Preset,
    ArmId => arms: Arm
}
