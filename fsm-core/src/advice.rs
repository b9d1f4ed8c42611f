//! What a target's expressions go through, so that an attempt to consume a field leads to `move`.

#[diagnostic::on_unimplemented(
    message = "an ordinary target only borrows the old fields, and `{T}` is not `Copy`",
    label = "this would take the value out of its state",
    note = "to hand a whole field over, write its bare name: `Next {{ field }}`",
    note = "to take one apart or convert it, write `=> move Next {{ .. }} else Fallback`, or `else abort`"
)]
pub trait Copyable<T> {}

// On `T` itself, the compiler would advise borrowing in place of the notes above.
#[diagnostic::do_not_recommend]
impl<T: Copy> Copyable<T> for () {}

#[inline(always)]
pub fn copied<T>(value: T) -> T
where
    (): Copyable<T>,
{
    value
}

/// Lends a field anew. The compiler names this macro under any error in that use of the field.
#[doc(hidden)]
#[macro_export]
macro_rules! to_consume_a_field_write_move_before_the_target {
    ($field:ident) => {{ &mut *$field }};
}
