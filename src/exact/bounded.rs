//! `f64` arithmetic that carries a bound on its own error.

use super::number::Number;
use crate::float::{compare, pow2};
use core::cmp::Ordering;
use core::ops::{Add, Mul, Sub};

/// With u = 2^-53, a value that went through k roundings is within k·u·`magnitude` of the truth,
/// to first order. An input difference has k = 1, a sum has one more than its worse operand, and a
/// product one more than its operands together. The deepest polynomial, the distance of a path's
/// end from a line, has k = 14; 32u leaves room for the higher orders and for rounding `magnitude`.
const ERROR_PER_MAGNITUDE: f64 = pow2(-48);

#[derive(Clone, Copy)]
pub struct Bounded {
    value: f64,
    /// What the value would be if nothing had cancelled since the input differences.
    magnitude: f64,
}

impl Bounded {
    #[inline(always)]
    fn new(value: f64) -> Self {
        Self { value, magnitude: value.abs() }
    }

    /// The sign, if the error cannot have changed it. A zero magnitude is a sure zero.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        (self.value.abs() >= ERROR_PER_MAGNITUDE * self.magnitude).then(|| compare(self.value, 0.0))
    }
}

impl Number for Bounded {
    #[inline(always)]
    fn of(value: f32) -> Self {
        Self::new(value.into())
    }

    #[inline(always)]
    fn difference(a: f32, b: f32) -> Self {
        Self::new(f64::from(a) - f64::from(b))
    }
}

impl Add for Bounded {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, magnitude: self.magnitude + other.magnitude }
    }
}

impl Sub for Bounded {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value, ..other })
    }
}

impl Mul for Bounded {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, magnitude: self.magnitude * other.magnitude }
    }
}
