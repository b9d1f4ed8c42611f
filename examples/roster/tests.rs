use std::time::Duration;

use crate::archer::{Archer, ArcherEvent, ArcherState};
use crate::body::Body;
use crate::boss::{Boss, BossEvent, BossState};
use crate::brawler::{Brawler, BrawlerEvent, BrawlerState};
use crate::player::{Player, PlayerEvent, PlayerState};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn alert(hp: u32, ammo: u8) -> Body {
    Body { sees_foe: true, ..Body::new(hp, ammo) }
}

#[test]
fn the_player_refills_an_empty_quiver() {
    let me = &mut Body::new(100, 1);
    let mut player = Player::new(me);
    assert!(player.handle(PlayerEvent::Fire, me).is_ok());
    player.update(ms(500), me);
    assert_eq!((player.state(), me.deeds.damage), (PlayerState::Refilling, 10));
    player.update(ms(1000), me);
    assert_eq!((player.state(), me.ammo), (PlayerState::Ready, 5));
}

#[test]
fn an_archer_that_dies_while_it_draws_falls_silent() {
    let me = &mut alert(10, 3);
    let mut archer = Archer::new(me);
    archer.update(ms(300), me);
    assert_eq!((archer.state(), archer.next_deadline()), (ArcherState::Drawing, Some(ms(900))));
    assert!(archer.handle(ArcherEvent::Hit(10), me).is_ok());
    assert!(archer.is_finished());
    assert_eq!(me.deeds.sounds, ["creak starts", "creak stops", "thud"]);
}

#[test]
fn an_archer_with_no_arrows_cowers() {
    let me = &mut alert(10, 2);
    let mut archer = Archer::new(me);
    archer.update(ms(2400), me);
    assert!(matches!(archer, Archer::Cowering(cowering) if cowering.fired == 2));
}

#[test]
fn a_stagger_delays_the_brawlers_punch() {
    let me = &mut alert(50, 0);
    let mut brawler = Brawler::new(me);
    brawler.update(ms(700), me);
    assert!(brawler.handle(BrawlerEvent::Hit(10), me).is_ok());
    brawler.update(ms(399), me);
    assert_eq!((brawler.state(), me.deeds.damage), (BrawlerState::Combat, 0));
    brawler.update(ms(1), me);
    assert_eq!(me.deeds.damage, 3);
}

#[test]
fn each_phase_of_the_boss_has_its_own_pace_and_strength() {
    let me = &mut alert(100, 0);
    let mut boss = Boss::new(me);
    let phases = [
        (BossState::CalmSlam, 600, 2),
        (BossState::AngrySlam, 400, 4),
        (BossState::DesperateSlam, 200, 6),
    ];
    for (slam, pace, damage) in phases {
        boss.update(ms(2 * pace), me);
        assert_eq!((boss.state(), std::mem::take(&mut me.deeds).damage), (slam, damage));
        assert!(boss.handle(BossEvent::Hit(35), me).is_ok());
        boss.update(ms(300), me);
    }
    assert_eq!(boss.state(), BossState::Dead);
}
