//! The checks that `#[fsm(allow(..))]` turns off.

#[derive(Clone, Copy, Default)]
pub(crate) struct Waivers {
    pub unreachable: bool,
    pub dead_end: bool,
    pub shadowed: bool,
    pub unused_event: bool,
    pub overflow: bool,
}
