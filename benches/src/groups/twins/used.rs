//! A machine that uses another, against the same machine written flat.

use super::player;
use crate::events::random_and_cycle;
use crate::race::{Effort, race};
use crate::row::{OURS, Row, Target};

const FLAT: &str = "written flat";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Body {
    arrows: u8,
    fired: u64,
}

mod weapon {
    fsm_core::state_machine! {
        #[fsm(export)]
        pub machine Weapon(ammo: &mut u8) {
            events { Draw, Fire(power: u8) }

            shots: u32 = 0,

            state Ready { when *ammo == 0 => Empty { fired: *shots }, on Draw => Drawn }
            state Drawn {
                on Fire(power) if power > 0 do { *ammo -= 1; *shots += u32::from(power) } => Ready,
            }
            final state Empty { fired: u32 }
        }
    }
}

fsm_core::state_machine! {
    machine Used(me: &mut Body) {
        #[derive(Clone, Copy)]
        events { See, Lose }

        state Patrol { on See do { me.arrows = 2 } => Combat }
        state Combat {
            use weapon::Weapon(&mut me.arrows),
            on Lose => Patrol,
            done Empty { fired } do { me.fired += u64::from(*fired) } => Patrol,
        }
    }

    machine Flat(me: &mut Body) {
        #[derive(Clone, Copy)]
        events { See, Lose, Draw, Fire(power: u8) }

        state Patrol { on See do { me.arrows = 2 } => Combat }
        state Combat {
            shots: u32 = 0,
            on Lose => Patrol,
            done Empty { fired } do { me.fired += u64::from(*fired) } => Patrol,

            state Ready { when me.arrows == 0 => Empty { fired: *shots }, on Draw => Drawn }
            state Drawn {
                on Fire(power) if power > 0
                    do { me.arrows -= 1; *shots += u32::from(power) } => Ready,
            }
            final state Empty { fired: u32 }
        }
    }
}

const fn flat(event: UsedEvent) -> FlatEvent {
    match event {
        UsedEvent::See => FlatEvent::See,
        UsedEvent::Lose => FlatEvent::Lose,
        UsedEvent::Draw => FlatEvent::Draw,
        UsedEvent::Fire(power) => FlatEvent::Fire(power),
    }
}

pub fn rows(effort: Effort) -> [Row; 2] {
    use UsedEvent::{Draw, Fire, Lose, See};
    let cycle = [See, Draw, Fire(0), Fire(3), Draw, Fire(1), See, Draw, Lose];
    random_and_cycle(effort, &cycle).map(|(input, events)| {
        let flat_events: Vec<_> = events.iter().copied().map(flat).collect();
        let mut body = Body::default();
        let ours = player(
            OURS,
            &events,
            (Used::new(&mut body), body),
            #[inline(always)]
            |(archer, body), event| _ = archer.handle(event, body),
            |(archer, body)| (archer.state().name(), *body),
        );
        let twin = player(
            FLAT,
            &flat_events,
            (Flat::new(&mut body), body),
            #[inline(always)]
            |(archer, body), event| _ = archer.handle(event, body),
            |(archer, body)| (archer.state().name(), *body),
        );
        let figures = race(effort.rounds(), events.len(), vec![ours, twin]);
        let targets = [Target::Times(0.98, FLAT)];
        Row::new("A used machine", "ns per event", figures, &targets).on(input)
    })
}
