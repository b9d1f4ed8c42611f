//! A player fights a brawler, an archer and a boss, and no arm is written twice.
//!
//! It shows `use`. The player and the archer share a weapon, all three enemies fill in one
//! skeleton, and the boss's phases share one set of attacks.
//!
//! ```text
//! cargo run --example roster
//! ```

mod archer;
mod attacks;
mod body;
mod boss;
mod brawler;
mod grunt;
mod player;
#[cfg(test)]
mod tests;
mod weapon;

use std::time::Duration;

use archer::{Archer, ArcherEvent};
use body::Body;
use boss::{Boss, BossEvent};
use brawler::{Brawler, BrawlerEvent};
use grunt::GruntEvent;
use player::{Player, PlayerEvent};

const FRAME: Duration = Duration::from_millis(100);

/// The player shoots until the enemy is dead. `frame` gives the enemy its hit, if any, lets a frame
/// pass, and names its state.
fn fight(
    name: &str,
    mut foe: Body,
    mut frame: impl FnMut(Option<GruntEvent>, &mut Body) -> &'static str,
) {
    println!("The {name}");
    let mut hero = Body::new(100, 5);
    let mut player = Player::new(&mut hero);
    let (mut time, mut shown) = (Duration::ZERO, "");
    foe.sees_foe = true;
    while foe.hp > 0 {
        // The bow refuses while it is drawn or empty.
        _ = player.handle(PlayerEvent::Fire, &mut hero);
        player.update(FRAME, &mut hero);
        let damage = std::mem::take(&mut hero.deeds).damage;
        let state = frame((damage > 0).then_some(GruntEvent::Hit(damage)), &mut foe);
        let deeds = std::mem::take(&mut foe.deeds);
        hero.hp = hero.hp.saturating_sub(deeds.damage);
        time += FRAME;
        if state != shown || !deeds.sounds.is_empty() {
            let line =
                format!("{:5.1}s  {state:16}{}", time.as_secs_f32(), deeds.sounds.join(", "));
            println!("{}", line.trim_end());
        }
        shown = state;
    }
    println!("The player is left with {} hit points\n", hero.hp);
}

fn main() {
    let mut body = Body::new(40, 0);
    let mut brawler = Brawler::new(&mut body);
    fight("brawler", body, |hit, me| {
        brawler.update(FRAME, me);
        _ = hit.map(|hit| brawler.handle(BrawlerEvent::from(hit), me));
        brawler.state().name()
    });

    let mut body = Body::new(60, 3);
    let mut archer = Archer::new(&mut body);
    fight("archer", body, |hit, me| {
        archer.update(FRAME, me);
        _ = hit.map(|hit| archer.handle(ArcherEvent::from(hit), me));
        archer.state().name()
    });

    let mut body = Body::new(150, 0);
    let mut boss = Boss::new(&mut body);
    fight("boss", body, |hit, me| {
        boss.update(FRAME, me);
        _ = hit.map(|hit| boss.handle(BossEvent::from(hit), me));
        boss.state().name()
    });
}
