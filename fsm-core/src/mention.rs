//! Lets a generated enum name types that it does not hold.

/// `T` itself. Beside it, `Others` count as used by the enum, and get the bounds of its derives.
pub type Mentioning<T, Others> = <T as Same<Others>>::Type;

pub trait Same<Others> {
    type Type;
}

impl<T, Others> Same<Others> for T {
    type Type = T;
}
