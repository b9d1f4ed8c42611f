//! A machine compiles, and has a usable API, whatever it is called and wherever it is declared.
//!
//! What needs a crate of its own is in `tests/consumers`.

mod attributes;
mod conditional;
mod fragments;
mod generics;
mod names;
mod scope;
mod shadowing;
mod spellings;
