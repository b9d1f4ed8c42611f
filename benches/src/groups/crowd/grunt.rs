//! An enemy of four states with a 32-byte body. Two states wait on a timer, and two move.

use super::{Dice, Species};
use fsm_core::state_machine;
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
use std::time::Duration;

state_machine! {
    #[fsm(crowd)]
    pub machine Grunt(me: &mut Body, field: &mut Field) {
        state Idle { after me.wait() do { me.set_out(field) } => Patrol }
        state Patrol {
            when me.has_arrived() do { me.set_out(field) } => Chase,
            update(dt) { me.walk(dt) }
        }
        state Chase {
            when me.has_arrived() do { me.halt(field) } => Attack,
            update(dt) { me.run(dt) }
        }
        state Attack { after me.wait() do { me.strike(field) } => Idle }
    }
}

/// The mean stay in a state that moves and in one that waits, in seconds, and the damage done.
#[derive(Clone, Copy)]
pub struct Field {
    pub moving: f32,
    pub waiting: f32,
    pub damage: u64,
}

#[derive(Clone, Copy)]
pub struct Body {
    pos: [f32; 2],
    velocity: [f32; 2],
    /// Seconds of travel left, or the length of the wait.
    span: f32,
    stamina: f32,
    strength: u32,
    dice: Dice,
}

impl Body {
    pub fn wait(&self) -> Duration {
        Duration::from_micros((self.span * 1e6) as u64)
    }

    pub fn has_arrived(&self) -> bool {
        self.span <= 0.0
    }

    pub fn set_out(&mut self, field: &Field) {
        self.span = self.dice.around(field.moving);
        self.velocity = [self.dice.around(2.0) - 2.0, self.dice.around(2.0) - 2.0];
    }

    pub fn halt(&mut self, field: &Field) {
        self.span = self.dice.around(field.waiting);
    }

    pub fn strike(&mut self, field: &mut Field) {
        field.damage += u64::from(self.strength);
        self.halt(field);
    }

    pub fn walk(&mut self, dt: Duration) {
        let dt = dt.as_secs_f32();
        self.pos = [0, 1].map(|axis| self.pos[axis] + self.velocity[axis] * dt);
        self.span -= dt;
    }

    pub fn run(&mut self, dt: Duration) {
        self.walk(dt);
        self.stamina -= dt.as_secs_f32();
    }
}

pub struct Peer(Body);

#[statig::state_machine(initial = "State::patrol()", state(derive(Clone)))]
impl Peer {
    #[state]
    fn idle(&mut self, left: &mut u64, context: &mut Field, event: &Duration) -> Outcome {
        let Some(rest) = super::count_down(left, *event) else { return Outcome::Handled };
        self.0.set_out(context);
        self.0.walk(rest);
        Outcome::Transition(State::patrol())
    }

    #[state]
    fn patrol(&mut self, context: &mut Field, event: &Duration) -> Outcome {
        if !self.0.has_arrived() {
            self.0.walk(*event);
            return Outcome::Handled;
        }
        self.0.set_out(context);
        self.0.run(*event);
        Outcome::Transition(State::chase())
    }

    #[state]
    fn chase(&mut self, context: &mut Field, event: &Duration) -> Outcome {
        if !self.0.has_arrived() {
            self.0.run(*event);
            return Outcome::Handled;
        }
        self.0.halt(context);
        Outcome::Transition(State::attack(super::nanos(self.0.wait() - *event)))
    }

    #[state]
    fn attack(&mut self, left: &mut u64, context: &mut Field, event: &Duration) -> Outcome {
        let Some(rest) = super::count_down(left, *event) else { return Outcome::Handled };
        self.0.strike(context);
        Outcome::Transition(State::idle(super::nanos(self.0.wait() - rest)))
    }
}

type Outcome = statig::Outcome<State>;

impl Species for Field {
    type Body = Body;
    type Machine = Grunt;
    type Crowd = GruntCrowd;
    type Peer = InitializedStateMachine<Peer>;

    /// Partway through a stay, in a state chosen by its share of the time. If none waits, all patrol.
    fn born(&mut self, mut dice: Dice) -> (Grunt, Body, Self::Peer) {
        let moves = dice.unit() * (self.moving + self.waiting) < self.moving;
        let (is_first, share) = (dice.unit() < 0.5 || self.waiting == 0.0, dice.unit());
        let span = share * dice.around(if moves { self.moving } else { self.waiting }) + 0.001;
        let (pos, velocity) = ([0.0; 2], [1.0, 0.5]);
        let mut body = Body { pos, velocity, span, stamina: 100.0, strength: 3, dice };
        let left = super::nanos(body.wait());
        let (machine, state) = match (moves, is_first) {
            (false, true) => (Grunt::in_idle(&mut body, self).into(), State::idle(left)),
            (true, true) => (Grunt::in_patrol(&mut body, self).into(), State::patrol()),
            (true, false) => (Grunt::in_chase(&mut body, self).into(), State::chase()),
            (false, false) => (Grunt::in_attack(&mut body, self).into(), State::attack(left)),
        };
        let mut peer = Peer(body).uninitialized_state_machine();
        *peer.state_mut() = state;
        (machine, body, peer.init_with_context(self))
    }

    fn update_crowd(&mut self, crowd: &mut GruntCrowd, dt: Duration) {
        crowd.update(dt, self);
    }

    #[inline]
    fn update_lone(&mut self, machine: &mut Grunt, body: &mut Body, dt: Duration) {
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
        let floats = [body.pos[0], body.pos[1], body.span, body.stamina];
        floats.iter().map(|float| u64::from(float.to_bits())).sum::<u64>() ^ self.damage
    }
}
