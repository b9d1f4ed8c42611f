//! A machine as plain data.

mod features;

use std::{fmt, iter, ops::Index};

/// A state's position in document order.
pub type StateId = usize;

/// The machine's body.
pub const ROOT: StateId = 0;

pub struct Chart {
    pub states: Vec<State>,
    /// For each kind of event, whether it carries a number.
    pub has_payload: Vec<bool>,
    pub defer_capacity: usize,
    /// Whether it has `type Error`, and `?` wherever that is allowed.
    pub is_fallible: bool,
    /// Whether it derives `Serialize` and `Deserialize`.
    pub is_saved: bool,
    pub has_crowd: bool,
    pub is_traced: bool,
    /// Whether it has `#[fsm(can)]`, which a crowd gives no way to call.
    pub has_can: bool,
}

#[derive(Default)]
pub struct State {
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    pub kind: Kind,
    pub is_interrupt: bool,
    pub initial: Vec<Place>,
    /// A field that cannot be cloned, and whose drop is tracked.
    pub has_token: bool,
    pub timer_field: Option<TimerField>,
    pub hooks: Vec<(Hook, Vec<Event>)>,
    pub arms: Vec<Arm>,
}

/// A field that timer arms name as their length.
#[derive(Clone, Copy)]
pub struct TimerField {
    /// The state with those arms: the field's own, or one inside it.
    pub user: StateId,
    /// The hook of the field's state that assigns it.
    pub set_by: Option<Hook>,
    /// An `Option<Duration>`, not a `Duration`.
    pub is_optional: bool,
    /// Named by `every`, not by `after`.
    pub repeats: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Plain,
    Parallel,
    Final,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Enter,
    Exit,
    Pause,
    Resume,
    Update,
    Changed,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub kind: usize,
    pub payload: Option<u64>,
}

pub struct Arm {
    /// Names the arm in traces.
    pub label: String,
    pub source: StateId,
    pub trigger: Trigger,
    /// What follows `in`: alternatives of states, each of which must be active or must not be.
    pub only_in: Vec<Vec<(StateId, bool)>>,
    /// How often the guard holds, in percent. A `when` with neither this nor `in` is `when true`.
    pub guard: Option<u8>,
    pub has_block: bool,
    /// The state whose timer field the block assigns.
    pub rearms: Option<StateId>,
    pub raises: Vec<Event>,
    /// More than one makes a `match`.
    pub branches: Vec<Target>,
    /// For each branch of a `match`: whether its case has a block, and what it raises.
    pub cases: Vec<(bool, Vec<Event>)>,
}

#[derive(PartialEq)]
pub enum Trigger {
    On(Vec<usize>),
    /// Binds the payload.
    Bind(usize),
    /// Takes the event only with this payload.
    Literal(usize, u64),
    Any,
    /// Binds any event.
    Whole,
    Defer(usize),
    When,
    Done,
    After(Time),
    Every(Time),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Time {
    Millis(u64),
    Computed,
    Field,
}

pub enum Target {
    Stay,
    Pop,
    Go(Manner, Vec<Place>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Plain,
    Reenter,
    Push,
    /// `move` to one of the places, `else` the last.
    Move,
    /// `move` to one of the places, `else abort`.
    MoveOrAbort,
}

#[derive(Clone)]
pub struct Place {
    pub state: StateId,
    pub history: Option<History>,
    /// The states whose tokens the target gives.
    pub given: Vec<(StateId, Given)>,
}

#[derive(Clone, Copy)]
pub struct History {
    pub deep: bool,
    pub otherwise: Option<StateId>,
}

#[derive(Clone, Copy)]
pub enum Given {
    Fresh,
    MovedFrom(StateId),
}

impl Place {
    pub fn plain(state: StateId) -> Self {
        Self { state, history: None, given: Vec::new() }
    }
}

impl Arm {
    /// Whether its `in` holds.
    pub fn is_in(&self, is_active: impl Fn(StateId) -> bool) -> bool {
        let all = |terms: &Vec<(StateId, bool)>| {
            terms.iter().all(|&(it, wanted)| is_active(it) == wanted)
        };
        self.only_in.is_empty() || self.only_in.iter().any(all)
    }
}

impl Manner {
    /// The cases of a `move`, and its fallback if it has one.
    pub fn split(self, places: &[Place]) -> Option<(&[Place], &[Place])> {
        match self {
            Self::Move => Some(places.split_at(places.len() - 1)),
            Self::MoveOrAbort => Some((places, &[])),
            _ => None,
        }
    }
}

impl Trigger {
    /// The kinds of event that it spells out.
    pub fn named(&self) -> &[usize] {
        match self {
            Self::On(kinds) => kinds,
            Self::Bind(kind) | Self::Literal(kind, _) | Self::Defer(kind) => {
                std::slice::from_ref(kind)
            }
            _ => &[],
        }
    }

    pub fn handles(&self, kind: usize) -> bool {
        matches!(self, Self::Any | Self::Whole) || self.named().contains(&kind)
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Self::When | Self::Done)
    }

    pub fn time(&self) -> Option<Time> {
        match self {
            Self::After(time) | Self::Every(time) => Some(*time),
            _ => None,
        }
    }
}

impl State {
    pub fn is_field_set_by(&self, hook: Hook) -> bool {
        self.timer_field.is_some_and(|field| field.set_by == Some(hook))
    }

    /// What the hook raises, if the state has it.
    pub fn hook(&self, hook: Hook) -> Option<&[Event]> {
        self.hooks.iter().find(|(own, _)| *own == hook).map(|(_, raises)| raises.as_slice())
    }
}

impl Index<StateId> for Chart {
    type Output = State;

    fn index(&self, state: StateId) -> &State {
        &self.states[state]
    }
}

impl Chart {
    /// The state, then its ancestors.
    pub fn outwards(&self, state: StateId) -> impl Iterator<Item = StateId> {
        iter::successors(Some(state), |&state| self[state].parent)
    }

    /// Whether `inner` is `outer` or inside it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        self.outwards(inner).any(|state| state == outer)
    }

    pub fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    pub fn is_group(&self, state: StateId) -> bool {
        self[state].kind == Kind::Plain && !self[state].children.is_empty()
    }

    /// The leaves in a state, a parallel state counting as one.
    pub fn leaves(&self, state: StateId) -> Vec<StateId> {
        if !self.is_group(state) {
            return vec![state];
        }
        self[state].children.iter().flat_map(|&child| self.leaves(child)).collect()
    }

    pub fn event(&self, kind: usize, payload: u64) -> Event {
        Event { kind, payload: self.has_payload[kind].then_some(payload) }
    }

    pub fn is_top_level_final(&self, state: StateId) -> bool {
        self[state].kind == Kind::Final && self[state].parent == Some(ROOT)
    }

    /// The states on the way from `outer`, which is left out, down to `inner`.
    pub fn path(&self, outer: StateId, inner: StateId) -> Vec<StateId> {
        let mut path: Vec<_> = self.outwards(inner).take_while(|&state| state != outer).collect();
        path.reverse();
        path
    }

    /// Whether `inner` is an interrupt below `outer`, or inside one.
    pub fn is_behind_interrupt(&self, outer: StateId, inner: StateId) -> bool {
        self.path(outer, inner).iter().any(|&state| self[state].is_interrupt)
    }

    /// The interrupt that a `pop` in this state leaves.
    pub fn interrupt_around(&self, state: StateId) -> Option<StateId> {
        self.outwards(state).find(|&state| self[state].is_interrupt)
    }

    /// The group whose active descendants the target leaves.
    pub fn domain(&self, source: StateId, target: &Target) -> Option<StateId> {
        match target {
            Target::Stay => None,
            Target::Pop => self[self.interrupt_around(source)?].parent,
            Target::Go(manner, places) => self
                .outwards(source)
                .skip(usize::from(*manner == Manner::Reenter))
                .filter(|&state| self.is_group(state))
                .find(|&group| places.iter().all(|place| self.encloses(group, place.state))),
        }
    }

    pub fn pushed(&self, target: &Target) -> Option<StateId> {
        let Target::Go(Manner::Push, places) = target else { return None };
        self.interrupt_around(places[0].state)
    }

    /// The interrupt that the arm pushes, unless a `match` decides.
    pub fn pushed_by(&self, arm: &Arm) -> Option<StateId> {
        match &arm.branches[..] {
            [target] => self.pushed(target),
            _ => None,
        }
    }

    /// The state whose field this state's timers use.
    pub fn field_used_by(&self, user: StateId) -> Option<StateId> {
        self.outwards(user)
            .find(|&owner| self[owner].timer_field.is_some_and(|field| field.user == user))
    }

    pub fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.states.iter().flat_map(|state| &state.arms)
    }
}

/// As it is written in a declaration, and as `derive(Debug)` prints it.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "E{}", self.kind)?;
        self.payload.map_or(Ok(()), |payload| write!(f, "({payload})"))
    }
}
