//! Only adding a member allocates, and a member costs little more than its own size.

use allocation_counter::measure;
use fsm_core::state_machine;
use std::time::Duration;

state_machine! {
    #[fsm(crowd)]
    #[derive(Clone)]
    machine Commuter(me: &mut [u64; 4]) {
        events { Call }

        on Call => Work,
        state Home { after Duration::from_millis(me[0]) => Road }
        state Road { update(_) { me[1] += 1 } after 100ms => Work }
        state Work { every 300ms do { me[2] += 1 } after 2s => Home }
    }
}

fn commuters(count: u64, spread: u64) -> CommuterCrowd {
    let mut crowd = CommuterCrowd::new();
    for member in 0..count {
        crowd.spawn([50 + member * 7919 % spread, 0, 0, 0]);
    }
    crowd
}

#[test]
fn an_empty_crowd_allocates_nothing() {
    assert_eq!(measure(|| CommuterCrowd::new().update(Duration::MAX)).count_total, 0);
}

#[test]
fn no_update_or_event_allocates_whether_members_mix_or_rush_together() {
    for (count, spread) in [(1, 1), (70, 90_000), (2_000, 1), (2_000, 20_000)] {
        let original = commuters(count, spread);
        let ids: Vec<_> = original.iter().map(|(id, ..)| id).collect();
        for mut crowd in [original.clone(), original] {
            let played = measure(|| {
                for frame in 0..600 {
                    crowd.update(Duration::from_millis(if frame % 50 == 0 { 700 } else { 16 }));
                }
                ids.iter().for_each(|&id| crowd.handle(id, CommuterEvent::Call).unwrap());
            });
            assert_eq!(played.count_total, 0);
            assert!(crowd.iter().any(|(_, _, body)| body[1] > 0 && body[2] > 0));
        }
    }
}

#[test]
fn a_member_costs_at_most_24_bytes_beyond_its_machine_and_body() {
    let own = (size_of::<Commuter>() + size_of::<[u64; 4]>()) as i64;
    let (mut crowd, mut bytes) = (CommuterCrowd::new(), 0);
    for _ in 0..240 {
        bytes += measure(|| (0..500).for_each(|_| _ = crowd.spawn([1; 4]))).bytes_current;
        let count = crowd.len() as i64;
        assert!(count < 10_000 || bytes <= count * (own + 24), "{bytes} bytes for {count}");
    }
}

#[test]
fn members_that_come_and_go_need_no_more_room() {
    let mut crowd = commuters(500, 100);
    let mut replace_one = || {
        let (id, ..) = crowd.iter().next().unwrap();
        let (_, body) = crowd.remove(id).unwrap();
        crowd.spawn(body);
        crowd.update(Duration::from_millis(16));
    };
    replace_one();
    assert_eq!(measure(|| (0..1_000).for_each(|_| replace_one())).count_total, 0);
}
