//! The true signs of small polynomials in `f32` inputs.
//!
//! A polynomial is written once, over `Number`, and `sign!` evaluates it in up to three
//! arithmetics, stopping at the first that is sure:
//!
//! 1. [`Bounded`]: `f64` with an error bound. Decides everything but ties and the nearest of misses.
//! 2. [`Checked`]: `f64` that notices rounding. Decides ties between short numbers, as on a grid.
//! 3. [`Big`]: as many digits as it takes.
//!
//! No polynomial has a degree above 6, so every intermediate value is zero or lies between
//! 2^-894 and 2^790: `f64` neither overflows nor underflows.

/// The sign of `$polynomial`, in which `$number` names the arithmetic.
macro_rules! sign {
    ($number:ident => $polynomial:expr) => {{
        use $crate::exact::{Big, Bounded, Checked, rarely};
        let bounded: Bounded = {
            type $number = Bounded;
            $polynomial
        };
        bounded.sign().unwrap_or_else(|| {
            rarely(move || {
                type $number = Checked;
                let checked: Checked = $polynomial;
                checked.sign().unwrap_or_else(|| {
                    rarely(move || {
                        type $number = Big;
                        let big: Big = $polynomial;
                        big.sign()
                    })
                })
            })
        })
    }};
}

mod big;
mod bounded;
mod checked;
mod implicit;
mod number;
mod path;
mod predicates;

use big::Big;
use bounded::Bounded;
use checked::Checked;
pub use implicit::ImplicitPoint;
pub use path::Path;
pub use predicates::*;

/// Runs `work` out of line, so that the common path around it stays small.
#[cold]
#[inline(never)]
pub fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// As [`rarely`], for work that is common but long. Every call from one place in the source shares the code.
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(test)]
mod tests;
