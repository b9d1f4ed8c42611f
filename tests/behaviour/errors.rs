//! `type Error`, `Failed` and `move .. else`.

use crate::support::{Ledger, Log, Token, ms};
use fsm_core::{Failed, state_machine};

/// Fails at the one step that it names.
#[derive(Clone, Copy)]
struct FailAt(&'static str);

impl FailAt {
    fn step(self, name: &'static str) -> Result<bool, &'static str> {
        if self.0 == name { Err(name) } else { Ok(true) }
    }
}

const NEVER: FailAt = FailAt("");

state_machine! {
    machine Job(fail: FailAt, log: &mut Log) {
        type Error = &'static str;
        events { Go, Poke(n: u8), Skip, Echo, Back }

        state Idle {
            text: String,
            exit { log.note("exit") }
            on Go if fail.step("guard")? do { fail.step("block")?; }
                raise Echo => Busy { text, flag: fail.step("target")? },
            on Poke(1) do { fail.step("poke")?; }
            on Skip => Ended,
        }
        state Busy {
            text: String,
            flag: bool,
            when !fail.step("when")? => Ended,
            update(_) { fail.step("update")?; }
            on Echo do { log.note("echo") }
            on Back => Idle { text },
            after 10ms do { fail.step("timer")?; log.note("timer") } => Ended,
        }
        final state Ended
    }
}

fn idle(log: &mut Log) -> JobIdle {
    Job::start("data".into(), NEVER, log)
}

#[test]
fn whatever_can_fail_runs_before_anything_is_left() {
    for step in ["guard", "block", "target"] {
        let log = &mut Log::default();
        let mut job = Job::from(idle(log));
        let result: Result<(), Failed<JobState, JobEvent, &str>> =
            job.handle(JobEvent::Go, FailAt(step), log);
        assert!(
            matches!(result, Err(Failed::Error { state: JobState::Idle, error }) if error == step)
        );
        assert_eq!(log.take(), "");

        job.handle(JobEvent::Go, NEVER, log).unwrap();
        assert!(matches!(job, Job::Busy(busy) if busy.text == "data" && busy.flag));
        assert_eq!(log.take(), "exit, echo");
    }
}

#[test]
fn an_error_while_settling_comes_after_the_event_was_taken() {
    let log = &mut Log::default();
    let failed: Failed<Job, JobEvent, &str> = idle(log).go(FailAt("when"), log).err().unwrap();
    let Failed::Error { state: mut job @ Job::Busy(_), error: "when" } = failed else {
        panic!("the wrong failure");
    };
    job.update(ms(0), NEVER, log).unwrap();
    assert_eq!(log.take(), "exit", "the pending event is dropped");
}

#[test]
fn only_methods_that_can_fail_say_so() {
    let log = &mut Log::default();
    let mut idle: JobIdle = idle(log);
    let refused: Result<(), Failed<JobState, JobEvent, &str>> = idle.poke(0, NEVER, log);
    assert!(
        matches!(refused, Err(Failed::Refused(refused)) if matches!(refused.event, JobEvent::Poke(0)))
    );
    let failed = idle.poke(1, FailAt("poke"), log);
    assert!(matches!(failed, Err(Failed::Error { state: JobState::Idle, error: "poke" })));
    let _: JobEnded = idle.skip(NEVER, log);
}

#[test]
fn a_timer_whose_arm_fails_stays_due() {
    let log = &mut Log::default();
    let mut job = Job::from(Job::in_busy("data".into(), true, NEVER, log));
    let result: Result<(), &str> = job.update(ms(15), FailAt("timer"), log);
    assert_eq!((result, job.next_deadline()), (Err("timer"), Some(ms(0))));
    assert_eq!(job.update(ms(0), FailAt("update"), log), Err("update"));
    job.update(ms(0), NEVER, log).unwrap();
    assert_eq!((job.state(), log.take().as_str()), (JobState::Ended, "timer"));
}

#[test]
fn a_failure_converts_with_from_and_is_an_error_itself() {
    state_machine! {
        machine Parser {
            type Error = Box<dyn std::error::Error>;
            events { Feed(text: &'static str) }
            state Empty { on Feed(text) => Full { number: text.parse()? } }
            state Full { number: u8, on Feed => Empty }
        }
        machine Strict(text: &str) {
            type Error = std::num::ParseIntError;
            events { Check }
            state Only { when text.parse::<u8>()? > 0 => Only, on Check }
        }
    }
    let failed: Failed<ParserEmpty, ParserEvent, _> = Parser::start().feed("x").err().unwrap();
    let Failed::Error { state, error } = failed else { panic!("refused") };
    assert!(error.is::<std::num::ParseIntError>());
    assert_eq!(state.feed("7").unwrap().number, 7);

    let cause = Strict::new("x").err().unwrap();
    let failed = Strict::new("0").unwrap().handle(StrictEvent::Check, "x").unwrap_err();
    let error: Box<dyn std::error::Error> = failed.into();
    let told = error.source().map_or(error.to_string(), ToString::to_string);
    assert!(told.contains(&cause.to_string()), "{told}");
}

state_machine! {
    machine Link(fail: FailAt, log: &mut Log) {
        type Error = &'static str;
        events { Upgrade(bonus: u32), Reset(socket: Token) }
        attempts: u32 = 0,
        on Reset(socket) => Plain { socket },

        state Plain {
            socket: Token,
            exit { log.note("-Plain") }
            on Upgrade(bonus) => move Secure { tls: handshake(socket, bonus, attempts, fail)? } else Closed,
        }
        state Secure { tls: (Token, u32), enter { log.note("+Secure") } }
        state Closed { enter { log.note("+Closed") } exit { log.note("-Closed") } }
    }
}

fn handshake(
    socket: Token,
    bonus: u32,
    attempts: &mut u32,
    fail: FailAt,
) -> Result<(Token, u32), &'static str> {
    *attempts += 1;
    fail.step("handshake")?;
    Ok((socket, bonus))
}

#[test]
fn move_consumes_fields_and_runs_no_hook_of_the_else_state() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let mut link = Link::new(ledger.token(1), NEVER, log);
    link.handle(LinkEvent::Upgrade(9), NEVER, log).unwrap();
    assert_eq!((log.take().as_str(), ledger.alive()), ("-Plain, +Secure", 1));
    assert!(matches!(link, Link::Secure(s) if (s.tls.0.id, s.tls.1, s.attempts) == (1, 9, 1)));
}

#[test]
fn a_failed_move_enters_the_else_state() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let plain = Link::start(ledger.token(1), NEVER, log);
    let result: Result<LinkSecure, Failed<Link, LinkEvent, &str>> =
        plain.upgrade(9, FailAt("handshake"), log);
    assert!(
        matches!(result, Err(Failed::Error { state: Link::Closed(closed), .. }) if closed.attempts == 1)
    );
    assert_eq!((log.take().as_str(), ledger.alive()), ("-Plain, +Closed", 0));
}

#[test]
fn a_move_needs_no_expression_and_its_states_can_start_in_history() {
    state_machine! {
        machine M {
            events { Go, Next, Back }
            on Back => Start,
            state Start { on Go => move Good else Bad, on Next => Bad }
            state Good { initial history Good, state First { on Next => Second } state Second }
            state Bad { initial history Bad, state Third { on Next => Fourth } state Fourth }
        }
    }
    use MEvent::{Back, Go, Next};
    let mut m = M::new();
    let states = [Go, Next, Back, Next, Next, Back, Go].map(|event| {
        m.handle(event).unwrap();
        m.state().name()
    });
    assert_eq!(states, ["First", "Second", "Start", "Third", "Fourth", "Start", "Second"]);
}

#[test]
fn a_failed_update_owes_the_rest_of_its_time() {
    state_machine! {
        machine M(fail: FailAt) {
            type Error = &'static str;
            after 100ms => End,
            state A { after 10ms do { fail.step("timer")?; } }
            final state End
        }
    }
    let mut m = M::new(NEVER);
    m.update(ms(50), FailAt("timer")).unwrap_err();
    m.update(ms(0), NEVER).unwrap();
    assert_eq!(m.next_deadline(), Some(ms(50)));
}
