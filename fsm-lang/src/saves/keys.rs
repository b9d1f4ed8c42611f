//! The keys of timers and hooks in a save. They are part of the format, so they must never change.

use crate::model::{
    Arm, ArmId, Machine, Place, Raise, Route, StateId, Target, Time, Trigger, Value,
};
use crate::user_code::{
    Cursor, Token, inside, plain, source_text, string, tokens, top_level_tokens,
};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

pub struct TimerKey {
    /// Such as `Rest: after 2s => Walk`, or `every 1s #4f2c9a10` for an arm of the body with code.
    pub text: String,
    /// The key that version 0.1 wrote, if that is another: it counted doc comments and some layout.
    pub former: Option<String>,
    /// String literals.
    pub aliases: Vec<TokenStream>,
}

impl Machine {
    pub fn timer_keys(&self) -> BTreeMap<ArmId, TimerKey> {
        self.state_ids().flat_map(|state| timer_keys(self, state)).collect()
    }

    /// The key of a state's `update` hook among what is owed time.
    pub fn hook_key(&self, state: StateId) -> String {
        prefix(self, state) + "update"
    }
}

fn prefix(machine: &Machine, state: StateId) -> String {
    match (&machine.saves, state) {
        (None, _) | (_, StateId::ROOT) => String::new(),
        (Some(saves), _) => format!("{}: ", saves.name_of(state).written),
    }
}

fn timer_keys(machine: &Machine, state: StateId) -> Vec<(ArmId, TimerKey)> {
    let mut arms = machine[state].arms.clone();
    arms.retain(|&arm| machine[arm].time().is_some());
    let former = numbered_keys(machine, &arms, TokenStream::clone);
    // Of arms that are alike, those whose key stays as it was are numbered first.
    arms.sort_by_cached_key(|&arm| {
        let key = |spelling| key_text(machine, &machine[arm], spelling, 0);
        key(without_layout) != key(TokenStream::clone)
    });
    let keys = numbered_keys(machine, &arms, without_layout).into_iter();
    keys.map(|(arm, text)| {
        let former = former.get(&arm).filter(|&former| *former != text).cloned();
        (arm, TimerKey { text, former, aliases: machine[arm].aliases.clone() })
    })
    .collect()
}

/// What a key takes from a piece of code.
type Spelling = fn(&TokenStream) -> TokenStream;

/// Arms that are alike in everything can differ only in their order.
fn numbered_keys(machine: &Machine, arms: &[ArmId], spelling: Spelling) -> BTreeMap<ArmId, String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let key = |&arm: &ArmId| {
        let text = |earlier| key_text(machine, &machine[arm], spelling, earlier);
        let count = counts.entry(text(0)).or_default();
        *count += 1;
        (arm, text(*count - 1))
    };
    arms.iter().map(key).collect()
}

/// The code without doc comments, commas that end a list, and the line breaks of strings.
fn without_layout(code: &TokenStream) -> TokenStream {
    let all = tokens(top_level_tokens(code).into_iter().collect());
    let (input, mut kept) = (&mut Cursor::new(&all, Span::call_site()), TokenStream::new());
    while let Some(token) = input.peek(0) {
        input.advance();
        let attribute = input.ahead(usize::from(input.is("!")));
        if token.is("#") && attribute.peek(0).is_some_and(is_doc) {
            *input = attribute.ahead(1);
            continue;
        }
        match &token.tree {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), without_layout(&group.stream())).to_tokens(&mut kept);
            }
            TokenTree::Literal(literal) if literal.to_string().contains('\n') => {
                match string(std::slice::from_ref(token)) {
                    Some(text) => text.to_tokens(&mut kept),
                    None => literal.to_tokens(&mut kept),
                }
            }
            _ if token.is(",") && input.is_empty() => {}
            tree => tree.to_tokens(&mut kept),
        }
    }
    kept
}

fn is_doc(attribute: &Token) -> bool {
    attribute.group(Delimiter::Bracket).is_some()
        && matches!(&inside(attribute)[..], [name, equals, ..] if name.is("doc") && equals.is("="))
}

fn key_text(machine: &Machine, arm: &Arm, spelling: Spelling, earlier: usize) -> String {
    let mut text = prefix(machine, arm.state);
    text += if matches!(arm.trigger, Trigger::After(_)) { "after " } else { "every " };
    match arm.time() {
        Some(Time::Literal { text: length, .. }) => text += length,
        Some(Time::Field(field, _)) => text += &plain(&machine[*field].name),
        // No spaces, which would make the key depend on how code is laid out for reading.
        Some(Time::Expr(expr)) => text += &source_text(&spelling(expr)).replace(' ', ""),
        None => {}
    }
    let mut code = spelling(&code(machine, arm));
    code.extend(std::iter::repeat_n(quote!(again), earlier));
    if !code.is_empty() {
        text += &format!(" #{:08x}", hash(&code));
    }
    if !matches!(arm.target, Target::Stay) {
        text += &format!(" => {}", target_text(machine, &arm.target));
    }
    text
}

fn target_text(machine: &Machine, target: &Target) -> String {
    let place = |place: &Place| {
        let history =
            place.history.map_or("", |it| if it.deep { "deep history " } else { "history " });
        format!("{history}{}", machine.name_of(place.state))
    };
    let places = |route: &Route| route.places.iter().map(place).collect::<Vec<_>>().join(" & ");
    let branch = |branch: &Target| match branch {
        Target::Go(route) => places(route),
        Target::Move { to, .. } => target_text(machine, to),
        Target::Push(route) => format!("push {}", places(route)),
        Target::Pop { .. } => "pop".to_owned(),
        _ => "stay".to_owned(),
    };
    target.branches().into_iter().map(branch).collect::<Vec<_>>().join(" | ")
}

/// Whatever the arm has besides its length and the names of its targets.
fn code(machine: &Machine, arm: &Arm) -> TokenStream {
    let mut in_state = TokenStream::new();
    for (position, terms) in arm.in_state.iter().flatten().enumerate() {
        in_state.extend((position > 0).then(|| quote!(|)));
        for term in terms {
            let (not, name) = ((!term.is_active).then(|| quote!(!)), &machine[term.state].name);
            in_state.extend(quote!(#not #name));
        }
    }
    let (guard, action) = (&arm.guard, &arm.action);
    let mut code = quote!(#in_state #guard #action);
    raises_code(machine, &arm.raises, &mut code);
    target_code(machine, &arm.target, &mut code);
    code
}

fn raises_code(machine: &Machine, raises: &[Raise], code: &mut TokenStream) {
    for raise in raises {
        let (event, payload) = (&machine[raise.event].name, &raise.payload);
        code.extend(quote!(#event #(#payload)*));
    }
}

fn target_code(machine: &Machine, target: &Target, code: &mut TokenStream) {
    if let Target::Match { scrutinee, cases } = target {
        scrutinee.to_tokens(code);
        for case in cases {
            case.pattern.to_tokens(code);
            case.guard.to_tokens(code);
            case.action.to_tokens(code);
            raises_code(machine, &case.raises, code);
            target_code(machine, &case.target, code);
        }
        return;
    }
    let routes = if let Target::Move { to, otherwise } = target {
        target_code(machine, to, code);
        otherwise.iter().collect()
    } else {
        target.routes()
    };
    for (_, value) in routes.into_iter().flat_map(|route| &route.values) {
        match value {
            Value::Binding(name) => name.to_tokens(code),
            Value::Moved(field, _) => machine[*field].name.to_tokens(code),
            Value::Expr(expr) => expr.to_tokens(code),
        }
    }
}

/// FNV-1a over the tokens, less the brackets, commas and semicolons that formatting can move.
fn hash(code: &TokenStream) -> u32 {
    fn add(code: TokenStream, hash: u32) -> u32 {
        code.into_iter().fold(hash, |hash, token| match token {
            TokenTree::Group(group) => add(group.stream(), hash),
            TokenTree::Punct(mark) if matches!(mark.as_char(), ',' | ';') => hash,
            token => (token.to_string().bytes().chain([b' ']))
                .fold(hash, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)),
        })
    }
    add(code.clone(), 0x811c_9dc5)
}
