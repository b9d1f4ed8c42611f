//! Three regions of a game character. `Hit` moves two of them at once, and `Fire` asks about another.

use super::player;
use crate::events::random_and_cycle;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use HeroEvent::{Die, Fire, Hit, Jump, Land, Reload, Respawn, Shield};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Score {
    jumps: u64,
    shots: u64,
    blocks: u64,
    deaths: u64,
}

fsm_core::state_machine! {
    machine Hero(score: &mut Score) {
        #[derive(Clone, Copy)]
        events { Jump, Land, Fire, Reload, Shield, Hit, Die, Respawn }

        parallel state Alive {
            on Die do { score.deaths += 1 } => Dead,

            state Legs {
                state Ground { on Jump => Air }
                state Air { enter { score.jumps += 1 } on Land | Hit => Ground }
            }
            state Gun {
                state Loaded { on Fire in Ground do { score.shots += 1 } => Empty }
                state Empty { on Reload => Loaded }
            }
            state Guard {
                state Down { on Shield => Up }
                state Up { on Hit do { score.blocks += 1 } => Down }
            }
        }
        state Dead { on Respawn => Alive }
    }
}

#[derive(Default)]
struct Alive {
    in_air: bool,
    is_empty: bool,
    is_guarded: bool,
}

#[inline(always)]
fn by_hand(hero: &mut Option<Alive>, event: HeroEvent, score: &mut Score) -> Result<(), HeroEvent> {
    match (&mut *hero, event) {
        (Some(alive), Jump) if !alive.in_air => {
            alive.in_air = true;
            score.jumps += 1;
        }
        (Some(alive), Land) if alive.in_air => alive.in_air = false,
        (Some(alive), Fire) if !alive.is_empty && !alive.in_air => {
            score.shots += 1;
            alive.is_empty = true;
        }
        (Some(alive), Reload) if alive.is_empty => alive.is_empty = false,
        (Some(alive), Shield) if !alive.is_guarded => alive.is_guarded = true,
        (Some(alive), Hit) if alive.in_air || alive.is_guarded => {
            if alive.is_guarded {
                score.blocks += 1;
            }
            (alive.in_air, alive.is_guarded) = (false, false);
        }
        (Some(_), Die) => {
            score.deaths += 1;
            *hero = None;
        }
        (None, Respawn) => *hero = Some(Alive::default()),
        _ => return Err(event),
    }
    Ok(())
}

pub fn rows(effort: Effort) -> [Row; 2] {
    let cycle = [Jump, Land, Fire, Shield, Jump, Hit, Reload, Respawn, Fire, Die, Respawn];
    random_and_cycle(effort, &cycle).map(|(input, events)| {
        let mut score = Score::default();
        let ours = player(
            OURS,
            &events,
            (Hero::new(&mut score), score),
            #[inline(always)]
            |(hero, score), event| _ = hero.handle(event, score),
            |(hero, score)| (hero.is(HeroState::Air), *score),
        );
        let by_hand = player(
            BY_HAND,
            &events,
            (Some(Alive::default()), score),
            #[inline(always)]
            |(hero, score), event| _ = by_hand(hero, event, score),
            |(hero, score)| (hero.as_ref().is_some_and(|alive| alive.in_air), *score),
        );
        let figures = race(effort.rounds(), events.len(), vec![ours, by_hand]);
        let targets = [Target::WithinPercent(5.0)];
        Row::new("Three regions", "ns per event", figures, &targets).on(input)
    })
}
