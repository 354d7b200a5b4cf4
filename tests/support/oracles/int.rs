//! Whole numbers of any size, which stay in an `i128` while they fit.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::cmp::Ordering;

/// What the oracle computes with: [`Int`] for yes or no, `f64` for measures.
pub trait Scalar: Clone + PartialOrd + std::fmt::Debug {
    fn from(value: i32) -> Self;
    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;

    fn sign(&self) -> i32 {
        self.partial_cmp(&Self::from(0)).unwrap() as i32
    }
}

impl Scalar for f64 {
    fn from(value: i32) -> Self {
        value.into()
    }
    fn add(&self, other: &Self) -> Self {
        self + other
    }
    fn sub(&self, other: &Self) -> Self {
        self - other
    }
    fn mul(&self, other: &Self) -> Self {
        self * other
    }
}

#[derive(Clone, Debug)]
pub enum Int {
    Small(i128),
    Big(BigInt),
}

/// A float as an odd number, or zero, times a power of two.
pub fn decompose(value: f32) -> (i64, i32) {
    let (significand, exponent, sign) = num_traits::Float::integer_decode(value);
    if significand == 0 {
        return (0, i32::MAX);
    }
    let zeros = significand.trailing_zeros();
    ((significand >> zeros) as i64 * i64::from(sign), i32::from(exponent) + zeros as i32)
}

impl Int {
    /// `value` in units of 2^`unit`, of which it is a multiple.
    pub fn of(value: f32, unit: i32) -> Self {
        let (odd, exponent) = decompose(value);
        if odd == 0 {
            Self::Small(0)
        } else {
            Self::Small(odd.into()).mul(&Self::power_of_two((exponent - unit) as u32))
        }
    }

    pub fn power_of_two(exponent: u32) -> Self {
        if exponent < 126 {
            Self::Small(1 << exponent)
        } else {
            Self::Big(BigInt::from(1) << exponent)
        }
    }

    pub fn bits(&self) -> u32 {
        match self {
            Self::Small(value) => 128 - value.unsigned_abs().leading_zeros(),
            Self::Big(value) => value.bits() as u32,
        }
    }

    fn big(&self) -> std::borrow::Cow<'_, BigInt> {
        match self {
            Self::Small(value) => std::borrow::Cow::Owned((*value).into()),
            Self::Big(value) => std::borrow::Cow::Borrowed(value),
        }
    }

    #[inline(always)]
    fn combine(
        &self,
        other: &Self,
        small: fn(i128, i128) -> Option<i128>,
        big: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (self, other)
            && let Some(result) = small(*a, *b)
        {
            return Self::Small(result);
        }
        self.combine_big(other, big)
    }

    #[inline(never)]
    fn combine_big(&self, other: &Self, big: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let result = big(&self.big(), &other.big());
        result.to_i128().map_or(Self::Big(result), Self::Small)
    }
}

impl Scalar for Int {
    #[inline(always)]
    fn from(value: i32) -> Self {
        Self::Small(value.into())
    }
    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        self.combine(other, i128::checked_add, |a, b| a + b)
    }
    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        self.combine(other, i128::checked_sub, |a, b| a - b)
    }
    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        self.combine(other, i128::checked_mul, |a, b| a * b)
    }
}

impl PartialEq for Int {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Int {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.partial_cmp(b),
            _ => self.big().partial_cmp(&other.big()),
        }
    }
}
