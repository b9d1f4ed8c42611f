//! Two characters share one declaration: one obeys the keyboard, the other a queue of orders.
//!
//! It shows patterns on payloads, a `let` guard, a timer kept in a field, and how `changed`
//! remembers the previous state.
//!
//! ```text
//! cargo run --example character
//! ```

use std::collections::VecDeque;
use std::time::Duration;

use fsm_core::state_machine;

const SPEED: f32 = 2.0;

state_machine! {
    machine Character(me: &mut Body) {
        events { Press(key: Key), Release(key: Key) }

        changed(change) { me.previous = change.from }

        state Grounded {
            on Press(Key::Space) => Jump,
            on Press(Key::Arrow(side)) => Walk { side },

            state Idle {
                when let Some(order) = me.orders.pop_front() => match order {
                    Order::Walk(side, time) => Walk { side, time },
                    Order::Jump => Jump,
                }
            }
            state Walk {
                side: Side,
                /// An order says how long to walk. A held key walks until it is released.
                time: Duration = Duration::MAX,
                after time => Idle,
                on Release(Key::Arrow(released)) if released == *side => Idle,
                update(dt) { me.x += side.sign() * SPEED * dt.as_secs_f32() }
            }
        }
        state Jump { after 500ms => Idle }
    }
}

#[derive(Default)]
struct Body {
    x: f32,
    orders: VecDeque<Order>,
    previous: Option<CharacterState>,
}

enum Order {
    Walk(Side, Duration),
    Jump,
}

enum Key {
    Arrow(Side),
    Space,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl Side {
    fn sign(self) -> f32 {
        match self {
            Side::Left => -1.0,
            Side::Right => 1.0,
        }
    }
}

fn scripted() -> Body {
    let orders = [
        Order::Walk(Side::Right, Duration::from_millis(1500)),
        Order::Jump,
        Order::Walk(Side::Left, Duration::from_millis(500)),
    ];
    Body { orders: orders.into(), ..Body::default() }
}

fn describe(character: &Character, body: &Body) -> String {
    let previous = body.previous.map_or("-", CharacterState::name);
    format!("{} at {:>4.1} (was {previous:<4})", character.state(), body.x)
}

fn main() {
    use CharacterEvent::{Press, Release};
    let frame = Duration::from_millis(500);
    let keys = [
        None,
        Some(Press(Key::Arrow(Side::Left))),
        None,
        Some(Release(Key::Arrow(Side::Left))),
        Some(Press(Key::Space)),
        None,
    ];

    let (mut hero_body, mut guard_body) = (Body::default(), scripted());
    let mut hero = Character::new(&mut hero_body);
    let mut guard = Character::new(&mut guard_body);
    for (number, key) in (0..).zip(keys) {
        if let Some(key) = key {
            // A key that means nothing just now, such as an arrow in mid-air, is refused.
            let _ = hero.handle(key, &mut hero_body);
        }
        let (left, right) = (describe(&hero, &hero_body), describe(&guard, &guard_body));
        println!("{:.1}s  hero: {left}   guard: {right}", (frame * number).as_secs_f32());
        hero.update(frame, &mut hero_body);
        guard.update(frame, &mut guard_body);
    }
}

#[cfg(test)]
mod tests {
    use super::CharacterEvent::{Press, Release};
    use super::CharacterState::{Idle, Jump, Walk};
    use super::*;

    #[test]
    fn a_held_key_walks_until_it_is_released() {
        let body = &mut Body::default();
        let mut hero = Character::new(body);
        hero.handle(Press(Key::Arrow(Side::Left)), body).unwrap();
        hero.update(Duration::from_secs(60), body);
        assert!(hero.handle(Release(Key::Arrow(Side::Right)), body).is_err());
        assert_eq!((hero.state(), body.x), (Walk, -120.0));
        hero.handle(Release(Key::Arrow(Side::Left)), body).unwrap();
        assert_eq!((hero.state(), body.previous), (Idle, Some(Walk)));
    }

    #[test]
    fn there_is_no_jumping_in_mid_air() {
        let body = &mut Body::default();
        let mut hero = Character::new(body);
        hero.handle(Press(Key::Space), body).unwrap();
        assert!(hero.handle(Press(Key::Space), body).is_err());
    }

    #[test]
    fn orders_play_one_after_another() {
        let body = &mut scripted();
        let mut guard = Character::new(body);
        for (state, millis, x) in [(Walk, 1500, 3.0), (Jump, 500, 3.0), (Walk, 500, 2.0)] {
            let time = Duration::from_millis(millis);
            assert_eq!((guard.state(), guard.next_deadline()), (state, Some(time)));
            guard.update(time, body);
            assert_eq!(body.x, x);
        }
        assert_eq!((guard.state(), body.previous), (Idle, Some(Walk)));
    }
}
