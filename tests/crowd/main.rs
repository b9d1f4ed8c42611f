//! `#[fsm(crowd)]`: each member behaves as a lone machine would, however it is stored.

mod allocation;
mod calls;
mod contexts;
mod lockstep;
mod machines;
mod saves;
mod threads;
