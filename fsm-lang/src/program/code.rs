//! The user's code. Each piece is one function, whose parameters are the names that it can see.

use super::{Local, UsedCall};
use crate::model::{ArmId, EventPattern, FieldId, Hook, Machine, PresetId, Raise, StateId};
use crate::reuse::SharedFunction;
use proc_macro2::{Group, Ident, Span, TokenStream};
use std::collections::BTreeMap;

pub struct UserCode {
    /// For each arm. One with no code of its own has no function.
    pub arms: Vec<ArmCode>,
    pub functions: BTreeMap<FunctionId, Function>,
    /// The type of a task's future has no name, so these and their `done` arms stand inside `run`.
    pub tasks: BTreeMap<StateId, Task>,
    pub can_raise: bool,
    /// For each field, whether the default of another borrows it.
    pub is_read_by_default: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FunctionId {
    Arm(ArmId),
    /// The expressions of the `move` in this branch of the arm.
    Consume(ArmId, usize),
    Hook(StateId, HookKind),
    Default(PresetId),
    Length(ArmId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HookKind {
    Enter,
    Exit,
    Pause,
    Resume,
    Update,
    Changed,
    Trace,
}

pub struct Function {
    /// Not unique.
    pub name: String,
    /// The state whose code it is.
    pub state: StateId,
    /// The fields that it borrows.
    pub fields: Vec<FieldId>,
    /// The names that `done` gives to some of them.
    pub aliases: Vec<(FieldId, Ident)>,
    /// The positions of the context's parameters that it takes.
    pub context: Vec<usize>,
    /// Whether it is sure to use them all.
    pub uses_all: bool,
    /// Code with no `.await` stays a plain function, which keeps the machine's futures small.
    pub is_async: bool,
    pub can_fail: bool,
    pub body: FunctionBody,
    /// What it runs of used machines. Unless it is a hook, that is all that it does.
    pub calls: Vec<UsedCall>,
    /// For an `update` hook, the states in which a used machine has ended. It is told if one is active.
    pub ended_in: Vec<StateId>,
    /// How hosts call it.
    pub shared: Option<SharedFunction>,
}

pub enum FunctionBody {
    Arm(ArmId),
    Hook {
        /// The pattern of `update`, `changed` and `trace`.
        parameter: Option<(TokenStream, Local)>,
        actions: Actions,
    },
    /// The value of this field, or else a timer's length.
    Value(Option<FieldId>, TokenStream),
    Consume {
        /// What it takes by value: payload values under the names that the arm binds, and fields.
        inputs: Vec<Output>,
        decision: Decision,
        /// What each case computes.
        outputs: Vec<Vec<Output>>,
    },
}

/// A block, and then its raises.
pub struct Actions {
    pub block: Option<Group>,
    pub raises: Vec<Raise>,
}

pub struct Task {
    pub keyword_span: Span,
    pub block: Group,
    /// For a used machine's, which has no block here. Its `done` arms take the same arguments.
    pub call: Option<UsedCall>,
    /// It takes all the context, and the future may keep what `context` lists. Whether it waits and
    /// fails is said of its `done` arms.
    pub shared: Option<SharedFunction>,
}

pub struct ArmCode {
    /// Such as `walk_when`. It is not unique.
    pub name: String,
    pub state: StateId,
    pub span: Span,
    /// Whole `#[doc]` attributes.
    pub docs: Vec<TokenStream>,
    pub intake: Intake,
    pub guard: Option<TokenStream>,
    pub actions: Actions,
    pub decision: Decision,
    /// For each branch, what the cases on the way to it raise.
    pub case_raises: Vec<Vec<Raise>>,
    /// All that it may raise.
    pub raises: Vec<Raise>,
    /// What each branch of its target computes before anything is left.
    pub branches: Vec<Vec<Output>>,
    /// The branches of a `match` that have expressions but may come to nothing, because their target
    /// is active already. The caller says beforehand, so that no value is computed and thrown away.
    pub skippable: Vec<usize>,
    /// Whether a guard or a pattern can refuse.
    pub tests: bool,
    /// Whether it is ever tried with [`super::Mode::Ask`].
    pub is_phased: bool,
}

/// How much of the event an arm needs. It hands that back if it passes.
pub enum Intake {
    Nothing,
    Payload(EventPattern),
    /// The whole event, since the arm has patterns for several.
    Event(Vec<EventPattern>),
    /// The whole event, under a name that may be `mut`.
    Whole(Ident, Option<Ident>),
    /// A task's output, and the pattern for it.
    Output(Option<TokenStream>),
}

/// How an arm comes to one of its branches.
pub enum Decision {
    Branch(usize),
    Match { scrutinee: TokenStream, cases: Vec<DecisionCase> },
}

pub struct DecisionCase {
    pub pattern: TokenStream,
    pub guard: Option<TokenStream>,
    pub actions: Actions,
    pub decision: Decision,
}

/// A local, and what it is called or computed from in the user's code.
#[derive(Clone)]
pub struct Output {
    pub local: Local,
    pub expr: TokenStream,
    /// The position of the payload value that it is, with no change of type.
    pub forwards: Option<usize>,
}

impl std::ops::Index<ArmId> for UserCode {
    type Output = ArmCode;

    fn index(&self, arm: ArmId) -> &ArmCode {
        &self.arms[arm.0]
    }
}

impl UserCode {
    pub fn has(&self, function: FunctionId) -> bool {
        self.functions.contains_key(&function)
    }

    /// What the function may raise.
    pub fn raises(&self, function: FunctionId) -> &[Raise] {
        match self.functions.get(&function).map(|function| &function.body) {
            Some(&FunctionBody::Arm(arm)) => &self[arm].raises,
            Some(FunctionBody::Hook { actions, .. }) => &actions.raises,
            _ => &[],
        }
    }

    /// In the order in which a host looks for them.
    pub fn shared(&self) -> Vec<SharedFunction> {
        let functions = self.functions.values().map(|function| &function.shared);
        functions.chain(self.tasks.values().map(|task| &task.shared)).flatten().cloned().collect()
    }

    /// The expression of a default or of a timer's length.
    pub fn value(&self, function: FunctionId) -> Option<&TokenStream> {
        let FunctionBody::Value(_, value) = &self.functions.get(&function)?.body else {
            return None;
        };
        Some(value)
    }

    /// The field that a default is for.
    pub fn field_of(&self, preset: PresetId) -> FieldId {
        match self.functions[&FunctionId::Default(preset)].body {
            FunctionBody::Value(Some(field), _) => field,
            _ => unreachable!("a default is the value of a field"),
        }
    }
}

impl Function {
    /// What its code calls a field.
    pub fn name_of<'f>(&'f self, machine: &'f Machine, field: FieldId) -> &'f Ident {
        name_among(&self.aliases, machine, field)
    }
}

pub fn name_among<'m>(
    aliases: &'m [(FieldId, Ident)],
    machine: &'m Machine,
    field: FieldId,
) -> &'m Ident {
    aliases.iter().find(|(it, _)| *it == field).map_or(&machine[field].name, |(_, alias)| alias)
}

impl ArmCode {
    pub fn takes_payload(&self) -> bool {
        matches!(self.intake, Intake::Payload(_) | Intake::Event(_) | Intake::Whole(..))
    }

    /// Whether its function answers "taken" or "passed". If not, it returns its branch's outputs.
    pub fn can_pass(&self) -> bool {
        self.tests || self.is_phased
    }
}

impl HookKind {
    pub const ALL: [Self; 7] = [
        Self::Enter,
        Self::Exit,
        Self::Pause,
        Self::Resume,
        Self::Update,
        Self::Changed,
        Self::Trace,
    ];

    pub(crate) fn of(self, machine: &Machine, state: StateId) -> Option<&Hook> {
        let hooks = &machine[state].hooks;
        let all = [
            &hooks.enter,
            &hooks.exit,
            &hooks.pause,
            &hooks.resume,
            &hooks.update,
            &hooks.changed,
            &hooks.trace,
        ];
        all[self as usize].as_ref()
    }

    pub fn keyword(self) -> &'static str {
        ["enter", "exit", "pause", "resume", "update", "changed", "trace"][self as usize]
    }
}
