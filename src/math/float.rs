//! Floating-point helpers that give the same bits on every platform.
//!
//! Shapes are stored in `f32`, and most measures are taken in `f64` and rounded once at the end.
//! The usual functions fall short for that in three ways, which these helpers mend:
//!
//! - Some differ between platforms. `f64::min` may return either zero, and glam adds the lanes of a
//!   vector in an order that depends on its back end.
//! - A cast with `as f32` may overflow to infinity, or round a small positive distance to zero.
//! - Floats have no total order, and the sorts need one.
//!
//! The file goes from scalars to vectors, then to rounding, and ends with orders.

use core::cmp::Ordering;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The least positive `f32`, which is 2^-149.
const LEAST_POSITIVE: f32 = f32::from_bits(1);

/// The gap between neighbouring `f32`s around zero.
const LEAST_ULP: f64 = pow2(-149);

/// The gap between `f32::MAX` and the `f32` below it.
const GREATEST_ULP: f64 = pow2(104);

/// The sign bit of an `f32`.
const SIGN_BIT: u32 = 1 << 31;

// Scalars.

/// Returns two to the power `exponent`, which must be from -1022 to 1023. It is `const`, so that
/// error bounds can be stated with it.
pub const fn pow2(exponent: i32) -> f64 {
    const EXPONENT_BIAS: i32 = 1023;
    const FRACTION_BITS: u32 = 52;
    f64::from_bits(((EXPONENT_BIAS + exponent) as u64) << FRACTION_BITS)
}

/// Returns the square root, with or without `std`. IEEE 754 fixes the result, so the two agree.
#[inline(always)]
pub fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(value);
}

/// Returns the square root of an `f32`, as [`sqrt`] does of an `f64`.
#[inline(always)]
pub fn sqrt_f32(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(value);
}

/// Returns the lesser of two numbers, or `b` if either is NaN. Unlike `f64::min`, it is a single
/// instruction on x86.
///
/// Callers rely on the order of the arguments: `min(value, limit)` turns a NaN into the limit.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// Returns the greater of two numbers, or `b` if either is NaN. See [`min`].
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Clamps `value` to `0..=1`. A NaN becomes 0, which suits the 0 / 0 that comes of projecting a
/// point onto an edge of no length.
#[inline(always)]
pub fn unit_clamp(value: f64) -> f64 {
    min(max(value, 0.0), 1.0)
}

// Vectors.

/// Returns `to - from` in `f64`, where the difference of two finite `f32` points cannot overflow.
#[inline(always)]
pub fn offset(from: Vec2, to: Vec2) -> DVec2 {
    to.as_dvec2() - from.as_dvec2()
}

/// Returns `|x| + |y|`, which is a cheap upper bound on the length.
#[inline(always)]
pub fn taxicab(vector: DVec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

/// Returns the unit vector in the direction of `vector`, or NaN if that is zero.
///
/// It divides by the length, where glam's `normalize` multiplies by the reciprocal, so that a
/// vector along an axis comes out exact.
#[inline(always)]
pub fn unit(vector: DVec2) -> DVec2 {
    vector / sqrt(vector.dot(vector))
}

/// Adds the four lanes in a fixed order. glam's own order depends on its back end.
#[inline(always)]
pub fn lane_sum(lanes: Vec4) -> f32 {
    (lanes.x + lanes.z) + (lanes.y + lanes.w)
}

/// Returns the greatest of four lanes, none of which may be NaN.
#[inline(always)]
pub fn greatest_lane(lanes: Vec4) -> f32 {
    let halves = lanes.max(lanes.zwxy());
    halves.max(halves.yxwz()).x
}

// Rounding.

/// Rounds a point to the nearest `f32` point, and [`saturate`]s it.
#[inline(always)]
pub fn to_f32(point: DVec2) -> Vec2 {
    saturate(point.as_vec2())
}

/// Makes a point finite: an infinite coordinate becomes `±f32::MAX`, and a NaN `-f32::MAX`.
#[inline(always)]
pub fn saturate(point: Vec2) -> Vec2 {
    let clamp = |value: f32| min(max(value, -f32::MAX), f32::MAX);
    Vec2::new(clamp(point.x), clamp(point.y))
}

/// Rounds a measure to the nearest `f32` that is positive and finite.
///
/// It is for a distance, depth or time that an exact test has shown to be above zero. Rounding that
/// to zero would make two queries disagree.
#[inline(always)]
pub fn to_positive_f32(value: f64) -> f32 {
    min(max(value as f32, LEAST_POSITIVE), f32::MAX)
}

/// Returns the least `f32` that is at least `value`, or `f32::MAX` if no finite one is. A limit or
/// a margin that is rounded this way shuts out nothing that the `f64` one lets in.
#[inline]
pub fn round_up(value: f64) -> f32 {
    let nearest = value as f32;
    let above = if f64::from(nearest) < value { nearest.next_up() } else { nearest };
    min(above, f32::MAX)
}

/// Returns `a + b`, rounded up instead of to nearest. It has no branch.
#[inline]
pub(super) fn add_up(a: f32, b: f32) -> f32 {
    let sum = a + b;
    // By Dekker's lemma, subtracting the operand of greater magnitude from the sum is exact, and so
    // shows which way the sum was rounded. Trying both saves finding out which operand that is.
    let was_rounded_down = (sum - a < b) | (sum - b < a);
    // A sum that was rounded is not zero, so the next float up is one step away in its bits: +1 for
    // a positive sum, and -1 for a negative one.
    let step_up = sum.to_bits() as i32 >> 31 | 1;
    f32::from_bits(sum.to_bits().wrapping_add_signed(i32::from(was_rounded_down) * step_up))
}

/// Returns the gap between neighbouring `f32`s at `magnitude`: a float step, or unit in the last
/// place. Past the range of `f32` it is the gap at `f32::MAX`.
#[inline]
pub fn ulp(magnitude: f64) -> f64 {
    // The bits of infinity are a mask for the exponent.
    let power_of_two = f64::from_bits(magnitude.to_bits() & f64::INFINITY.to_bits());
    min(max(power_of_two * f64::from(f32::EPSILON), LEAST_ULP), GREATEST_ULP)
}

// Orders.

/// Orders two numbers that are not NaN, with `-0.0` equal to `0.0`.
#[inline(always)]
pub fn compare<T: PartialOrd>(a: T, b: T) -> Ordering {
    i8::from(a > b).cmp(&i8::from(a < b))
}

/// Orders two finite points by x, and then by y.
///
/// For points on one straight line this is their order along the line, found with no arithmetic.
#[inline]
pub fn lexical(a: Vec2, b: Vec2) -> Ordering {
    compare(a.x, b.x).then(compare(a.y, b.y))
}

/// Returns the two points in [`lexical`] order.
#[inline]
pub fn sorted([a, b]: [Vec2; 2]) -> [Vec2; 2] {
    if lexical(a, b).is_le() { [a, b] } else { [b, a] }
}

/// Returns the lexically least and greatest of a [`sorted`] pair and one more point. Folded over
/// collinear points, it finds the ends of the segment that they cover.
#[inline(never)]
pub fn widened([low, high]: [Vec2; 2], point: Vec2) -> [Vec2; 2] {
    [sorted([low, point])[0], sorted([high, point])[1]]
}

/// Whether the key `a` is greater than the key `b`, in dictionary order. Numbers that are within
/// `error_bound` of each other count as equal.
///
/// It ranks candidates by several measures, so that a tie in one is settled by the next and not by
/// rounding error.
#[inline(never)]
pub fn is_greater<const N: usize>(a: [f64; N], b: [f64; N], error_bound: f64) -> bool {
    let first_difference = (0..N).find(|&at| (a[at] - b[at]).abs() > error_bound);
    first_difference.is_some_and(|at| a[at] > b[at])
}

/// Returns an integer that sorts as `value` does, for use as a key or in a bisection. Both zeros
/// give the same integer.
#[inline(always)]
pub fn ordered(value: f32) -> u32 {
    // Adding zero turns -0.0 into 0.0.
    let bits = (value + 0.0).to_bits();
    // A positive float gains the top bit. A negative one has every bit flipped, which reverses the
    // order of the magnitudes.
    let ones_if_negative = (bits as i32 >> 31) as u32;
    bits ^ (ones_if_negative | SIGN_BIT)
}

/// Returns the float for which [`ordered`] gives `key`.
#[inline(always)]
pub fn unordered(key: u32) -> f32 {
    let ones_if_negative = (!key as i32 >> 31) as u32;
    f32::from_bits(key ^ (ones_if_negative | SIGN_BIT))
}
