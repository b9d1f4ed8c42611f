//! `in A | B`, `in !A` and `when in A`.

use fsm_core::state_machine;
use std::time::Duration;

state_machine! {
    machine Player(has_fuel: bool) {
        events { Next, Fire, Aim, Rest, Land }

        parallel state Playing {
            state Legs {
                on Land in Air | Wall => Ground,
                state Ground { on Next => Air }
                state Air { on Next => Wall }
                state Wall { on Next => Ground }
            }
            state Arms { on Fire in Ground | Wall, on Aim in !Air, on Rest in !Air & !Wall | Burning }
            state Pack {
                state Cold { when in Air if has_fuel => Burning }
                state Burning { when in !Air => Cold }
            }
        }
    }
}

fn taken(player: &mut Player) -> [bool; 3] {
    [PlayerEvent::Fire, PlayerEvent::Aim, PlayerEvent::Rest]
        .map(|it| player.handle(it, false).is_ok())
}

#[test]
fn an_arm_asks_about_several_states_of_other_regions() {
    let mut player = Player::new(false);
    assert_eq!(taken(&mut player), [true, true, true]);
    player.handle(PlayerEvent::Next, false).unwrap();
    assert_eq!(taken(&mut player), [false, false, false]);
    player.update(Duration::ZERO, true);
    assert_eq!(taken(&mut player), [false, false, true]);
    player.handle(PlayerEvent::Next, false).unwrap();
    assert_eq!(taken(&mut player), [true, true, false]);
}

#[test]
fn a_region_follows_another_in_the_same_call() {
    let mut player = Player::new(true);
    assert!(player.handle(PlayerEvent::Land, true).is_err());
    player.handle(PlayerEvent::Next, true).unwrap();
    assert!(player.is(PlayerState::Burning));
    player.handle(PlayerEvent::Land, true).unwrap();
    assert!(player.is(PlayerState::Cold));
}

state_machine! {
    machine Order {
        events { Next, Cancel }

        state Open {
            on Cancel in !Shipped => Cancelled,
            state Placed { on Next => Shipped }
            state Shipped { on Next => Placed }
        }
        final state Cancelled
    }
}

#[test]
fn a_condition_on_a_groups_children_decides_which_structs_have_the_method() {
    trait Uncancellable: Sized {
        fn cancel(self) -> &'static str {
            "no such method"
        }
    }
    impl Uncancellable for OrderShipped {}

    let _: OrderCancelled = Order::start().cancel();
    assert_eq!(Order::start().next().cancel(), "no such method");
    assert!(!Order::from(Order::start().next()).accepts(&OrderEvent::Cancel));
}
