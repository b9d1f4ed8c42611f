//! Whether a field that a save lacks is `None`, decided by its type however that is spelt.

use core::marker::PhantomData;

/// `Missing::<T>::none()` is the inherent function for an `Option`, and else [`NotAnOption`]'s.
pub struct Missing<T>(PhantomData<T>);

impl<T> Missing<Option<T>> {
    /// Some formats write `None` by leaving the field out, so no default may replace it.
    pub fn none() -> Option<Option<T>> {
        Some(None)
    }
}

pub trait NotAnOption<T> {
    fn none() -> Option<T> {
        None
    }
}

impl<T> NotAnOption<T> for Missing<T> {}
