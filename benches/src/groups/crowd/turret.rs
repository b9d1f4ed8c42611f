//! A second kind of enemy, on which nothing was tuned: a group, state data, `every`, a 64-byte body.

use super::{Dice, FRAME, Species, count_down, nanos};
use fsm_core::state_machine;
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
use std::time::Duration;

const LOCK: Duration = Duration::from_millis(400);
const SHOT: Duration = Duration::from_millis(300);
const RELOAD: Duration = Duration::from_millis(1500);

state_machine! {
    #[fsm(crowd)]
    pub machine Turret(me: &mut Body, range: &mut Range) {
        state Manned {
            state Scanning {
                when me.has_target() => Locking,
                update(dt) { me.turn(dt) }
            }
            state Locking { after 400ms => Firing { shots: 4 } }
            state Firing {
                shots: u8,
                every 300ms do { me.fire(range); *shots -= 1 }
                    => match *shots { 0 => Cooling, _ => stay }
            }
        }
        state Cooling {
            when me.is_cool() => Reloading,
            update(dt) { me.cool(dt) }
        }
        state Reloading { after 1500ms do { me.pick_target() } => Manned }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Range {
    damage: u64,
}

#[derive(Clone, Copy)]
pub struct Body {
    angle: f32,
    target: f32,
    heat: f32,
    dice: Dice,
    hits: [u32; 12],
}

impl Body {
    fn has_target(&self) -> bool {
        self.angle >= self.target
    }

    fn pick_target(&mut self) {
        (self.angle, self.target) = (0.0, self.dice.around(3.0));
    }

    fn turn(&mut self, dt: Duration) {
        self.angle += 2.0 * dt.as_secs_f32();
    }

    fn fire(&mut self, range: &mut Range) {
        self.heat += self.dice.around(0.5);
        self.hits[(self.dice.unit() * 12.0) as usize] += 1;
        range.damage += 1;
    }

    fn is_cool(&self) -> bool {
        self.heat < 0.5
    }

    fn cool(&mut self, dt: Duration) {
        self.heat -= self.heat * 1.5 * dt.as_secs_f32();
    }
}

pub struct Peer(Body);

#[statig::state_machine(initial = "State::scanning()")]
impl Peer {
    #[state]
    fn scanning(&mut self, event: &Duration) -> Outcome {
        if self.0.has_target() {
            return Outcome::Transition(State::locking(nanos(LOCK - *event)));
        }
        self.0.turn(*event);
        Outcome::Handled
    }

    #[state]
    fn locking(left: &mut u64, event: &Duration) -> Outcome {
        let Some(rest) = count_down(left, *event) else { return Outcome::Handled };
        Outcome::Transition(State::firing(nanos(SHOT - rest), 4))
    }

    #[state]
    fn firing(
        &mut self,
        left: &mut u64,
        shots: &mut u8,
        context: &mut Range,
        event: &Duration,
    ) -> Outcome {
        let Some(rest) = count_down(left, *event) else { return Outcome::Handled };
        self.0.fire(context);
        (*left, *shots) = (nanos(SHOT - rest), *shots - 1);
        if *shots > 0 {
            return Outcome::Handled;
        }
        self.0.cool(rest);
        Outcome::Transition(State::cooling())
    }

    #[state]
    fn cooling(&mut self, event: &Duration) -> Outcome {
        if self.0.is_cool() {
            return Outcome::Transition(State::reloading(nanos(RELOAD - *event)));
        }
        self.0.cool(*event);
        Outcome::Handled
    }

    #[state]
    fn reloading(&mut self, left: &mut u64, event: &Duration) -> Outcome {
        let Some(rest) = count_down(left, *event) else { return Outcome::Handled };
        self.0.pick_target();
        self.0.turn(rest);
        Outcome::Transition(State::scanning())
    }
}

type Outcome = statig::Outcome<State>;

impl Species for Range {
    type Body = Body;
    type Machine = Turret;
    type Crowd = TurretCrowd;
    type Peer = InitializedStateMachine<Peer>;

    /// Played for part of a cycle, so that the states are mixed.
    fn born(&mut self, dice: Dice) -> (Turret, Body, Self::Peer) {
        let mut body = Body { angle: 0.0, target: 0.0, heat: 0.0, dice, hits: [0; 12] };
        body.pick_target();
        let age = (body.dice.unit() * 340.0) as usize;
        let mut peer = Peer(body).uninitialized_state_machine().init_with_context(self);
        let mut machine = Turret::new(&mut body, self);
        for _ in 0..age {
            self.update_lone(&mut machine, &mut body, FRAME);
            self.update_peer(&mut peer, FRAME);
        }
        (machine, body, peer)
    }

    fn update_crowd(&mut self, crowd: &mut TurretCrowd, dt: Duration) {
        crowd.update(dt, self);
    }

    #[inline]
    fn update_lone(&mut self, machine: &mut Turret, body: &mut Body, dt: Duration) {
        machine.update(dt, body, self);
    }

    #[inline]
    fn update_peer(&mut self, peer: &mut Self::Peer, dt: Duration) {
        peer.handle_with_context(&dt, self);
    }

    fn peer_body(peer: &Self::Peer) -> &Body {
        &peer.inner().0
    }

    fn digest(&self, body: &Body) -> u64 {
        let words = [body.angle.to_bits(), body.heat.to_bits()].into_iter().chain(body.hits);
        words.map(u64::from).sum::<u64>() ^ self.damage
    }
}
