//! One machine inside another.
#![deny(warnings)]

mod behaviour;
mod code;
mod effects;
mod finals;
mod places;
mod saves;
mod weapon;
