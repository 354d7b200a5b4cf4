//! A `Clone` whose `clone_from` reuses memory.
//!
//! `#[derive(Clone)]` leaves `clone_from` at its default, which makes a new clone and drops the old
//! value. A game that takes a snapshot every frame, as for rollback, would then allocate every
//! frame. So the types that own memory implement `Clone` with this macro.

/// Implements `Clone` for a struct, with a `clone_from` that calls `clone_from` on each field.
///
/// List every field, as in `clone_by_fields!(Name<T> { first, second })`. A missing one is a
/// compile error. The struct may have one type parameter, and a tuple struct's fields are numbers.
macro_rules! clone_by_fields {
    ($name:ident $(<$generic:ident>)? { $($field:tt),* }) => {
        impl$(<$generic: Clone>)? Clone for $name$(<$generic>)? {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
