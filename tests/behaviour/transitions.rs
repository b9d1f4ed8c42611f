//! What a transition runs, and which states it leaves.

use crate::support::{Log, ms};
use fsm_core::{Cause, Change, state_machine};

state_machine! {
    machine Tree(log: &mut Log) {
        events { Across, Sibling, Stay, Own, Ancestor, Inside, Reenter, Deeper, Back }

        state Left {
            enter { log.note("+Left") }
            exit { log.note("-Left") }
            on Inside => B,
            on Reenter => reenter B,

            state Inner {
                enter { log.note("+Inner") }
                exit { log.note("-Inner") }

                state A {
                    enter { log.note("+A") }
                    exit { log.note("-A") }
                    on Across => D,
                    on Sibling => B,
                    on Stay do { log.note("stay") }
                    on Own => A,
                    on Ancestor => Inner,
                    after 100ms do { log.note("timer") }
                }
                state B {
                    enter { log.note("+B") }
                    exit { log.note("-B") }
                    on Deeper => Right,
                }
            }
        }
        state Right {
            enter { log.note("+Right") }
            exit { log.note("-Right") }
            on Back => Left,

            state C { on Deeper => Deep }
            state Deep {
                enter { log.note("+Deep") }
                initial E,
                state D { enter { log.note("+D") } }
                state E { on Deeper => D }
            }
        }
    }
}

fn trace_of(event: TreeEvent) -> String {
    let mut tree = Tree::new(&mut Log::default());
    let log = &mut Log::default();
    tree.handle(event, log).unwrap();
    log.take()
}

#[test]
fn starting_runs_each_enter_hook_once_and_arms_the_timers() {
    let log = &mut Log::default();
    let tree = Tree::new(log);
    assert_eq!(log.take(), "+Left, +Inner, +A");
    assert_eq!(tree.next_deadline(), Some(ms(100)));
}

#[test]
fn exits_run_inside_out_and_entries_outside_in() {
    assert_eq!(trace_of(TreeEvent::Across), "-A, -Inner, -Left, +Right, +Deep, +D");
}

#[test]
fn the_group_around_source_and_target_is_not_left() {
    assert_eq!(trace_of(TreeEvent::Sibling), "-A, +B");
}

#[test]
fn targeting_an_ancestor_enters_it_anew() {
    assert_eq!(trace_of(TreeEvent::Ancestor), "-A, -Inner, +Inner, +A");
}

#[test]
fn a_group_leaves_itself_only_if_it_says_reenter() {
    assert_eq!(trace_of(TreeEvent::Inside), "-A, -Inner, +Inner, +B");
    assert_eq!(trace_of(TreeEvent::Reenter), "-A, -Inner, -Left, +Left, +Inner, +B");
}

#[test]
fn only_an_arm_with_a_target_runs_hooks_and_restarts_timers() {
    let log = &mut Log::default();
    let mut tree = Tree::new(&mut Log::default());
    tree.update(ms(60), log);
    tree.handle(TreeEvent::Stay, log).unwrap();
    assert_eq!((log.take().as_str(), tree.next_deadline()), ("stay", Some(ms(40))));
    tree.handle(TreeEvent::Own, log).unwrap();
    assert_eq!((log.take().as_str(), tree.next_deadline()), ("-A, +A", Some(ms(100))));
}

#[test]
fn without_history_every_level_starts_over() {
    use TreeEvent::{Across, Back, Deeper, Sibling};
    let log = &mut Log::default();
    let mut tree = Tree::new(log);
    let states = [Across, Back, Sibling, Deeper, Deeper, Deeper, Back].map(|event| {
        tree.handle(event, log).unwrap();
        tree.state().name()
    });
    assert_eq!(states, ["D", "A", "B", "C", "E", "D", "A"]);
}

#[test]
fn a_transition_runs_its_parts_in_order() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go }
            changed(_) { log.note("changed") }
            state A {
                exit { log.note("exit") }
                on Go if log.pass("guard", true) do { log.note("block") }
                    => B { second: log.pass("second", 2), first: log.pass("first", 1) }
            }
            state B {
                first: u64,
                second: u64,
                sum: u64 = log.pass("default", *first + *second),
                enter { log.note("enter") }
                after log.pass("timer", ms(*sum)) => A,
            }
        }
    }
    let mut m = M::new(&mut Log::default());
    let log = &mut Log::default();
    m.handle(MEvent::Go, log).unwrap();
    assert_eq!(log.take(), "guard, block, second, first, default, exit, timer, enter, changed");
    assert_eq!(m.next_deadline(), Some(ms(3)));
}

#[test]
fn changed_tells_from_to_and_cause() {
    state_machine! {
        machine M(changes: &mut Vec<Change<MState>>) {
            events { Go, Stay }
            changed(change) { changes.push(change) }
            state A { on Go => B, on Stay }
            state B { when true => C }
            state C { after 1s => Job }
            state Job {
                done => End,
                state D { every 1s => Worked }
                final state Worked
            }
            final state End
        }
    }
    let changes = &mut Vec::new();
    let mut m = M::new(changes);
    m.handle(MEvent::Stay, changes).unwrap();
    m.handle(MEvent::Go, changes).unwrap();
    m.update(ms(2_000), changes);

    use MState::{A, B, C, D, End, Worked};
    let seen: Vec<_> =
        changes.iter().map(|change| (change.from, change.to, change.cause)).collect();
    let expected = [
        (None, A, Cause::Start),
        (Some(A), B, Cause::Event("Go")),
        (Some(B), C, Cause::When),
        (Some(C), D, Cause::After),
        (Some(D), Worked, Cause::Every),
        (Some(Worked), End, Cause::Done),
    ];
    assert_eq!(seen, expected);
    let causes = expected.map(|(.., cause)| cause.to_string());
    assert_eq!(causes, ["start", "Go", "when", "after", "every", "done"]);
}

#[test]
fn changed_hooks_run_on_the_way_to_the_new_leaf() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go }
            changed(_) { log.note("machine") }
            state Group {
                changed(_) { log.note("group") }
                state A { changed(_) { log.note("a") } on Go => B }
                state B { changed(Change { to, .. }) { log.note(to) } on Go => End }
            }
            final state End
        }
    }
    let log = &mut Log::default();
    let a = M::start(log);
    assert_eq!(log.take(), "machine, group, a");
    let b = a.go(log);
    assert_eq!(log.take(), "machine, group, B");
    let _: MEnd = b.go(log);
    assert_eq!(log.take(), "machine");
}
