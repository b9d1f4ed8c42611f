mod weapon {
    fsm_core::state_machine! {
        #[fsm(export)]
        pub machine Weapon(ammo: &mut u8) {
            events { Fire(power: u8) }
            shots: u32 = 0,
            state Ready { on Fire(power) do { *ammo -= power; *shots = "one" } => Cooling }
            state Cooling { after 1s => Ready, when *ammo == 0 => Empty { fired: *shots } }
            final state Empty { fired: u32 }
        }
    }
}

use weapon::Weapon;

fsm_core::state_machine! {
    machine Archer(arrows: &mut u8) {
        state Combat { use Weapon(arrows) }
    }

    machine Player(arrows: &mut u8) {
        state Combat { use Weapon(arrows) }
    }
}

fn main() {
    let _ = Archer::state;
}
