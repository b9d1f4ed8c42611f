//! One machine with every kind of thing that a save holds.
//!
//! The fixtures were saved from it. Its states, fields and timers stay as they are.

use fsm_core::state_machine;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub type Log = Vec<String>;

state_machine! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    #[fsm(defer = 3)]
    pub machine Hero(log: &mut Log) {
        #[derive(Debug, Clone)]
        events {
            Go, Fight, Jump, Fire, Jam, Sleep, Wake, Back, Menu, Close, Quit,
            Stun(time: Duration), Gift(item: String, count: u8), Bless,
        }

        gold: u32 = 0,
        every 10s do { *gold = gold.wrapping_add(1); log.push(format!("gold {gold}")) }
        changed(change) { log.push(format!("{:?} -> {} by {}", change.from, change.to, change.cause)) }

        state Awake {
            on Sleep => Asleep,
            on Quit => Gone,
            exit { log.push("exit Awake".into()) }

            state Active {
                on Stun(time) => push Stunned { left: time },
                on Menu => push Browsing,
                pause { log.push("pause Active".into()) }
                resume { log.push("resume Active".into()) }
                exit { log.push("exit Active".into()) }

                state Patrol {
                    on Fight => Combat,
                    on Gift(item, count) do { log.push(format!("got {count} {item}")) }
                    on Bless do { log.push("blessed".into()) }

                    state Rest {
                        after 2s => Walk { pace: Duration::from_millis(400) },
                        after 0s do { log.push("sit".into()) }
                        on Go => Walk { pace: Duration::ZERO },
                    }
                    state Walk {
                        steps: u32 = 0,
                        pace: Duration = Duration::from_millis(250),
                        every pace do { *steps = steps.wrapping_add(1); log.push(format!("step {steps}")) }
                        after Duration::from_millis(1_500 + u64::from(*steps)) => Rest,
                        when *steps > 5 => Rest,
                        update(dt) { log.push(format!("walk {dt:?}")) }
                    }
                }
                parallel state Combat {
                    defer Gift | Bless,
                    on Back => history Patrol,

                    state Legs {
                        state Ground { on Jump => Air }
                        state Air { after 700ms => Ground }
                    }
                    state Weapon {
                        state Working {
                            on Jam => push Jammed,
                            state Ready { on Fire => Firing }
                            state Firing {
                                shots: u8 = 0,
                                every 300ms do { *shots = shots.wrapping_add(1); log.push(format!("shot {shots}")) }
                                after 1s => Ready,
                                exit { log.push("exit Firing".into()) }
                            }
                        }
                        state Jammed { after 1.2s => pop }
                    }
                }
            }
            state Stunned {
                left: Duration,
                after left => pop,
                on Stun(time) do { *left = left.saturating_add(time) }
                on Menu => push Browsing,
                defer Gift,
                exit { log.push("exit Stunned".into()) }
            }
            state Browsing {
                on Close => pop,
                on Stun(time) => push Stunned { left: time },
                exit { log.push("exit Browsing".into()) }
            }
        }
        state Asleep {
            on Wake => deep history Combat,
            on Back => history Active,
            enter { log.push("enter Asleep".into()) }
        }
        final state Gone
    }
}

#[derive(Clone, Debug)]
pub enum Step {
    Send(HeroEvent),
    Pass(Duration),
}

impl Step {
    pub fn millis(millis: u64) -> Self {
        Self::Pass(Duration::from_millis(millis))
    }

    pub fn random(random: &mut fastrand::Rng) -> Self {
        use HeroEvent::*;
        let time = Duration::from_millis(100 * random.u64(..12));
        let gift = Gift("gem".into(), random.u8(..));
        let events = [
            Go,
            Fight,
            Fight,
            Jump,
            Fire,
            Jam,
            Sleep,
            Wake,
            Back,
            Menu,
            Close,
            Stun(time),
            gift,
            Bless,
        ];
        match random.u32(..400) {
            0 => Self::Send(Quit),
            1..100 => Self::Pass(time),
            100..130 => Self::Pass(Duration::from_nanos(random.u64(..3_000_000_000))),
            _ => Self::Send(random.choice(events).unwrap()),
        }
    }
}

/// All that can be seen of the hero during the steps.
pub fn play(hero: &mut Hero, steps: &[Step]) -> Log {
    let mut log = Log::new();
    for step in steps.iter().cloned() {
        match step {
            Step::Pass(time) => hero.update(time, &mut log),
            Step::Send(event) => {
                if let Err(refused) = hero.handle(event, &mut log) {
                    log.push(refused.to_string());
                }
            }
        }
        log.push(format!("in {}, next {:?}", hero.state(), hero.next_deadline()));
    }
    log
}

pub fn after(steps: &[Step]) -> Hero {
    let mut hero = Hero::new(&mut Log::new());
    play(&mut hero, steps);
    hero
}

/// Ends two interrupts deep, over a parallel state with an interrupt of its own, history and
/// deferred events.
pub fn script() -> Vec<Step> {
    use {HeroEvent::*, Step::Send};
    vec![
        Step::millis(2_500),
        Send(Fight),
        Send(Fire),
        Step::millis(350),
        Send(Jump),
        Send(Jam),
        Send(Gift("épée \"II\"".into(), 2)),
        Send(Bless),
        Step::millis(200),
        Send(Stun(Duration::from_millis(900))),
        Step::Pass(Duration::from_nanos(1)),
        Send(Menu),
    ]
}
