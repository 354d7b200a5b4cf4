//! Floating-point helpers that give the same bits on every platform.

use core::cmp::Ordering;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The least positive `f32`.
const LEAST: f32 = f32::from_bits(1);

/// Two to the given power, for stating error bounds.
pub const fn pow2(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// IEEE 754 fixes the result, so both sources agree.
#[inline(always)]
pub fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(value);
}

#[inline(always)]
pub fn sqrt_f32(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(value);
}

/// One instruction, unlike `f64::min`. A NaN on either side gives `b`.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// One instruction, unlike `f64::max`. A NaN on either side gives `b`.
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Clamps to `0..=1`, and makes 0 of the NaN that a zero-length edge gives.
#[inline(always)]
pub fn unit_clamp(value: f64) -> f64 {
    min(max(value, 0.0), 1.0)
}

/// Rounds a measure that is known to be above zero, keeping it so and finite.
#[inline(always)]
pub fn to_positive_f32(value: f64) -> f32 {
    min(max(value as f32, LEAST), f32::MAX)
}

/// Rounds a point, saturating at `f32::MAX`.
#[inline(always)]
pub fn to_f32(point: DVec2) -> Vec2 {
    saturate(point.as_vec2())
}

#[inline(always)]
pub fn saturate(point: Vec2) -> Vec2 {
    let clamp = |value: f32| min(max(value, -f32::MAX), f32::MAX);
    Vec2::new(clamp(point.x), clamp(point.y))
}

/// `to - from`, with room for any two `f32` points.
#[inline(always)]
pub fn offset(from: Vec2, to: Vec2) -> DVec2 {
    to.as_dvec2() - from.as_dvec2()
}

/// `|x| + |y|`: a cheap length that is never too short.
#[inline(always)]
pub fn taxicab(vector: DVec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

/// Divides by the length, so that a vector along an axis comes out exact. NaN for zero.
#[inline(always)]
pub fn unit(vector: DVec2) -> DVec2 {
    vector / sqrt(vector.dot(vector))
}

/// `a + b`, rounded up.
#[inline]
pub fn add_up(a: f32, b: f32) -> f32 {
    let sum = a + b;
    // Dekker's lemma: taking the larger operand back off is exact, and shows which way it rounded.
    // A sum that was rounded is not zero, so the next float up is one step in its bits.
    let rounded_down = (sum - a < b) | (sum - b < a);
    f32::from_bits(
        sum.to_bits()
            .wrapping_add_signed(i32::from(rounded_down) * (sum.to_bits() as i32 >> 31 | 1)),
    )
}

/// Orders finite points by x, then y. Along any one line this is the order of the points on it.
#[inline]
pub fn lexical(a: Vec2, b: Vec2) -> Ordering {
    compare(a.x, b.x).then(compare(a.y, b.y))
}

/// The two points in [`lexical`] order.
#[inline]
pub fn sorted([a, b]: [Vec2; 2]) -> [Vec2; 2] {
    if lexical(a, b).is_le() { [a, b] } else { [b, a] }
}

/// The lexically least and greatest of a sorted pair and one more point.
#[inline]
pub fn widened([low, high]: [Vec2; 2], point: Vec2) -> [Vec2; 2] {
    [sorted([low, point])[0], sorted([high, point])[1]]
}

/// Orders numbers that are not NaN, with `-0.0` equal to `0.0`.
#[inline(always)]
pub fn compare<T: PartialOrd>(a: T, b: T) -> Ordering {
    i8::from(a > b).cmp(&i8::from(a < b))
}

/// Adds the lanes in a fixed order; glam's own order depends on its back end.
#[inline(always)]
pub fn lane_sum(lanes: Vec4) -> f32 {
    (lanes.x + lanes.z) + (lanes.y + lanes.w)
}

/// The greatest of four lanes that are not NaN.
#[inline(always)]
pub fn greatest_lane(lanes: Vec4) -> f32 {
    let halves = lanes.max(lanes.zwxy());
    halves.max(halves.yxwz()).x
}

/// The gap between neighbouring `f32`s at a magnitude: a unit in the last place.
#[inline]
pub fn ulp(magnitude: f64) -> f64 {
    let power_of_two = f64::from_bits(magnitude.to_bits() & f64::INFINITY.to_bits());
    min(max(power_of_two * f64::from(f32::EPSILON), pow2(-149)), pow2(104))
}

/// The least `f32` that is at least `value`, which is not negative, or the greatest finite one.
#[inline]
pub fn round_up(value: f64) -> f32 {
    let nearest = value as f32;
    min(if f64::from(nearest) < value { nearest.next_up() } else { nearest }, f32::MAX)
}

/// Compares keys in order, taking numbers within `error_bound` of each other as equal.
#[inline(never)]
pub fn is_greater<const N: usize>(a: [f64; N], b: [f64; N], error_bound: f64) -> bool {
    (0..N).find(|&at| (a[at] - b[at]).abs() > error_bound).is_some_and(|at| a[at] > b[at])
}

/// The bits of a float, changed so that they sort as the float does. Both zeros give the same.
#[inline(always)]
pub fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// Undoes [`ordered`].
#[inline(always)]
pub fn unordered(bits: u32) -> f32 {
    f32::from_bits(bits ^ ((!bits as i32 >> 31) as u32 | 1 << 31))
}
