//! `#[derive(Clone)]` allocates afresh in `clone_from`. A game that takes a snapshot each frame needs it not to.

/// Implements `Clone` for a struct, with a `clone_from` that reuses the memory of each field.
macro_rules! clone_by_fields {
    ($name:ident $(<$generic:ident>)? { $($field:tt),* }) => {
        impl$(<$generic: Clone>)? Clone for $name$(<$generic>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
