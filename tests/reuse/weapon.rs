//! A machine for the other modules to use, with names that they do not have, or have otherwise.

use std::time::Duration as Time;

pub type Log = Vec<String>;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Shots(pub u32);

fn damage() -> u32 {
    3
}

const fn none() -> Shots {
    Shots(0)
}

fsm_core::state_machine! {
    #[fsm(export)]
    pub machine Weapon(ammo: &mut u8, cool: Time, log: &mut Log) {
        events { Fire, Jam }

        #[fsm(get)]
        pub shots: Shots = none(),
        enter { log.push("weapon in".into()) }
        on Jam => Cooling,

        state Ready {
            when *ammo == 0 => Empty { fired: *shots },
            on Fire do {
                *ammo -= 1;
                shots.0 += 1;
                log.push(format!("hit for {}", damage()));
            } => Cooling,
        }
        state Cooling { after cool => Ready, exit { log.push("cooled".into()) } }
        #[cfg(any())]
        state Never,
        final state Empty { fired: Shots }
    }
}
