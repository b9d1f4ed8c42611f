//! The least that storing grunts by state can cost: a `Vec` for each state, written by hand.
//!
//! It keeps a table from ids to places, as a crowd must. Unlike one, it takes frames of one length
//! only and waits of at most 16 of them, and each `Vec` keeps room for the most that it ever held.

use super::grunt::{Body, Field, GruntState};
use super::{FRAME, nanos};
use std::{mem, time::Duration};

const RING: usize = 17;
const PATROL: usize = 0;
const CHASE: usize = 1;
/// A state that waits has a list for each of the coming frames.
const IDLE: usize = 2;
const ATTACK: usize = IDLE + RING;
const LISTS: usize = ATTACK + RING;

struct Member {
    body: Body,
    id: u32,
    /// The nanoseconds that will be left of the frame in which its wait ends.
    rest: u32,
}

pub struct Bare {
    lists: [Vec<Member>; LISTS],
    /// By id: the list in the high byte, and the position.
    places: Vec<u32>,
    frame: usize,
}

impl Bare {
    pub fn new(grunts: impl Iterator<Item = (GruntState, Body)>) -> Self {
        let mut bare = Self { lists: [const { Vec::new() }; LISTS], places: Vec::new(), frame: 0 };
        for (id, (state, body)) in (0..).zip(grunts) {
            let member = Member { body, id, rest: 0 };
            bare.places.push(0);
            match state {
                GruntState::Idle => bare.wait(IDLE, member, 0),
                GruntState::Patrol => bare.push(PATROL, member),
                GruntState::Chase => bare.push(CHASE, member),
                GruntState::Attack => bare.wait(ATTACK, member, 0),
            }
        }
        bare
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.places
            .iter()
            .map(|&place| &self.lists[(place >> 24) as usize][(place & 0xff_ffff) as usize].body)
    }

    /// The lists take their turns so that none is visited after it has been joined.
    pub fn update(&mut self, field: &mut Field) {
        self.frame += 1;
        self.travel(CHASE, Body::run, |bare, mut member| {
            member.body.halt(field);
            bare.wait(ATTACK, member, nanos(FRAME));
        });
        self.travel(PATROL, Body::walk, |bare, mut member| {
            member.body.set_out(field);
            member.body.run(FRAME);
            bare.push(CHASE, member);
        });
        self.wake(IDLE, |bare, mut member| {
            member.body.set_out(field);
            member.body.walk(Duration::new(0, member.rest));
            bare.push(PATROL, member);
        });
        self.wake(ATTACK, |bare, mut member| {
            member.body.strike(field);
            let rest = member.rest.into();
            bare.wait(IDLE, member, rest);
        });
    }

    #[inline]
    fn travel(
        &mut self,
        list: usize,
        step: impl Fn(&mut Body, Duration),
        mut arrive: impl FnMut(&mut Self, Member),
    ) {
        let mut members = mem::take(&mut self.lists[list]);
        for position in (0..members.len()).rev() {
            if !members[position].body.has_arrived() {
                step(&mut members[position].body, FRAME);
                continue;
            }
            let member = members.swap_remove(position);
            if let Some(filler) = members.get(position) {
                self.places[filler.id as usize] = (list << 24 | position) as u32;
            }
            arrive(self, member);
        }
        self.lists[list] = members;
    }

    #[inline]
    fn wake(&mut self, state: usize, mut fire: impl FnMut(&mut Self, Member)) {
        let list = state + self.frame % RING;
        let mut members = mem::take(&mut self.lists[list]);
        members.drain(..).for_each(|member| fire(self, member));
        self.lists[list] = members;
    }

    /// Starts a wait, of which `passed` nanoseconds have gone already.
    #[inline]
    fn wait(&mut self, state: usize, member: Member, passed: u64) {
        let left = nanos(member.body.wait()) - passed;
        let frames = left.div_ceil(nanos(FRAME));
        assert!(frames < RING as u64);
        let rest = (frames * nanos(FRAME) - left) as u32;
        self.push(state + (self.frame + frames as usize) % RING, Member { rest, ..member });
    }

    #[inline]
    fn push(&mut self, list: usize, member: Member) {
        self.places[member.id as usize] = (list << 24 | self.lists[list].len()) as u32;
        self.lists[list].push(member);
    }
}
