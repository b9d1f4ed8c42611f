//! Arms: what sets one off, what it runs, and where it leads.

use super::{Entry, EventId, FieldId, Presence, StateId, UseId, Waivers};
use proc_macro2::{Group, Ident, Span, TokenStream};

// Public only as the output of `machine[id]`.
pub struct Arm {
    pub(crate) state: StateId,
    /// The arm's first keyword.
    pub(crate) span: Span,
    /// All of it, as it was written.
    pub(crate) source: TokenStream,
    /// Whole `#[doc]` attributes.
    pub(crate) docs: Vec<TokenStream>,
    /// The keys that a timer had in older saves, as string literals.
    pub(crate) aliases: Vec<TokenStream>,
    pub(crate) origin: Option<UseId>,
    /// For an arm of a used machine's body, the states in which that machine has ended.
    pub(crate) ended_in: Vec<StateId>,
    pub(crate) trigger: Trigger,
    /// The final states that a `done` names.
    pub(crate) finals: Vec<StateId>,
    /// The fields of theirs that its code sees, and under which names.
    pub(crate) seen: Vec<(FieldId, Ident)>,
    /// The name in `on name @ _`, and its `mut`.
    pub(crate) binding: Option<(Ident, Option<Ident>)>,
    pub(crate) in_state: Option<Presence<StateId>>,
    /// The condition of `if` or of `when`.
    pub(crate) guard: Option<TokenStream>,
    pub(crate) action: Option<Group>,
    pub(crate) raises: Vec<Raise>,
    pub(crate) target: Target,
    /// Its own, its states' and the machine's.
    pub(crate) waivers: Waivers,
}

pub(crate) enum Trigger {
    /// At least one alternative. An event may be among them more than once.
    On(Vec<EventPattern>),
    AnyEvent,
    When,
    After(Time),
    Every(Time),
    /// `done` in a group or a parallel state with no task.
    Completed,
    /// `done` in a state with a task, and the pattern for its output.
    TaskDone(Option<TokenStream>),
}

#[derive(Clone)]
pub struct EventPattern {
    pub event: EventId,
    pub span: Span,
    /// One pattern for each value of the payload: `..` is spelt out.
    pub payload: Vec<Pattern>,
}

#[derive(Clone)]
pub enum Pattern {
    Ignored,
    /// `name` or `mut name`, not capitalised.
    Name {
        name: Ident,
        mutable: Option<Ident>,
    },
    Other {
        tokens: TokenStream,
        can_refuse: bool,
    },
}

pub(crate) enum Time {
    Literal {
        nanos: u64,
        text: String,
    },
    /// A field in scope, written as a bare name.
    Field(FieldId, Span),
    Expr(TokenStream),
}

#[derive(Clone)]
pub struct Raise {
    pub event: EventId,
    pub span: Span,
    /// One expression for each value of the payload.
    pub payload: Vec<TokenStream>,
    pub origin: Option<UseId>,
}

pub(crate) enum Target {
    Stay,
    /// `defer Event`, as an arm for that one event with no guard.
    Defer,
    Go(Route),
    /// The interrupt is the outermost state of the route's entry.
    Push(Route),
    /// Leaves the innermost interrupt around the arm.
    Pop {
        interrupt: StateId,
    },
    /// Its routes all have the same domain, and no history.
    Move {
        /// A [`Self::Go`] with only [`Value::Expr`], or a [`Self::Match`] of those.
        to: Box<Target>,
        /// Absent from `else abort`.
        otherwise: Option<Route>,
    },
    Match {
        scrutinee: TokenStream,
        cases: Vec<Case>,
    },
}

pub(crate) struct Case {
    pub pattern: TokenStream,
    pub guard: Option<TokenStream>,
    pub action: Option<Group>,
    pub raises: Vec<Raise>,
    pub target: Target,
}

pub(crate) struct Route {
    pub places: Vec<Place>,
    /// The group whose active descendants are left. It is neither left nor entered itself.
    pub domain: StateId,
    /// How the domain's next child is entered.
    pub entry: Entry,
    /// In written order, for states that are entered whatever the history. Every other field of
    /// the entry has a preset.
    pub values: Vec<(FieldId, Value)>,
}

#[derive(Clone)]
pub(crate) struct Place {
    pub state: StateId,
    pub span: Span,
    pub history: Option<History>,
}

#[derive(Clone, Copy)]
pub(crate) struct History {
    pub deep: bool,
    /// A descendant of the place's state.
    pub otherwise: Option<StateId>,
}

pub(crate) enum Value {
    /// A bare name that the payload binds.
    Binding(Ident),
    /// A bare name for a field in the arm's scope, whose state is left.
    Moved(FieldId, Span),
    Expr(TokenStream),
}

impl Arm {
    pub(crate) fn handles(&self, event: EventId) -> bool {
        match &self.trigger {
            Trigger::On(patterns) => patterns.iter().any(|pattern| pattern.event == event),
            trigger => matches!(trigger, Trigger::AnyEvent),
        }
    }

    pub(crate) fn defers(&self) -> bool {
        matches!(self.target, Target::Defer)
    }

    pub(crate) fn time(&self) -> Option<&Time> {
        match &self.trigger {
            Trigger::After(time) | Trigger::Every(time) => Some(time),
            _ => None,
        }
    }
}

impl EventPattern {
    pub fn can_refuse(&self) -> bool {
        let refuses =
            |pattern: &Pattern| matches!(pattern, Pattern::Other { can_refuse: true, .. });
        self.payload.iter().any(refuses)
    }
}

impl Target {
    /// The targets that remain once every `match` is decided, in written order.
    pub fn branches(&self) -> Vec<&Target> {
        match self {
            Self::Match { cases, .. } => {
                cases.iter().flat_map(|case| case.target.branches()).collect()
            }
            branch => vec![branch],
        }
    }

    /// Where one branch can lead if nothing fails. Only a `move match` has several.
    pub fn destinations(&self) -> Vec<&Route> {
        match self {
            Self::Move { to, .. } => to.routes(),
            Self::Match { .. } => Vec::new(),
            other => other.routes(),
        }
    }

    /// The routes of every branch, in written order.
    pub fn routes(&self) -> Vec<&Route> {
        match self {
            Self::Go(route) | Self::Push(route) => vec![route],
            Self::Move { to, otherwise } => to.routes().into_iter().chain(otherwise).collect(),
            Self::Match { cases, .. } => {
                cases.iter().flat_map(|case| case.target.routes()).collect()
            }
            Self::Stay | Self::Defer | Self::Pop { .. } => Vec::new(),
        }
    }
}

/// Whether one of a route's values takes the field from its state.
pub(crate) fn moves(values: &[(FieldId, Value)], field: FieldId) -> bool {
    values.iter().any(|(_, value)| matches!(value, Value::Moved(moved, _) if *moved == field))
}
