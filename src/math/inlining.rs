//! Wrappers that keep a closure's code out of its caller.
//!
//! Much of this crate is inlined into the user's loops, where every instruction is repeated at each
//! call. These move a piece of such code into a function of its own, without the need to name that
//! function and list its arguments.

/// Runs `work` out of line, and tells the compiler that this seldom happens. The common path around
/// the call stays small, and gets the registers.
#[cold]
#[inline(never)]
pub fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Runs `work` out of line. Unlike [`rarely`], this is for work that is common but long.
///
/// There is one copy of the code for each type of closure, however many times the function that
/// holds the closure is inlined.
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}
