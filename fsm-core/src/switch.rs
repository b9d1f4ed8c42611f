//! The moment at which a machine changes state. With `tag.rs`, it is all the library's `unsafe`.

use core::{mem, ptr};

/// Replaces `*machine` with a value built from its own parts.
///
/// `rebuild` only moves fields. It returns those that the new state does not hold, so that their
/// destructors run once the machine is whole again. If it panics anyway, the process aborts.
// Without optimisation, inlining would put a copy of the machine on the stack for each call.
#[cfg_attr(not(debug_assertions), inline(always))]
#[expect(unsafe_code)]
pub fn switch<M, Left>(machine: &mut M, rebuild: impl FnOnce(M) -> (M, Left)) -> Left {
    struct AbortOnUnwind;

    impl Drop for AbortOnUnwind {
        fn drop(&mut self) {
            // A panic during unwinding aborts, and `core` has no other way to.
            panic!("a state machine was interrupted while switching state");
        }
    }

    let guard = AbortOnUnwind;
    // SAFETY: `machine` is valid and exclusive. The value read is replaced below before anything
    // can see it again, since the guard ends the process if `rebuild` unwinds.
    let (next, left) = rebuild(unsafe { ptr::read(machine) });
    // SAFETY: `machine` is valid for writes, and its old value was moved out above.
    unsafe { ptr::write(machine, next) };
    mem::forget(guard);
    left
}

/// A [`switch`] that leaves nothing over.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn replace<M>(machine: &mut M, rebuild: impl FnOnce(M) -> M) {
    switch(machine, |old| (rebuild(old), ()));
}

/// A moved field, on its way to one whose type is spelt otherwise. A `Cell` can be unsized and not
/// dereferenced, so no coercion of it runs user code.
#[inline]
pub fn uncoerced<T>(field: core::cell::Cell<T>) -> T {
    field.into_inner()
}
