use std::time::Duration;

use firmware::Gesture::{Click, DoubleClick, LongPress};
use firmware::time::Time;
use firmware::{Button, by_hand};

use crate::{EDGES, replay};

#[test]
fn gestures_are_timed_from_the_last_bounce() {
    assert_eq!(replay(&EDGES).0, [(523, Click), (1224, DoubleClick), (2822, LongPress)]);
}

#[test]
fn a_glitch_is_no_press_and_leaves_no_alarm() {
    assert_eq!(replay(&[100, 119]), (vec![], 2));
}

#[test]
fn a_slow_second_press_is_another_click() {
    assert_eq!(replay(&[0, 100, 400, 500]).0, [(420, DoubleClick)]);
    assert_eq!(replay(&[0, 100, 401, 500]).0, [(420, Click), (820, Click)]);
}

#[test]
fn the_hand_written_buttons_behave_the_same() {
    compare_with_twin::<Duration>();
    compare_with_twin::<u32>();
}

fn compare_with_twin<T: Time>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut ours, mut twin) = (Button::new(&mut |_| {}), by_hand::Button::new(&mut |_| {}));
    let mut seen = Vec::new();
    for wake in 0..50_000 {
        // Round times make ties between the two timers common.
        let most = rng.choice([3, 30, 100]).unwrap();
        let (slept, closed) = (Duration::from_millis(10 * rng.u64(..most)), rng.bool());
        let (mut our_gestures, mut twin_gestures) = (Vec::new(), Vec::new());
        let our_sleep = ours.wake(slept, closed, &mut |gesture| our_gestures.push(gesture));
        let twin_sleep = twin
            .wake(T::of_micros(slept.micros()), closed, &mut |gesture| twin_gestures.push(gesture));
        let twin_sleep = twin_sleep.map(|sleep| Duration::of_micros(sleep.micros()));
        assert_eq!((our_sleep, &our_gestures), (twin_sleep, &twin_gestures), "wake {wake}");
        seen.append(&mut our_gestures);
    }
    assert!([Click, DoubleClick, LongPress].iter().all(|gesture| seen.contains(gesture)));
}
