//! An edition 2021 crate that has the macro only through another crate.
#![deny(warnings, missing_docs, clippy::pedantic, clippy::nursery)]
#![forbid(unsafe_code, unused)]

use facade::state_machine;

include!("../../declarations.rs");

#[test]
fn machines_of_both_crates_run() {
    assert!(Door::start().lock(7).unlock(7).is_ok());
    assert!(facade::Door::start().lock(7).unlock(8).is_err());
}

#[test]
fn a_name_that_later_editions_reserve() {
    state_machine! {
        machine Colony {
            events { Gen }
            state Growing { gen: u8 = 0, on Gen do { *gen += 1 } }
        }
    }
    let mut colony = Colony::start();
    colony.gen();
    assert_eq!(colony.gen, 1);
}

use facade::weapon::Weapon;

state_machine! {
    /// Uses the machines of another crate, one of them through another.
    pub machine Fort(arrows: &mut u8, shells: &mut u8) {
        parallel state Manned {
            state Wall { use Weapon(arrows, core::time::Duration::ZERO) }
            state Tower { use facade::Turret(shells) as Big { event Fire = Bombard } }
        }
    }
}

#[test]
fn machines_of_another_crate_can_be_used() {
    use facade::weapon::{Power, WeaponEvent};

    let (arrows, shells) = (&mut 0, &mut 9);
    let mut fort = Fort::new(arrows, shells);
    assert!(fort.handle(WeaponEvent::Fire(Power(1)).into(), arrows, shells).is_err());
    assert!(fort.handle(facade::TurretEvent::Fire(Power(3)).into(), arrows, shells).is_ok());
    assert!(fort.is(FortState::Empty) && fort.is(FortState::BigCooling));
    assert_eq!((*shells, fort.next_deadline()), (3, Some(core::time::Duration::from_secs(3))));
}
