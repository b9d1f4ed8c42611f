//! A declaration as it was written, less the items that `cfg` turns off.

use crate::user_code::Token;
use proc_macro2::{Group, Ident, Span, TokenStream};

/// Ordinary Rust, never empty.
pub type Code = Vec<Token>;

pub struct Declarations {
    pub krate: TokenStream,
    pub machines: Vec<MachineDecl>,
    pub source: Source,
    /// The machines that these use and that are declared elsewhere, once they have been fetched.
    pub imports: Option<TokenStream>,
}

/// What it takes to read declarations again.
#[derive(Clone)]
pub struct Source {
    pub tokens: TokenStream,
    /// Whether each of its `cfg` conditions holds.
    pub answers: Vec<bool>,
}

/// One of the `use`s that have been spliced into a machine. An item's *origin* is the innermost
/// that brought it, and is `None` if the machine declares it itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct UseId(pub usize);

pub struct UseDecl {
    /// On the machine's name, with the hygiene of the code around it.
    pub span: Span,
    pub name: Ident,
    pub path: TokenStream,
    pub arguments: Vec<Code>,
    pub prefix: Option<Ident>,
    /// `event Old = New`.
    pub renames: Vec<(Ident, Ident)>,
    pub fillings: Vec<StateDecl>,
}

pub struct MachineDecl {
    pub vis: TokenStream,
    pub is_async: bool,
    pub generics: Generics,
    pub context: Vec<ParamDecl>,
    pub parts: MachineParts,
    /// The name, attributes and items, as those of the outermost state.
    pub body: StateDecl,
    /// Whether the parser left out something that it could not read.
    pub is_partial: bool,
    pub has_mistakes: bool,
    pub source: Source,
}

/// Split just far enough to be repeated on each generated item.
#[derive(Clone, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    /// The predicates of the `where` clause, without their commas.
    pub predicates: Vec<TokenStream>,
}

#[derive(Clone)]
pub struct GenericParam {
    pub kind: GenericKind,
    /// `'a`, `T` or `N`.
    pub name: TokenStream,
    /// `'a: 'b`, `T: Clone` or `const N: usize`.
    pub declaration: TokenStream,
    pub default: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

/// The items that only a machine's body can have.
#[derive(Default)]
pub struct MachineParts {
    pub event_attrs: Attributes,
    pub events: Vec<EventDecl>,
    pub errors: Vec<ParamDecl>,
    pub requirements: Vec<RequirementDecl>,
    /// Whether a `use` could not be read.
    pub lost_a_use: bool,
    /// Those of the whole machine, in order.
    pub references: Vec<Reference>,
}

/// A place that names a state or an event, or that lacks the name.
#[derive(Clone)]
pub struct Reference {
    pub to: Referent,
    pub name: Option<Ident>,
}

#[derive(Clone, Copy)]
pub enum Referent {
    State,
    Event,
}

#[derive(Default)]
pub struct Attributes {
    pub rust: Vec<Attribute>,
    /// The contents of `#[fsm(..)]`.
    pub options: Vec<(Ident, Setting)>,
    pub is_disabled: bool,
    pub origin: Option<UseId>,
}

pub struct Attribute {
    /// The first word in the brackets.
    pub name: Ident,
    pub arguments: Option<Group>,
    /// From `#` to `]`.
    pub whole: TokenStream,
}

pub enum Setting {
    Name(Ident),
    Allow(Vec<Ident>),
    Defer(usize),
    Diagram,
    Export,
    Crowd,
    Can,
    /// The name of the getter, if it is not the field's.
    Get(Option<Ident>),
    Trait,
    Drive,
    /// What would be between the brackets of each attribute.
    Ids(Vec<Code>),
}

pub struct ParamDecl {
    pub attrs: Attributes,
    pub name: Ident,
    pub ty: Code,
}

pub struct EventDecl {
    pub attrs: Attributes,
    pub name: Ident,
    pub payload: Vec<ParamDecl>,
}

pub struct RequirementDecl {
    pub span: Span,
    pub state: Ident,
    /// Absent from `always reachable`.
    pub only_after: Option<Ident>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateKind {
    /// A group if it has children.
    Plain,
    /// Has no children.
    Final,
    /// Has at least one child.
    Parallel,
}

pub struct StateDecl {
    pub attrs: Attributes,
    pub kind: StateKind,
    pub keyword_span: Span,
    pub name: Ident,
    pub body_span: Span,
    pub items: Items,
}

#[derive(Default)]
pub struct Items {
    pub fields: Vec<FieldDecl>,
    pub arms: Vec<ArmDecl>,
    pub hooks: Vec<HookDecl>,
    pub initials: Vec<(Span, Vec<PlaceDecl>)>,
    pub initial_origin: Option<UseId>,
    pub states: Vec<StateDecl>,
    /// Those that are yet to be spliced.
    pub uses: Vec<UseDecl>,
    /// Those whose machine's body this state stands for.
    pub holds: Vec<UseId>,
}

pub struct FieldDecl {
    pub attrs: Attributes,
    pub vis: TokenStream,
    pub name: Ident,
    pub ty: Code,
    pub default: Option<Code>,
}

pub struct HookDecl {
    pub keyword: &'static str,
    pub origin: Option<UseId>,
    pub span: Span,
    pub parameter: Option<TokenStream>,
    pub block: Option<Group>,
    pub raises: Vec<EventUse>,
}

pub struct ArmDecl {
    pub attrs: Attributes,
    pub span: Span,
    /// All of it, from its keyword on.
    pub source: TokenStream,
    pub trigger: TriggerDecl,
    /// The name in `on name @ _`.
    pub binding: Option<Code>,
    pub in_state: Option<Presence<Ident>>,
    pub guard: Option<Code>,
    pub action: Option<Group>,
    pub raises: Vec<EventUse>,
    pub target: TargetDecl,
}

/// What follows `in`: alternatives, in each of which all the terms hold.
pub type Presence<State> = Vec<Vec<Term<State>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term<State> {
    pub state: State,
    /// False after a `!`.
    pub is_active: bool,
}

pub enum TriggerDecl {
    On(Vec<EventUse>),
    AnyEvent,
    Defer(Vec<EventUse>),
    When,
    After(TimeDecl),
    Every(TimeDecl),
    Done(Option<Code>),
}

/// An event with the patterns or the expressions in its parentheses.
pub struct EventUse {
    pub name: Ident,
    pub arguments: Option<Vec<Code>>,
    /// Whether its arguments could not be read.
    pub is_partial: bool,
}

pub enum TimeDecl {
    Literal { nanos: u64, text: String },
    Code(Code),
}

pub enum TargetDecl {
    Stay,
    Go {
        reenter: Option<Span>,
        places: Vec<PlaceDecl>,
    },
    Push(Vec<PlaceDecl>),
    Pop(Span),
    Move {
        span: Span,
        to: Box<TargetDecl>,
        /// Absent from `else abort`.
        otherwise: Option<Box<PlaceDecl>>,
    },
    Match {
        scrutinee: Code,
        cases: Vec<CaseDecl>,
    },
    /// One that the parser could not read.
    Unknown,
}

pub struct CaseDecl {
    pub pattern: Code,
    pub guard: Option<Code>,
    pub action: Option<Group>,
    pub raises: Vec<EventUse>,
    pub target: TargetDecl,
}

pub struct PlaceDecl {
    pub state: Ident,
    /// For `{ name }`, the value is the name.
    pub values: Vec<(Ident, Code)>,
    /// Whether a value could not be read.
    pub is_partial: bool,
    pub history: Option<HistoryDecl>,
}

pub struct HistoryDecl {
    pub deep: bool,
    pub otherwise: Option<Ident>,
}

impl StateDecl {
    /// In document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending: Vec<_> = self.items.states.iter().rev().collect();
        std::iter::from_fn(move || {
            let state = pending.pop()?;
            pending.extend(state.items.states.iter().rev());
            Some(state)
        })
    }

    /// Visits the state and its descendants.
    pub fn for_each_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.items.states.iter_mut().for_each(|child| child.for_each_mut(visit));
    }

    pub fn height(&self) -> usize {
        self.items.states.iter().map(|child| child.height() + 1).max().unwrap_or(0)
    }

    /// Every `use` in it, and in the braces of those.
    pub fn uses(&self) -> Vec<&UseDecl> {
        let Items { uses, states, .. } = &self.items;
        let inner = uses.iter().flat_map(|written| &written.fillings).chain(states);
        uses.iter().chain(inner.flat_map(Self::uses)).collect()
    }
}
