//! Knows `fsm-core` by another name, and passes its macro on. No lint may fire on generated code.
//!
//! A machine works in a doctest, with types local to it:
//!
//! ```
//! struct Key(u8);
//! facade::state_machine! {
//!     machine Lock {
//!         events { Turn(key: Key) }
//!         state Shut { on Turn(key) => Open { key } }
//!         final state Open { key: Key }
//!     }
//! }
//! assert_eq!(Lock::start().turn(Key(3)).key.0, 3);
//! ```
#![no_std]
#![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub)]
#![deny(clippy::pedantic, clippy::nursery, rust_2018_idioms, unused_qualifications)]
#![forbid(unsafe_code, unused)]

pub use machines::state_machine;

include!("../../declarations.rs");

const LIMIT: u8 = 100;

/// A machine for other crates to use.
pub mod weapon {
    use core::time::Duration;

    /// How hard a shot is.
    #[derive(Clone, Copy, Debug)]
    pub struct Power(pub u8);

    const fn cost(power: Power) -> u8 {
        power.0 * 2
    }

    machines::state_machine! {
        /// Fires until it has no ammunition.
        #[derive(Debug)]
        #[fsm(export)]
        pub machine Weapon(ammo: &mut u8, cool: Duration) {
            #[derive(Debug)]
            events { Fire(power: Power), Name(text: &str), Aim(at: &Power), Spent }

            on Name | Aim | Spent,
            state Ready {
                when *ammo == 0 => Empty,
                on Fire(power) if cost(power) <= crate::LIMIT.min(*ammo)
                    do { *ammo -= cost(power) } raise Spent => Cooling { power },
            }
            state Cooling { power: Power, after cool * u32::from(power.0) => Ready }
            // Another crate's tests get the first.
            #[cfg(not(test))]
            final state Empty,
            #[cfg(test)]
            final state Empty { tested: bool = true }
        }
    }
}

machines::state_machine! {
    /// Uses a machine of its own crate, and is used in turn.
    #[derive(Debug)]
    #[fsm(export)]
    pub machine Turret(shells: &mut u8) {
        #[derive(Debug)]
        events {}
        state Armed { use weapon::Weapon(shells, Duration::from_secs(1)) }
    }
}
