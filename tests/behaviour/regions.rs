//! Parallel states.

#![deny(unreachable_code)]

use crate::support::{Ledger, Log, Token, ms};
use fsm_core::state_machine;

state_machine! {
    machine Player(log: &mut Log) {
        events { Jump, Land, Fire, Both(text: String), Stomp, Clash, Hide, Die, Spawn, Recall, Pause }

        state Lobby { on Spawn => Air & Firing, on Recall => deep history Alive }
        parallel state Alive {
            enter { log.note("+Alive") }
            exit { log.note("-Alive") }
            on Die => Lobby,
            on Hide => Lobby,
            on Jump do { log.note("outer jump") }
            on Both do { log.note("never") }
            on Pause => push Paused,

            state Movement {
                state Ground {
                    enter { log.note("+Ground") }
                    exit { log.note("-Ground") }
                    on Jump => Air,
                    on Both(text) if log.pass("guard 1", true) do { log.note(text + "1") } => Air,
                    on Stomp => reenter Firing,
                    on Clash do { log.note("first wins") } => Lobby,
                }
                state Air {
                    enter { log.note("+Air") }
                    on Land => Ground,
                    after 30ms => Ground,
                }
            }
            state Weapon {
                state Ready {
                    enter { log.note("+Ready") }
                    exit { log.note("-Ready") }
                    on Fire in Ground => Firing,
                    on Both(text) if log.pass("guard 2", true) do { log.note(text + "2") } => Firing,
                    on Clash do { log.note("second loses") } => Firing,
                    on Hide => Firing,
                }
                state Firing { enter { log.note("+Firing") } after 50ms => Ready }
            }
        }
        state Paused { on Pause => pop }
    }
}

use PlayerEvent::{Both, Clash, Die, Fire, Hide, Jump, Land, Pause, Recall, Spawn, Stomp};

fn play(events: impl IntoIterator<Item = PlayerEvent>) -> (Player, String) {
    let log = &mut Log::default();
    let mut player = Player::from(Player::in_alive(log));
    for event in events {
        log.take();
        player.handle(event, log).unwrap();
    }
    (player, log.take())
}

fn active(player: &Player) -> String {
    let active = PlayerState::ALL.iter().filter(|&&state| player.is(state));
    active.map(|state| state.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_region_is_active_and_the_parallel_state_is_the_leaf() {
    let (player, _) = play([]);
    assert_eq!(active(&player), "Alive Movement Ground Weapon Ready");
    assert_eq!(player.state(), PlayerState::Alive);
}

#[test]
fn a_joint_step_runs_guards_then_blocks_then_exits_then_entries() {
    let (_, trace) = play([Both("block ".into())]);
    assert_eq!(trace, "guard 1, guard 2, block 1, block 2, -Ready, -Ground, +Air, +Firing");
}

#[test]
fn a_region_that_takes_nothing_passes_the_event_outwards() {
    assert_eq!(play([Jump]).1, "outer jump, -Ground, +Air");
}

#[test]
fn in_a_conflict_the_earlier_region_wins() {
    assert_eq!(play([Clash]).1, "first wins, -Ready, -Ground, -Alive");
}

#[test]
fn in_a_conflict_the_inner_arm_wins() {
    assert_eq!(active(&play([Hide]).0), "Alive Movement Ground Weapon Firing");
}

#[test]
fn crossing_regions_enters_the_parallel_state_anew() {
    assert_eq!(play([Stomp]).1, "-Ready, -Ground, -Alive, +Alive, +Ground, +Firing");
}

#[test]
fn a_target_names_places_in_several_regions() {
    assert_eq!(play([Die, Spawn]).1, "+Alive, +Air, +Firing");
}

#[test]
fn in_asks_about_another_region() {
    let (mut player, _) = play([Jump]);
    player.handle(Fire, &mut Log::default()).unwrap_err();
    assert!(play([Jump, Land, Fire]).0.is(PlayerState::Firing));
}

#[test]
fn deep_history_restores_every_region() {
    assert_eq!(active(&play([Fire, Jump, Die, Recall]).0), "Alive Movement Air Weapon Firing");
}

#[test]
fn pushing_from_a_parallel_state_freezes_every_region() {
    let log = &mut Log::default();
    let (mut player, _) = play([Fire, Jump]);
    player.update(ms(20), log);
    player.handle(Pause, log).unwrap();
    player.update(ms(1_000), log);
    player.handle(Pause, log).unwrap();
    assert_eq!(player.next_deadline(), Some(ms(10)));
    player.update(ms(30), log);
    assert_eq!(log.take(), "+Ground, +Ready");
}

#[test]
fn a_move_inside_the_regions_borrows_the_struct() {
    let log = &mut Log::default();
    let mut alive: PlayerAlive = Player::in_alive(log);
    let () = alive.jump(log);
    assert!(matches!(alive.movement, PlayerMovementRegion::Air(_)));
    assert!(matches!(alive.weapon, PlayerWeaponRegion::Ready(_)));
    alive.land(log).unwrap();
    alive.land(log).unwrap_err();
    let _: PlayerLobby = alive.die(log);
}

#[test]
fn regions_have_their_own_data_conditions_hooks_and_interrupts() {
    state_machine! {
        machine M(log: &mut Log, ledger: &Ledger) {
            events { Step, Hold, Stop }
            changed(change) { log.note(format!("{:?}>{}", change.from, change.to)) }
            parallel state Both {
                steps: u32 = 0,
                on Stop => End,
                state Left {
                    on Hold => push Held,
                    state A { key: Token = ledger.token(5), on Step do { *steps += 1 } => B { key } }
                    state B { key: Token, update(dt) { log.note(format!("key {} {dt:?}", key.id)) } }
                    state Held { after 10ms => pop }
                }
                state Right {
                    state C { when *steps > 0 => D }
                    state D { update(dt) { log.note(format!("d {dt:?}")) } }
                }
            }
            final state End
        }
    }
    let (log, ledger) = (&mut Log::default(), &Ledger::default());
    let mut m = M::new(log, ledger);
    m.handle(MEvent::Step, log, ledger).unwrap();
    assert_eq!(log.take(), "None>Both, Some(A)>B, Some(C)>D");
    m.handle(MEvent::Hold, log, ledger).unwrap();
    m.update(ms(25), log, ledger);
    assert_eq!(log.take(), "Some(B)>Held, d 25ms, Some(Held)>B, key 5 15ms");
    m.handle(MEvent::Hold, log, ledger).unwrap();
    assert_eq!(ledger.alive(), 1);
    m.handle(MEvent::Stop, log, ledger).unwrap();
    assert_eq!((log.take().as_str(), ledger.alive()), ("Some(B)>Held, Some(Both)>End", 0));
}

#[test]
fn a_parallel_state_is_done_when_every_nested_region_is() {
    state_machine! {
        machine M {
            events { One, Two, Three }
            parallel state Outer {
                done => End,
                state First { state A { on One => DoneA } final state DoneA }
                parallel state Inner {
                    state Second { state B { on Two => DoneB } final state DoneB }
                    state Third { state C { on Three => DoneC } final state DoneC }
                }
            }
            final state End
        }
    }
    let mut m = M::new();
    let finished = [MEvent::Three, MEvent::One, MEvent::Two].map(|event| {
        m.handle(event).unwrap();
        m.is_finished()
    });
    assert_eq!(finished, [false, false, true]);
}

#[test]
fn a_payload_that_one_region_binds_need_not_be_clone_and_can_borrow() {
    state_machine! {
        machine M<T>(log: &mut Log) {
            events { Give(item: T), Fill(out: &mut u8), Read(text: &str) }
            parallel state Both {
                state Left {
                    state Empty { on Give(item) if log.pass("asked", true) => Full { item } }
                    state Full { item: T, on Fill(out) if *out == 0 do { *out = 7 } }
                    on Read(text) do { log.note(text) }
                }
                state Right {
                    on Give | Fill do { log.note("seen") }
                    on Read(text) if !text.is_empty() do { log.note(text.len()) }
                }
            }
        }
    }
    let (log, ledger, mut out) = (&mut Log::default(), Ledger::default(), 0);
    let mut m = M::new(log);
    for event in [MEvent::Give(ledger.token(1)), MEvent::Fill(&mut out), MEvent::Read("abc")] {
        m.handle(event, log).unwrap();
    }
    assert_eq!((log.take().as_str(), out, ledger.alive()), ("asked, seen, seen, abc, 3", 7, 1));
}

#[test]
fn each_place_of_a_target_gives_its_fields() {
    state_machine! {
        machine M {
            events { Split, Join }
            state Whole { a: String, b: String, on Split => A { a, shared: 1 } & B { text: b } }
            parallel state Both {
                shared: u8,
                state Left { state A { a: String, on Join => Whole { a, b: shared.to_string() } } }
                state Right { state Idle, state B { text: String, on Split => Idle } }
            }
        }
    }
    let both: MBoth = M::start("a".into(), "b".into()).split();
    assert!(matches!(&both.right, MRightRegion::B(b) if b.text == "b"));
    let whole: MWhole = both.join();
    assert_eq!((whole.a.as_str(), whole.b.as_str()), ("a", "1"));
}

#[test]
fn a_match_conflicts_even_if_its_push_is_sure_to_stay() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go }
            on Go do { log.note("outer") } => match () { () => push Menu },
            state Play,
            parallel state Menu {
                state Left { state Up { on Go do { log.note("inner") } => Up } }
                state Right { state Idle }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.handle(MEvent::Go, log).unwrap();
    assert_eq!(log.take(), "outer");
    m.handle(MEvent::Go, log).unwrap();
    assert_eq!(log.take(), "inner");
}
