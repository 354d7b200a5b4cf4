//! `f64` arithmetic that carries a bound on its own error.
//!
//! `f64` arithmetic that turns into NaN as soon as it might have rounded.
//!
//! Arithmetic without rounding, on the stack: schoolbook sums and products in base 2^32.

use crate::math::float::{compare, pow2};
use core::cmp::Ordering;
use core::ops::{Add, Mul, Neg, Sub};
use glam::Vec2;

/// An arithmetic in which polynomials can be evaluated.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f32) -> Self;

    /// `a - b`, for which `Bounded` has a tighter bound than for other subtractions.
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        Self::of(a) - Self::of(b)
    }

    #[inline]
    fn squared(self) -> Self {
        self * self
    }

    /// `to - from`.
    #[inline]
    fn vector(from: Vec2, to: Vec2) -> Vector<Self> {
        Vector { x: Self::difference(to.x, from.x), y: Self::difference(to.y, from.y) }
    }
}

#[derive(Clone, Copy)]
pub struct Vector<N> {
    pub x: N,
    pub y: N,
}

impl<N: Number> Vector<N> {
    #[inline]
    pub fn dot(self, other: Self) -> N {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> N {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn length_squared(self) -> N {
        self.dot(self)
    }

    /// The squared distance of this point from the line through the origin along `line`, less
    /// `radius_sum` squared, all times the squared length of `line`.
    #[inline]
    pub fn beyond_line(self, line: Self, radius_sum: N) -> N {
        line.cross(self).squared() - radius_sum.squared() * line.length_squared()
    }
}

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
        let translated_by = u64::from(significand) << exponent.rem_euclid(32);
        let mut big = Self {
            negative: value.is_sign_negative(),
            low: exponent.div_euclid(32),
            len: 2,
            ..Self::ZERO
        };
        big.digits[..2].copy_from_slice(&[translated_by as u32, (translated_by >> 32) as u32]);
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
