//! The ops on timers, on the shares of `update` hooks, and on the frame.

use super::body::Body;
use super::reach::Access;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, FieldId, StateId};
use fsm_lang::program::{Condition, Cut, Departure, FrameOp, FunctionId, HookKind, Length, Op};
use fsm_lang::program::{ShareOp, Slot, TimerOp, Var};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// A timer with all that it uses, reached together.
struct Parts {
    slot: TokenStream,
    /// What counts: the slot, or the countdown in it.
    countdown: TokenStream,
    /// Its field, shared and unique.
    field: Option<(TokenStream, TokenStream)>,
    /// The account of a field that is counted down.
    owed: Option<TokenStream>,
}

impl Emitter<'_> {
    pub fn literal_timer(&self, nanos: u64) -> TokenStream {
        let call = literal_length(nanos);
        quote!(__fsm::Timer::#call)
    }

    /// A timer as the switch makes it. One whose length is computed is off until it is armed.
    pub fn new_timer(&self, id: ArmId) -> TokenStream {
        let timer = &self.layout.timers[&id];
        let countdown = match timer.length {
            _ if timer.keeps_period() => return quote!(__fsm::Repeating::OFF),
            Length::Countdown { .. } => return quote!(__fsm::FieldTimer::Fresh),
            Length::Literal { nanos } if self.blueprint.short_timers.contains_key(&id) => {
                let call = literal_length(nanos);
                quote!(__fsm::ShortTimer::#call)
            }
            Length::Literal { nanos } => self.literal_timer(nanos),
            _ => quote!(__fsm::Timer::OFF),
        };
        if self.layout.owes { quote!(__fsm::OwedTimer::new(#countdown)) } else { countdown }
    }

    /// A field whose type is not plainly a time is reached through a trait, so that a wrong type
    /// is one error, on the type.
    fn time_field(&self, field: FieldId, access: &Access, is_shared: bool) -> TokenStream {
        let (ty, argument) = (&self.machine[field].ty, access.argument(is_shared));
        let text = ty.to_string().replace(' ', "");
        if text == "Duration" || text.ends_with("time::Duration") || text == "Option<Duration>" {
            return argument;
        }
        let span = syn::spanned::Spanned::span(ty);
        let method = Ident::new(if is_shared { "checked" } else { "checked_mut" }, span);
        quote_spanned!(span=> <#ty as __fsm::TimeField>::#method(#argument))
    }
}

impl Body<'_> {
    fn parts(&mut self, id: ArmId) -> Parts {
        let emitter = self.emitter;
        let Emitter { machine, layout, .. } = emitter;
        let timer = &layout.timers[&id];
        let (field, counter) = match timer.length {
            Length::Period(field) => (Some(field), None),
            Length::Countdown { field, counter } => {
                (Some(field), Some(counter).filter(|_| layout.owes))
            }
            _ => (None, None),
        };
        let mut slots = vec![layout.timer_slot(id)];
        slots.extend(field.map(|field| Slot::field(machine, field)));
        slots.extend(counter.map(|counter| layout.owed_slot(counter)));
        let reached = self.reach(&slots, timer.state);
        let slot = reached[0].receiver();
        let lend = |field| {
            (
                emitter.time_field(field, &reached[1], true),
                emitter.time_field(field, &reached[1], false),
            )
        };
        Parts {
            countdown: if timer.keeps_period() { quote!(#slot.next) } else { slot.clone() },
            field: field.map(lend),
            owed: reached.get(2).map(Access::receiver),
            slot,
        }
    }

    pub(super) fn countdown(&mut self, timer: ArmId) -> TokenStream {
        self.parts(timer).countdown
    }

    /// The time until the timer fires in this update.
    fn wait(&mut self, timer: ArmId) -> TokenStream {
        let counts_down =
            matches!(self.emitter.layout.timers[&timer].length, Length::Countdown { .. });
        match self.parts(timer) {
            Parts { slot, field: Some((field, _)), owed: Some(owed), .. } => {
                quote!(#owed.wait(#slot.wait(#field), #field))
            }
            Parts { slot, field: Some((field, _)), .. } if counts_down => {
                quote!(#slot.wait(#field))
            }
            Parts { countdown, .. } => quote!(#countdown.wait()),
        }
    }

    /// One call for ops that only pass the frame's time to one plain timer.
    pub(super) fn lone_timer(&mut self, ops: &[Op]) -> Option<TokenStream> {
        let [Op::Timer(id, TimerOp::Watch), Op::Frame(FrameOp::Advance), last] = ops else {
            return None;
        };
        let layout = self.emitter.layout;
        let is_plain = !layout.owes && matches!(layout.timers[id].length, Length::Literal { .. });
        (is_plain && *last == Op::Timer(*id, TimerOp::Elapse)).then(|| {
            let (name, timer) = (self.emitter.timer_id(*id), self.slot(layout.timer_slot(*id)));
            let timer = timer.argument(false);
            quote!(frame.pass(#name, #timer);)
        })
    }

    pub(super) fn timer(&mut self, id: ArmId, op: TimerOp) -> TokenStream {
        let emitter = self.emitter;
        let timer = &emitter.layout.timers[&id];
        if op == TimerOp::Watch {
            let (name, wait) = (emitter.timer_id(id), self.wait(id));
            if matches!(timer.length, Length::Countdown { .. }) {
                return quote!(let wait = #wait; frame.watch(#name, wait););
            }
            return quote!(frame.watch(#name, #wait););
        }
        if op == TimerOp::Arm && timer.length == Length::Computed {
            let length = self.call(FunctionId::Length(id), Vec::new());
            self.say(quote!(let length = __fsm::Timer::new(#length);));
        }
        if let Length::Countdown { .. } = timer.length {
            return self.field_timer(id, op);
        }
        let Parts { slot, countdown, field, .. } = self.parts(id);
        let field = field.map(|(shared, _)| shared);
        match (op, timer.length) {
            (TimerOp::Arm | TimerOp::Spend, Length::Period(_)) => quote!(#slot.read(#field);),
            (TimerOp::Deadline, Length::Period(_)) => {
                quote!(report(#slot.following(#field).deadline());)
            }
            (TimerOp::Arm, _) if timer.repeats => quote!(#slot.start(length);),
            (TimerOp::Arm, _) => quote!(#slot.set(length);),
            (TimerOp::Spend, _) if !timer.repeats => quote!(#slot.set(__fsm::Timer::OFF);),
            (TimerOp::Spend, Length::Literal { nanos }) => {
                let period = emitter.literal_timer(nanos);
                quote!(#slot.set(#period);)
            }
            (TimerOp::Spend, _) => quote!(#slot.repeat();),
            (TimerOp::Follow, _) => quote!(#slot.follow(#field);),
            (TimerOp::Wake, _) => quote!(#countdown.wake();),
            (TimerOp::Elapse, _) => quote!(#countdown.elapse(passed);),
            (TimerOp::Postpone, _) => quote!(#countdown.postpone(passed);),
            (TimerOp::Deadline, _) => quote!(report(#countdown.deadline());),
            (TimerOp::Owe, _) if timer.repeats => quote!(#countdown.owe_beats(lapse);),
            (TimerOp::Owe, _) => quote!(#countdown.owe(lapse);),
            (TimerOp::Measure, _) => quote!(frame.measure(#countdown.owed());),
            (TimerOp::Pause, _) => quote!(#countdown.pause();),
            (TimerOp::Rewind, _) => quote!(#countdown.rewind(frame.behind());),
            _ => unreachable(),
        }
    }

    /// The op for an `after field`.
    fn field_timer(&mut self, id: ArmId, op: TimerOp) -> TokenStream {
        let layout = self.emitter.layout;
        match op {
            TimerOp::Wake => {
                let slot = self.slot(layout.timer_slot(id)).receiver();
                return quote!(#slot.wake(););
            }
            TimerOp::Precede(later) => {
                let later = self.slot(layout.timer_slot(later)).place();
                self.say(quote!(let later = #later;));
                let Parts { slot, field, .. } = self.parts(id);
                let (_, unique) = field.unwrap_or_default();
                return quote!(#slot.precede(later, #unique););
            }
            TimerOp::Rewind => {
                // The arms on a field fire in turn, so the last is due for as long as any is.
                let own = &layout.timers[&id];
                let mut timers = layout.timers.iter();
                let last = timers.rfind(|(_, it)| it.state == own.state && it.length == own.length);
                let last = self.slot(layout.timer_slot(last.map_or(id, |it| *it.0))).receiver();
                self.say(quote!(let is_due = #last.is_due();));
            }
            _ => {}
        }
        let Parts { slot, field, owed, .. } = self.parts(id);
        let (field, unique) = field.unwrap_or_default();
        match (op, &owed) {
            (TimerOp::Elapse, None) => quote!(__fsm::count_down(#unique, passed);),
            (TimerOp::Deadline, None) => quote!(report(#slot.deadline(#field));),
            (TimerOp::Deadline, _) => quote!(report(#owed.deadline(#slot.deadline(#field)));),
            (TimerOp::Postpone, _) => quote!(__fsm::postpone(#unique, passed);),
            (TimerOp::ComeDue, _) => quote!(#slot.come_due(#field);),
            (TimerOp::Follow, _) => quote!(#slot.follow(#field);),
            (TimerOp::StayDue, _) => quote!(#slot.stay_due(#field);),
            (TimerOp::Ring, _) => quote!(#slot.ring(#unique);),
            (TimerOp::SitOut, _) => quote!(#slot.sit_out(#unique);),
            (TimerOp::Spend, _) => quote!(#slot.spend(#field);),
            (TimerOp::Recover, _) => quote!(#slot.recover(#unique);),
            (TimerOp::Arm, _) => quote!(#owed.note(#field);),
            (TimerOp::Elapse, _) => quote!(#owed.elapse(#unique, passed);),
            (TimerOp::Owe, _) => quote!(#owed.owe(#slot.is_fresh(), #unique, lapse);),
            (TimerOp::Measure, _) => quote!(frame.measure(#owed.owed(#slot.has_fired(), #field));),
            (TimerOp::Pause, _) => quote!(#owed.pause();),
            (TimerOp::Rewind, _) => quote!(#owed.rewind(is_due, #unique, frame.behind());),
            _ => unreachable(),
        }
    }

    pub(super) fn share(&mut self, state: StateId, op: ShareOp) -> TokenStream {
        let share = self.slot(Slot::share(state)).receiver();
        match op {
            ShareOp::Elapse => quote!(#share.elapse(passed);),
            ShareOp::Owe => quote!(#share.owe(lapse);),
            ShareOp::Rewind => quote!(#share.rewind(frame.behind());),
            ShareOp::Pause => quote!(#share.pause();),
        }
    }

    pub(super) fn frame(op: FrameOp, rest: &[Op]) -> TokenStream {
        match op {
            FrameOp::Advance if rest.is_empty() => quote!(_ = frame.advance();),
            FrameOp::Advance => quote!(let passed = frame.advance();),
            FrameOp::Unring => quote!(frame.unring(&mut call.rang);),
            FrameOp::Unmeasure => quote!(frame.unmeasure();),
            FrameOp::Rewind => quote!(frame.rewind();),
        }
    }

    pub(super) fn update_hook(&mut self, state: StateId, ends: &[StateId]) -> TokenStream {
        let stays =
            ends.iter().map(|&group| self.emitter.var(Var::Stay(group))).map(|it| quote!(#it));
        let share = stays
            .reduce(|a, b| quote!(#a.sooner(#b)))
            .map_or(quote!(frame.left()), |stay| quote!(frame.share(#stay)));
        let hook = FunctionId::Hook(state, HookKind::Update);
        if !self.emitter.layout.owes {
            let call = self.call(hook, vec![share]);
            return quote!(#call;);
        }
        let account = self.slot(Slot::share(state)).receiver();
        self.say(quote!(let share = #share; let dt = #account.due(share);));
        let call = self.call(hook, vec![quote!(dt)]);
        self.say(quote!(#call;));
        let account = self.slot(Slot::share(state)).receiver();
        quote!(#account.pay(share);)
    }

    pub(super) fn cut(&mut self, Cut { departure, rivals }: &Cut) -> TokenStream {
        let (stay, wait) =
            (self.emitter.var(Var::Stay(departure.domain)), self.wait_for(departure));
        if rivals.is_empty() {
            return quote!(#stay = #stay.sooner(#wait););
        }
        let beats = rivals.iter().map(|(rival, wins_tie)| {
            let rival = self.wait_for(rival);
            if *wins_tie { quote!(wait < #rival) } else { quote!(wait <= #rival) }
        });
        let beats: Vec<_> = beats.collect();
        quote!(let wait = #wait; if #(#beats)&&* { #stay = #stay.sooner(wait); })
    }

    fn wait_for(&mut self, Departure { timer, condition, .. }: &Departure) -> TokenStream {
        let test = (*condition != Condition::Always).then(|| self.test(condition));
        let wait = self.expression(|this| this.wait(*timer));
        test.map_or(wait.clone(), |test| quote!((if #test { #wait } else { __fsm::Wait::NEVER })))
    }
}

/// The call that makes a timer of this length.
fn literal_length(nanos: u64) -> TokenStream {
    let units = [("secs", 1_000_000_000), ("millis", 1_000_000)];
    let (unit, size) =
        units.into_iter().find(|(_, size)| nanos.is_multiple_of(*size)).unwrap_or(("nanos", 1));
    let (unit, count) = (format_ident!("{unit}"), Literal::u64_unsuffixed(nanos / size));
    quote!(#unit(#count))
}
