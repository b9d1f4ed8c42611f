//! State machines from a compact declaration. See [`state_machine!`].
#![no_std]

/// Declares state machines.
#[macro_export]
macro_rules! state_machine {
    ($($declaration:tt)*) => {
        $crate::__private::expand! { $crate; $($declaration)* }
    };
}

#[doc(hidden)]
pub mod __private {
    pub use fsm_macros::expand;
}
