//! Seeing inside a machine: the `trace` hook, `ARMS`, `can` and `accepted`.

mod arms;
mod can;
mod events;
mod records;
mod states;
mod support;
