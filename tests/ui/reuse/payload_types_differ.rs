pub struct Charge(pub u8);
pub struct Power;

mod weapon {
    use super::*;

    fsm_core::state_machine! {
        #[fsm(export)]
        pub machine Weapon(ammo: &mut u8) {
            events { Fire(power: Charge) }
            shots: u32 = 0,
            state Ready { on Fire(power) do { *ammo -= power.0; *shots += 1 } => Cooling }
            state Cooling { after 1s => Ready, when *ammo == 0 => Empty { fired: *shots } }
            final state Empty { fired: u32 }
        }
    }
}

use weapon::Weapon;

fsm_core::state_machine! {
    machine Archer(arrows: &mut u8) {
        events { Fire(power: Power) }
        state Combat { use Weapon(arrows) }
    }
}

fn main() {
    let _ = Archer::state;
}
