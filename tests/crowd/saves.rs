//! Neither reading a crowd nor saving and loading it changes what it goes on to do.

use fastrand::Rng;
use fsm_core::crowd::Id;
use fsm_core::state_machine;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

/// A body that takes `ROOM` bytes more in memory than in a save.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Coins<const ROOM: usize> {
    count: u64,
    #[serde(skip, default = "room")]
    _room: [u8; ROOM],
}

fn room<const ROOM: usize>() -> [u8; ROOM] {
    [0; ROOM]
}

/// Hands out tickets in turn, so any change in the order of members changes all that follows.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counter(u64);

impl Counter {
    fn ticket(&mut self) -> u64 {
        self.0 += 1;
        self.0 * 7919 % 101
    }

    fn wait(&mut self) -> Duration {
        Duration::from_millis(3 + self.ticket().pow(2) / 4)
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    #[fsm(crowd)]
    machine Miner<const ROOM: usize>(me: &mut Coins<ROOM>, counter: &mut Counter) {
        events { Call, Halt }

        on Halt => Home,
        state Resting { after counter.wait() => Digging }
        state Digging {
            update(_) { me.count += counter.ticket() }
            after 50ms => Hauling { left: counter.wait() },
        }
        parallel state Hauling {
            left: Duration,
            done => Resting,
            state Cart { state Rolling { after left => Stopped } final state Stopped }
            state Song { state Humming { every 900ms, after counter.wait() => Quiet } final state Quiet }
        }
        state Home { on Call => Resting }
    }
}

const FRAME: Duration = Duration::from_millis(16);

struct Mine<const ROOM: usize> {
    miners: MinerCrowd<ROOM>,
    counter: Counter,
}

impl<const ROOM: usize> Mine<ROOM> {
    fn with(members: usize) -> Self {
        let mut mine = Self { miners: MinerCrowd::new(), counter: Counter(0) };
        (0..members).for_each(|_| mine.hire());
        mine
    }

    fn hire(&mut self) {
        self.miners.spawn(Coins { count: 0, _room: room() }, &mut self.counter);
    }

    fn ids(&self) -> Vec<Id> {
        self.miners.iter().map(|(id, ..)| id).collect()
    }

    /// Makes every kind of call, each in a way that depends on the order of members.
    fn play(&mut self, frames: u32) {
        for frame in 0..frames {
            let dt = FRAME + Duration::from_micros(self.counter.ticket() * 40);
            self.miners.update(dt, &mut self.counter);
            let ids = self.ids();
            let id = ids[self.counter.ticket() as usize % ids.len()];
            let counter = &mut self.counter;
            match frame % 8 {
                0 => self.miners.retain(|id_kept, _, _| id_kept == id || counter.ticket() > 1),
                1 => self.miners.iter_mut().for_each(|(.., me)| me.count += counter.ticket()),
                2 => self.miners.handle(id, MinerEvent::Halt, counter).unwrap(),
                3 => _ = self.miners.handle(id, MinerEvent::Call, counter),
                4 => (0..=ids.len() / 30).for_each(|_| self.hire()),
                _ => {}
            }
        }
    }

    fn outcome(&self) -> (String, Counter) {
        (serde_json::to_string(&self.miners).unwrap(), self.counter)
    }
}

#[test]
fn reading_a_machine_changes_nothing() {
    let (mut left_alone, mut read) = (Mine::<0>::with(200), Mine::<0>::with(200));
    for _ in 0..12 {
        for id in read.ids() {
            let deadline = read.miners.next_deadline(id).unwrap();
            assert_eq!(read.miners.machine(id).unwrap().next_deadline(), deadline);
            assert_eq!(read.miners.next_deadline(id), Ok(deadline));
        }
        let sleeper =
            read.ids().into_iter().rfind(|&id| read.miners.state(id) == Ok(MinerState::Resting));
        read.miners.machine(sleeper.unwrap()).unwrap();
        assert!(read.outcome() == left_alone.outcome());
        left_alone.play(9);
        read.play(9);
    }
}

#[test]
fn a_loaded_crowd_goes_on_as_the_saved_one_whatever_room_its_members_take() {
    for members in [3, 60, 1_200] {
        let mut mine = Mine::<0>::with(members);
        mine.play(45);
        let (text, counter) = mine.outcome();
        let bytes = postcard::to_allocvec(&mine.miners).unwrap();
        let mut twin = Mine::<0> { miners: postcard::from_bytes(&bytes).unwrap(), counter };
        let mut heavy = Mine::<700> { miners: serde_json::from_str(&text).unwrap(), counter };
        mine.play(120);
        twin.play(120);
        heavy.play(120);
        assert!(twin.outcome() == mine.outcome() && heavy.outcome() == mine.outcome());
    }
}

#[test]
fn each_member_is_saved_as_a_lone_machine() {
    let mut mine = Mine::<0>::with(100);
    mine.play(70);
    let save = serde_json::to_value(&mine.miners).unwrap();
    for member in save["members"].as_array().unwrap() {
        let machine = mine.miners.machine(Id::deserialize(&member[0]).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(machine).unwrap(), member[1]);
    }
}

#[test]
fn ids_that_were_stale_stay_so_and_an_id_can_be_a_key() {
    let mut mine = Mine::<0>::with(2);
    let names: BTreeMap<Id, u8> = mine.ids().into_iter().zip(0..).collect();
    assert_eq!(reloaded(&names), names);
    mine.miners.retain(|_, _, _| false);
    let mut loaded = Mine::<0> { miners: reloaded(&mine.miners), ..mine };
    loaded.miners.update(FRAME, &mut loaded.counter);
    (0..3).for_each(|_| loaded.hire());
    assert!(names.keys().all(|&id| !loaded.miners.contains(id)));
}

fn reloaded<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn a_crowd_loads_beside_other_keys() {
    #[derive(Serialize, Deserialize)]
    struct World {
        #[serde(flatten)]
        miners: MinerCrowd<0>,
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }

    let rest = BTreeMap::from([("day".to_owned(), 3)]);
    let world = reloaded(&World { miners: Mine::with(4).miners, rest: rest.clone() });
    assert_eq!((world.miners.len(), world.rest), (4, rest));
}

/// Never write these files again: if a test of them fails, the format has been broken.
const JSON: &str = include_str!("fixtures/mine.json");
const POSTCARD: &[u8] = include_bytes!("fixtures/mine.postcard");

#[test]
fn the_fixtures_load_whole_and_are_written_as_they_were() {
    let from_json: MinerCrowd<0> = serde_json::from_str(JSON).unwrap();
    let from_postcard: MinerCrowd<0> = postcard::from_bytes(POSTCARD).unwrap();
    assert_eq!(postcard::to_allocvec(&from_json).unwrap(), POSTCARD);
    assert_eq!(serde_json::to_string(&from_postcard).unwrap(), JSON.trim_end());
}

state_machine! {
    /// `Miner` later on: none of its states only waits as it did.
    #[derive(Serialize, Deserialize)]
    #[fsm(crowd, allow(unreachable, dead_end))]
    machine Watched(ticks: &mut u64) {
        state Resting { update(_) { *ticks = 0 } }
        state Digging { after 0s do { *ticks = 0 } }
        parallel state Hauling {
            state Cart { state Rolling, final state Stopped }
            state Song { state Humming, final state Quiet }
            when *ticks > 0 do { *ticks = 0 }
        }
        state Home { after 10ms do { *ticks = 0 } }
    }
}

#[test]
fn a_sleeper_wakes_if_the_declaration_now_gives_it_work() {
    let mut save: Value = serde_json::from_str(JSON).unwrap();
    for member in save["members"].as_array_mut().unwrap() {
        member[2] = 1.into();
        if let Some(sections) = member[1].get_mut("Digging") {
            *sections = json!({});
        }
    }
    let mut crowd = WatchedCrowd::deserialize(save).unwrap();
    crowd.update(FRAME);
    assert!(!crowd.is_empty() && crowd.iter().all(|(.., &ticks)| ticks == 0), "{crowd:?}");
}

#[test]
fn a_damaged_crowd_is_an_error_that_says_why() {
    let refused = |pointer: &str, value: Value, cause: &str| {
        let mut save: Value = serde_json::from_str(JSON).unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        let error = MinerCrowd::<0>::deserialize(save).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    };
    refused("/members/0/0", "2000000000v1".into(), "is repeated, or others are missing");
    refused("/removed", json!(["0v1", "0v1"]), "is repeated, or others are missing");
    refused("/members/0/0", "0v2".into(), "expected the id of a crowd's member");
    refused("/dormant", u32::MAX.into(), "do not add up");
    refused("/asleep/0/0", 64.into(), "no list 64");
    refused("/clock/2", "0s".into(), "`clock` is impossible");
    refused("", json!({"members": []}), "missing field `removed`");
    refused("", json!({"pages": []}), "unknown field `pages`");
}

#[test]
fn changed_bytes_are_refused_or_make_a_working_crowd() {
    let (mut random, mut loaded) = (Rng::with_seed(2), 0);
    for _ in 0..4_000 {
        let mut bytes = POSTCARD.to_vec();
        // What orders the members comes last.
        let from = if random.bool() { 0 } else { bytes.len() - 120 };
        let at = random.usize(from..bytes.len());
        let candidates = [random.u8(..), random.u8(..70), random.u8(b'0'..=b'9')];
        bytes[at] = random.choice(candidates).unwrap();
        let Ok(mut crowd) = postcard::from_bytes::<MinerCrowd<0>>(&bytes) else { continue };
        loaded += 1;
        let ids: Vec<_> = crowd.iter().map(|(id, ..)| id).collect();
        let before: Vec<_> = ids.iter().map(|&id| crowd.next_deadline(id).unwrap()).collect();
        crowd.update(FRAME, &mut Counter(0));
        for (&id, before) in ids.iter().zip(before) {
            let after = crowd.machine(id).unwrap().next_deadline();
            if before.is_none_or(|before| before > FRAME) {
                assert_eq!(after, before.map(|before| before - FRAME));
            }
            crowd.remove(id).unwrap();
        }
    }
    assert!((200..3_800).contains(&loaded), "{loaded} loaded");
}
