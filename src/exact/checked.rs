//! `f64` arithmetic that turns into NaN as soon as it might have rounded.

use super::number::Number;
use core::cmp::Ordering;
use core::ops::{Add, Mul, Sub};

/// The last 27 of an `f64`'s 53 significant bits. Two numbers without them have a 52-bit product.
const LOW_BITS: u64 = (1 << 27) - 1;

#[derive(Clone, Copy)]
pub struct Checked(f64);

impl Checked {
    #[inline(always)]
    fn exact_if(exact: bool, value: f64) -> Self {
        Self(if exact { value } else { f64::NAN })
    }

    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        self.0.partial_cmp(&0.0)
    }
}

impl Number for Checked {
    #[inline(always)]
    fn of(value: f32) -> Self {
        Self(value.into())
    }
}

impl Add for Checked {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // Taking the larger operand back off a sum is exact, so it shows any rounding.
        let sum = self.0 + other.0;
        Self::exact_if(sum - self.0 == other.0 && sum - other.0 == self.0, sum)
    }
}

impl Sub for Checked {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0))
    }
}

impl Mul for Checked {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let short = |factor: Self| factor.0.to_bits() & LOW_BITS == 0;
        Self::exact_if(short(self) && short(other), self.0 * other.0)
    }
}
