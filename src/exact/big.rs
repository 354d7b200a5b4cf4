//! Arithmetic without rounding, on the stack: schoolbook sums and products in base 2^32.

use super::number::Number;
use core::cmp::Ordering;
use core::ops::{Add, Mul, Neg, Sub};

/// A sum of a few `f32`s has digits from 2^-160 to 2^159, which is 10 of them. Degree 6 then needs
/// 60, and a sum writes one more for its carry.
const MAX_DIGITS: usize = 61;

#[derive(Clone, Copy)]
pub struct Big {
    negative: bool,
    /// The power of 2^32 that the first digit stands for.
    low: i32,
    len: usize,
    /// Least significant first. The last of the `len` is never zero.
    digits: [u32; MAX_DIGITS],
}

impl Big {
    const ZERO: Self = Self { negative: false, low: 0, len: 0, digits: [0; MAX_DIGITS] };

    pub fn sign(self) -> Ordering {
        match (self.len, self.negative) {
            (0, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        }
    }

    fn high(&self) -> i32 {
        self.low + self.len as i32
    }

    fn digit(&self, power: i32) -> i64 {
        self.digits.get((power - self.low) as usize).map_or(0, |&digit| digit.into())
    }

    fn trimmed(mut self) -> Self {
        self.len = self.digits[..self.len].iter().rposition(|&d| d != 0).map_or(0, |last| last + 1);
        self
    }
}

impl Number for Big {
    #[inline(never)]
    fn of(value: f32) -> Self {
        let (field, fraction) = ((value.to_bits() >> 23) & 0xff, value.to_bits() & 0x7f_ffff);
        let significand = if field == 0 { fraction } else { fraction + (1 << 23) };
        let exponent = field.max(1) as i32 - 150;
        let shifted = u64::from(significand) << exponent.rem_euclid(32);
        let mut big = Self {
            negative: value.is_sign_negative(),
            low: exponent.div_euclid(32),
            len: 2,
            ..Self::ZERO
        };
        big.digits[..2].copy_from_slice(&[shifted as u32, (shifted >> 32) as u32]);
        big.trimmed()
    }
}

impl Add for Big {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        if self.len == 0 || other.len == 0 {
            return if self.len == 0 { other } else { self };
        }
        let powers = self.low.min(other.low)..self.high().max(other.high()) + 1;
        let order =
            powers.clone().rev().map(|p| self.digit(p).cmp(&other.digit(p))).find(|o| o.is_ne());
        let (large, small) =
            if order == Some(Ordering::Less) { (&other, &self) } else { (&self, &other) };
        let direction = if self.negative == other.negative { 1 } else { -1 };

        let mut sum =
            Self { negative: large.negative, low: powers.start, len: powers.len(), ..Self::ZERO };
        let mut carry = 0;
        for (digit, power) in sum.digits.iter_mut().zip(powers) {
            carry += large.digit(power) + direction * small.digit(power);
            *digit = carry as u32;
            carry >>= 32;
        }
        sum.trimmed()
    }
}

impl Neg for Big {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }
}

impl Sub for Big {
    type Output = Self;

    #[inline(never)]
    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Big {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        let (negative, low) = (self.negative != other.negative, self.low + other.low);
        let mut product = Self { negative, low, len: self.len + other.len, ..Self::ZERO };
        for (i, &a) in self.digits[..self.len].iter().enumerate() {
            let mut carry = 0;
            for (digit, &b) in product.digits[i..].iter_mut().zip(&other.digits[..other.len]) {
                carry += u64::from(a) * u64::from(b) + u64::from(*digit);
                *digit = carry as u32;
                carry >>= 32;
            }
            product.digits[i + other.len] = carry as u32;
        }
        product.trimmed()
    }
}
