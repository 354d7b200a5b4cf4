//! The three arithmetics in which an exact predicate evaluates its polynomial.
//!
//! A predicate needs the true sign of a polynomial in `f32` inputs. It is written once over the
//! trait [`Number`], and tried in these types, from the cheapest, until one is sure of the sign:
//!
//! | Type | Is | Is sure of the sign |
//! |---|---|---|
//! | [`Bounded`] | `f64` with a bound on its own error | if the value is clear of the bound |
//! | [`Checked`] | `f64` that turns into NaN when it may have rounded | if nothing rounded |
//! | [`Big`] | a number of up to 75 digits in base 2^32, on the stack | always |
//!
//! All three assume finite inputs. The first two need a polynomial of degree at most 6, which keeps
//! `f64` from overflow and underflow. `Big` has the digits for degree 8.

use crate::math::float::{compare, pow2};
use crate::math::out_of_line;
use core::cmp::Ordering;
use core::ops::{Add, Mul, Sub};
use glam::Vec2;

/// An arithmetic in which polynomials in `f32` inputs can be evaluated.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// Whether the operations on vectors are inlined. That repays its code only in the arithmetic
    /// that is tried first.
    const IS_INLINED: bool = false;

    /// Converts a finite input, exactly.
    fn of(value: f32) -> Self;

    /// Returns `a - b` for two inputs. Prefer it to `of(a) - of(b)`, since [`Bounded`] has a
    /// tighter error bound for it.
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        Self::of(a) - Self::of(b)
    }

    /// Returns `to - from` for two input points.
    #[inline(always)]
    fn vector(from: Vec2, to: Vec2) -> Vector<Self> {
        // A closure that holds only two references is passed to a call in registers.
        let [from, to] = [&from, &to];
        Self::compute(move || Vector {
            x: Self::difference(to.x, from.x),
            y: Self::difference(to.y, from.y),
        })
    }

    #[inline]
    fn squared(self) -> Self {
        self * self
    }

    /// Evaluates a formula, in line or not as [`Self::IS_INLINED`] says.
    #[inline(always)]
    fn compute<T>(formula: impl FnOnce() -> T) -> T {
        if Self::IS_INLINED { formula() } else { out_of_line(formula) }
    }
}

/// A vector whose coordinates are in the arithmetic `N`.
#[derive(Clone, Copy)]
pub struct Vector<N> {
    pub x: N,
    pub y: N,
}

impl<N: Number> Vector<N> {
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> N {
        N::compute(move || self.x * other.x + self.y * other.y)
    }

    /// Returns the cross product, which is positive if `other` turns left from this vector.
    #[inline(always)]
    pub fn cross(&self, other: &Self) -> N {
        N::compute(move || self.x * other.y - self.y * other.x)
    }

    #[inline]
    pub fn length_squared(&self) -> N {
        self.dot(self)
    }

    /// Returns a number with the sign of `distance - radius_sum`, where `distance` is from this
    /// point to the line through the origin along `direction`. The direction must not be zero.
    ///
    /// The number is `(distance² - radius_sum²) |direction|²`, which needs no root or division.
    #[inline]
    pub fn line_clearance(&self, direction: &Self, radius_sum: &N) -> N {
        N::compute(move || {
            direction.cross(self).squared() - radius_sum.squared() * direction.length_squared()
        })
    }
}

// The first arithmetic: a floating-point filter.

/// An `f64` that carries what is needed to bound its own rounding error.
#[derive(Clone, Copy)]
pub struct Bounded {
    /// The result in plain `f64`.
    value: f64,
    /// The result if every input, or difference of two inputs, were positive, and every subtraction
    /// after that were an addition. Nothing cancels in it, so the error is a small share of it.
    magnitude: f64,
}

/// The greatest error of a [`Bounded`] value, as a share of its magnitude.
///
/// Let u = 2^-53. To first order, a value that went through k roundings is within k u `magnitude`
/// of the truth. A difference of inputs has k = 1, a sum has one more than its worse operand, and a
/// product has one more than its operands together. The deepest polynomial, the distance of a
/// path's end from a line, has k = 14. This constant is 32u, which leaves room for the higher
/// orders and for the rounding of `magnitude`.
const ERROR_PER_MAGNITUDE: f64 = pow2(-48);

impl Bounded {
    /// Wraps an input, or the difference of two inputs.
    #[inline(always)]
    fn from_input(value: f64) -> Self {
        Self { value, magnitude: value.abs() }
    }

    /// Returns the sign, if the error cannot have changed it. A magnitude of zero is a sure zero.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        let is_sure = self.value.abs() >= ERROR_PER_MAGNITUDE * self.magnitude;
        is_sure.then(|| compare(self.value, 0.0))
    }
}

impl Number for Bounded {
    const IS_INLINED: bool = true;

    #[inline(always)]
    fn of(value: f32) -> Self {
        Self::from_input(value.into())
    }

    /// The inputs have no error for a cancellation to magnify, so the magnitude is `|a - b|` and
    /// not `|a| + |b|`. That keeps the bound tight for small shapes far from the origin.
    #[inline(always)]
    fn difference(a: f32, b: f32) -> Self {
        Self::from_input(f64::from(a) - f64::from(b))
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

// The second arithmetic: exact or nothing.

/// An `f64` that is either exact or NaN.
///
/// [`Bounded`] cannot tell a tie from a near miss. But most ties in a game are between numbers with
/// few significant bits, such as the corners of tiles, and on those `f64` does not round at all.
#[derive(Clone, Copy)]
pub struct Checked {
    value: f64,
}

/// A mask for the last 27 of an `f64`'s 53 significant bits. A number in which they are zero has at
/// most 26 significant bits, so the product of two such numbers has at most 52 and is exact.
const LOW_BITS: u64 = (1 << 27) - 1;

impl Checked {
    /// Wraps `value` if it is exact, and otherwise NaN, which spreads to every later result.
    #[inline(always)]
    fn exact_if(is_exact: bool, value: f64) -> Self {
        Self { value: if is_exact { value } else { f64::NAN } }
    }

    /// Returns the sign, unless some step may have rounded.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        self.value.partial_cmp(&0.0)
    }
}

impl Number for Checked {
    #[inline(always)]
    fn of(value: f32) -> Self {
        Self { value: value.into() }
    }
}

impl Add for Checked {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // By Dekker's lemma, subtracting the operand of greater magnitude from the sum is exact. It
        // gives back the other operand only if the sum was not rounded.
        let sum = self.value + other.value;
        let is_exact = sum - self.value == other.value && sum - other.value == self.value;
        Self::exact_if(is_exact, sum)
    }
}

impl Sub for Checked {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value })
    }
}

impl Mul for Checked {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let is_short = |factor: Self| factor.value.to_bits() & LOW_BITS == 0;
        Self::exact_if(is_short(self) && is_short(other), self.value * other.value)
    }
}

// The third arithmetic: schoolbook sums and products. They are seldom reached, so they are written
// for size and are never inlined.

/// A number that is never rounded: a sign, and a magnitude in base 2^32.
///
/// The magnitude is the sum of `digits[i] * 2^(32 * (low_power + i))`. Its size is fixed, so that
/// no query allocates for it.
#[derive(Clone, Copy)]
pub struct Big {
    /// The sign, which means nothing if the number is zero.
    is_negative: bool,
    /// The power of 2^32 that the first digit stands for.
    low_power: i32,
    /// How many digits are in use. The last of them is not zero, so the number zero has none.
    len: usize,
    /// The digits, least significant first. Those past `len` are zero.
    digits: [u32; MAX_DIGITS],
}

/// The bits in one digit of a [`Big`].
const DIGIT_BITS: i32 = 32;

/// The most digits that a [`Big`] needs.
///
/// A sum of a few `f32`s has 5 digits after the point, and is under 2^131. So a polynomial of
/// degree 8 has 40 digits after the point, and 33 before it. A product may write one more digit
/// than it keeps, and so may a sum, for its carry. One digit is to spare.
const MAX_DIGITS: usize = 75;

impl Big {
    const ZERO: Self = Self { is_negative: false, low_power: 0, len: 0, digits: [0; MAX_DIGITS] };

    /// Returns the sign, which is always sure.
    pub fn sign(self) -> Ordering {
        match (self.len, self.is_negative) {
            (0, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        }
    }

    /// Returns the power of 2^32 just above the last digit.
    fn end_power(&self) -> i32 {
        self.low_power + self.len as i32
    }

    /// Returns the digit for a power of 2^32, or zero if none is stored. It is widened so that the
    /// caller has room for a carry or a borrow.
    fn digit(&self, power: i32) -> i64 {
        // A negative index wraps round to a huge one, which is out of range too.
        let index = (power - self.low_power) as usize;
        self.digits.get(index).map_or(0, |&digit| digit.into())
    }

    /// Drops the leading zeros, so that the last digit in use is not zero.
    fn trimmed(mut self) -> Self {
        let last_nonzero = self.digits[..self.len].iter().rposition(|&digit| digit != 0);
        self.len = last_nonzero.map_or(0, |last| last + 1);
        self
    }
}

/// Returns the significand and exponent of a finite `f32`, whose magnitude is
/// `significand * 2^exponent`.
#[inline(always)]
fn decode(value: f32) -> (u32, i32) {
    const FRACTION_BITS: i32 = 23;
    const EXPONENT_BIAS: i32 = 127;
    const LEADING_ONE: u32 = 1 << FRACTION_BITS;

    let biased_exponent = (value.to_bits() >> FRACTION_BITS) & 0xff;
    let fraction = value.to_bits() & (LEADING_ONE - 1);
    // A subnormal number has no leading one, and has the exponent of the least normal number.
    let significand = if biased_exponent == 0 { fraction } else { fraction + LEADING_ONE };
    let exponent = biased_exponent.max(1) as i32 - (EXPONENT_BIAS + FRACTION_BITS);
    (significand, exponent)
}

impl Number for Big {
    #[inline(never)]
    fn of(value: f32) -> Self {
        let (significand, exponent) = decode(value);
        // The whole digits of the exponent go into `low_power`. The rest of it shifts the
        // significand, which then spans at most two digits.
        let shifted = u64::from(significand) << exponent.rem_euclid(DIGIT_BITS);
        let mut big = Self {
            is_negative: value.is_sign_negative(),
            low_power: exponent.div_euclid(DIGIT_BITS),
            len: 2,
            ..Self::ZERO
        };
        big.digits[..2].copy_from_slice(&[shifted as u32, (shifted >> DIGIT_BITS) as u32]);
        big.trimmed()
    }

    #[inline(never)]
    fn difference(a: f32, b: f32) -> Self {
        Self::of(a) - Self::of(b)
    }
}

/// These take references, so that a polynomial does not copy each of its terms.
impl Big {
    /// Returns `self + other`, or with `negates_other` the difference.
    ///
    /// It adds the smaller magnitude to the larger, or subtracts it if the signs differ. Either way
    /// the result has the sign of the larger.
    #[inline(never)]
    fn sum(&self, other: &Self, negates_other: bool) -> Self {
        let is_other_negative = other.is_negative != negates_other;
        if self.len == 0 {
            return Self { is_negative: is_other_negative, ..*other };
        }
        if other.len == 0 {
            return *self;
        }
        // The powers that the sum may need, with one more at the top for a carry.
        let low_power = self.low_power.min(other.low_power);
        let powers = low_power..self.end_power().max(other.end_power()) + 1;

        // The highest digit that differs tells which magnitude is the larger.
        let mut orders = powers.clone().rev().map(|at| self.digit(at).cmp(&other.digit(at)));
        let is_smaller = orders.find(|order| order.is_ne()) == Some(Ordering::Less);
        let (large, small) = if is_smaller { (other, self) } else { (self, other) };
        let is_negative = if is_smaller { is_other_negative } else { self.is_negative };
        let small_sign = if self.is_negative == is_other_negative { 1 } else { -1 };

        let mut sum = Self { is_negative, low_power, len: powers.len(), ..Self::ZERO };
        // A borrow is a carry of -1.
        let mut carry = 0;
        for (digit, power) in sum.digits.iter_mut().zip(powers) {
            carry += large.digit(power) + small_sign * small.digit(power);
            *digit = carry as u32;
            carry >>= DIGIT_BITS;
        }
        sum.trimmed()
    }

    /// Multiplies the long way: each digit of `self` adds one shifted row to the product.
    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        let mut product = Self {
            is_negative: self.is_negative != other.is_negative,
            low_power: self.low_power + other.low_power,
            len: self.len + other.len,
            ..Self::ZERO
        };
        for (row, &a) in self.digits[..self.len].iter().enumerate() {
            let mut carry = 0;
            for (digit, &b) in product.digits[row..].iter_mut().zip(&other.digits[..other.len]) {
                carry += u64::from(a) * u64::from(b) + u64::from(*digit);
                *digit = carry as u32;
                carry >>= DIGIT_BITS;
            }
            product.digits[row + other.len] = carry as u32;
        }
        product.trimmed()
    }
}

impl Add for Big {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.sum(&other, false)
    }
}

impl Sub for Big {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.sum(&other, true)
    }
}

impl Mul for Big {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.product(&other)
    }
}
