//! A macro that gives a kind of closure a trait of its own, to be passed as `&mut dyn`.
//!
//! The searches take their closures as trait objects, so that each search is compiled only once.
//! `dyn FnMut` would do, but its vtable also has `call_once`. Nothing calls that, yet the compiler
//! must build it, as a second copy of the closure, and the linker must keep it. A trait with one
//! method has no such entry.
//!
//! Such a trait differs from `FnMut` in two ways. It is called as `test.call(shape)`. And the
//! compiler does not infer the closure's arguments from it, so the closure must spell out their
//! types: `&mut |shape: &Proxy<'_>| shape.is_solid()`.

/// Defines traits that each have the one method `call`, and implements each for all closures with
/// that signature. An entry is written like a function: `pub trait Name(argument: Type) -> Type;`.
macro_rules! callback_traits {
    ($(
        $(#[$doc:meta])*
        $visibility:vis trait $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;
    )*) => {$(
        $(#[$doc])*
        $visibility trait $name {
            /// Runs the closure.
            fn call(&mut self, $($argument: $type),*) $(-> $result)?;
        }

        impl<F: FnMut($($type),*) $(-> $result)?> $name for F {
            #[inline]
            fn call(&mut self, $($argument: $type),*) $(-> $result)? {
                self($($argument),*)
            }
        }
    )*};
}
