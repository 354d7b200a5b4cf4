//! The error bounds of the fast tier, each with its derivation. `tests.rs` searches for the worst case
//! of each.
//!
//! u = 2^-24 is the relative error of one `f32` rounding, and U = 2^-53 that of an `f64` one. The
//! counts are to first order, and each constant leaves room for the rest. Lengths are Euclidean, so a
//! taxicab length may stand in for one.

use crate::math::pow2;

pub const U: f32 = f32::EPSILON / 2.0;

/// Between these sizes nothing overflows, and what underflows is below the error bounds.
pub const SIZES: core::ops::Range<f32> = 1e-10..1e18;

/// The square of a shorter edge may have underflowed.
pub const LEAST_LENGTH: f32 = 1e-15;

/// Covers squares that underflow. Those move a foot by under 1e-19, which changes a squared
/// distance by less than u·|w|² + 1e-38 / u.
pub const UNDERFLOW: f32 = 1e-30;

/// A squared distance has 4 roundings and a squared sum of radii 3, so their difference is off by
/// at most 7u of the distance wherever its sign is in doubt. Twice that also keeps the root of a
/// squared distance that passes above the radii.
pub const POINT_ERROR: f32 = 16.0 * U;

/// The gap from an edge d to a point w, both taken from the edge's start, is g = w - t·d, where
/// t = w·d / d·d is clamped to 0..=1. Since |t·d| and |g| are at most |w|, g is within 10u·|w|:
///
/// | Step | Error, in u·\|w\| |
/// |---|--:|
/// | the subtractions that give w and d | 1 + 1 |
/// | t: w·d, d·d, the reciprocal and the product; clamping adds none | 2 + 2 + 1 + 1 |
/// | t·d, and taking it from w | 1 + 1 |
///
/// Squaring, and adding and squaring the radii, bring 4u more.
///
/// The bound is 32u so that a `distance` keeps law 7. The error of t lies along the edge, so it adds
/// only (6u·|w|)² / 2|g| to the length: 0.6u·|w| for the least gap that is sure, and nothing to speak of
/// once |g| is a thousandth of |w|. The rest is u·|w| from w, 2u·|t·d| from d and t·d, and 4u·|g| from
/// the subtraction, the square, the root and the radii. As |t·d|² + |g|² ≤ |w|², that is at most
/// (1 + √20)u·|w|. With coordinates up to M, |w| ≤ √8·M, which gives 15.5u·M, where law 7 allows 16u·M.
///
/// Closest points are a vertex, and that less g, each moved by its radius. That has 3u·|g| in place of 4u, so their
/// distance is within (1 + √13)u·|w| = 13.1u·M, and rounding the two points adds √8·u·M.
pub const DISTANCE_ERROR: f32 = 32.0 * U;

/// With g within 10u·|w|, its square is within 22u·|w|², and the squared radii are within 3u·|w|²
/// wherever the sign is in doubt.
pub const SEGMENT_ERROR: f32 = 32.0 * U;

/// The height of w over an edge d is (w × d) / |d|. The cross product is within 4u·|w|·|d|, the length
/// has 3 roundings (of d, its square, the root) and the division one, or two as a reciprocal: 9u·|w|. So is the
/// cosine between two rounded normals within 9u. Two heights are compared, and taking the margin off one rounds
/// again: 19u.
///
/// A disc's depth in a polygon is such a height h, or the length of w. Three roundings reach the terms of the cross
/// product, which come to at most |w| ≤ √8·M, and 7 more reach only h and the radii. Inside the core |h| ≤ M and
/// one of those is exact, and outside it |h| is at most the radii. So it is within 14.5u·M + 14u·r, as law 7 asks.
pub const HEIGHT_ERROR: f32 = 20.0 * U;

/// The share of the size by which a gap along `ConvexPair::axis` must be clear of zero. That is measured to 2^-48, but
/// a near tie of two corners may turn the axis by 2^-26.
pub const AXIS_MARGIN: f64 = pow2(-20);

/// How much two shapes overlap across a heading h is a difference of two cross products, each within
/// 4u·|h| of its own shape's size, plus the radii times |h|, which has 5 roundings. The difference and
/// the sum add 2u, so it is within 6u·|h| of the whole size. A line that passes is therefore at least
/// 10u of the size, which is over 2^-21, from either side of the touching positions.
pub const SHADOW_ERROR: f32 = 16.0 * U;

/// A face or a round corner that is met at less than this sine goes to the exact code.
pub const LEAST_SINE: f64 = pow2(-12);

/// The share of the size by which an entry between polygons must be clear of the ends of the path.
///
/// A unit normal is within 4U, a height within 9U of the size and a closing speed within 7U, so the
/// mover lands within 2^-49 of the size from the face's line. Vertices within `RELATIVE_ERROR`, 2^-44, of the
/// lowest land too, so it is within 2^-43 of touching. The touching positions are convex and reach 2^-21
/// to either side of the line (see [`SHADOW_ERROR`]), so the true entry is within 2^-43 / 2^-21.
pub const LANDING_MARGIN: f64 = pow2(-21);

/// The share of the size by which a line must clear or cut a disc or a capsule. That overlap, or for
/// discs the squared chord, is a few products of differences, and within 16U = 2^-49.
pub const SIDEWAYS_MARGIN: f64 = pow2(-30);

/// The share of the size by which such an entry must be clear of the ends of the path. On a flat side
/// it is within 2^-49 / [`LEAST_SINE`] = 2^-37. On a round end the chord is at least 2^-15, so its
/// root is within 2^-49 / 2^-14 = 2^-35. Between boxes, `t` has only 3 roundings.
pub const FORWARD_MARGIN: f64 = pow2(-30);

/// A ray crosses an edge at t = (edge × ahead) / (edge × direction). The divisor is the difference of
/// how far the two ends are to the ray's side. Those have opposite signs, and each is surely over 4u of
/// its own terms, so the divisor is within 4U / 4u = 2^-29 of itself. The dividend is within 4U of its
/// terms. So t is within 2^-28 of those terms over the divisor.
pub const CROSSING_MARGIN: f64 = pow2(-27);
