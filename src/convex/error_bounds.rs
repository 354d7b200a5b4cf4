//! The error bounds of the floating-point filters, each with its derivation.
//!
//! A filter trusts the sign of a result only if the result is farther from zero than its bound.
//! Each bound is a factor, which the filter multiplies by a length of the pair at hand: usually the
//! *size*, which is at least every length in the pair. `tests.rs` searches for the worst case of
//! each.
//!
//! The derivations count roundings, in this notation:
//!
//! | Symbol | Means |
//! |---|---|
//! | u | 2^-24, the relative error of one `f32` rounding |
//! | U | 2^-53, the relative error of one `f64` rounding |
//! | d | the vector along an edge, from its start to its end |
//! | w | the vector from the edge's start to a point |
//! | g | the gap: the vector to that point from the nearest point of the edge |
//! | M, r | the largest coordinate, and the radii |
//!
//! The counts are to first order, and each constant leaves room for the rest. Lengths are
//! Euclidean, so a taxicab length (|x| + |y|), which is never shorter, may stand in for one.
//!
//! Some filters return their `f32` measure as the result. For those the derivation also shows that
//! it keeps law 7 of `docs/guarantees.md`, which allows an error of 16u·(M + r).

use crate::math::pow2;
use core::ops::Range;

/// The relative error of one `f32` rounding: u in the derivations.
pub(super) const UNIT_ROUNDOFF: f32 = f32::EPSILON / 2.0;

// Overflow and underflow

/// The sizes at which the `f32` filters may be trusted. In this range nothing overflows, and what
/// underflows is below the error bounds.
pub(super) const SAFE_SIZES: Range<f32> = 1e-10..1e18;

/// The shortest length that a filter may divide by. The square of a shorter one may have
/// underflowed.
pub(super) const LEAST_LENGTH: f32 = 1e-15;

/// An absolute error that is added to the bound on a squared distance, to cover squares that
/// underflow.
///
/// Those move the nearest point of an edge by under 1e-19, which changes a squared distance by less
/// than u·|w|² + 1e-38 / u.
pub(super) const UNDERFLOW: f32 = 1e-30;

// Overlap, distance and contact

/// The error of a squared distance between two points less the squared radii, as a share of the
/// squared distance.
///
/// A squared distance has 4 roundings and a squared sum of radii 3, so their difference is off by
/// at most 7u of the distance wherever its sign is in doubt. Twice that also keeps the root of a
/// squared distance that passes above the radii.
pub(super) const POINT_ERROR: f32 = 16.0 * UNIT_ROUNDOFF;

/// The error of the distance from an edge to a point less the radii, as a share of |w|.
///
/// The gap is g = w - t·d, where t = w·d / d·d is clamped to 0..=1. Since |t·d| and |g| are at most
/// |w|, g is within 10u·|w|:
///
/// | Step | Error, in u·\|w\| |
/// |---|--:|
/// | the subtractions that give w and d | 1 + 1 |
/// | t: w·d, d·d, the reciprocal and the product; clamping adds none | 2 + 2 + 1 + 1 |
/// | t·d, and taking it from w | 1 + 1 |
///
/// Squaring, and adding and squaring the radii, bring 4u more.
///
/// **Law 7 for `distance`.** The bound is 32u, and not 14u, so that a sure distance keeps the law.
/// The error of t lies along the edge, so it adds only (6u·|w|)² / 2|g| to the length: 0.6u·|w| for
/// the least gap that is sure, and nothing to speak of once |g| is a thousandth of |w|. The rest is
/// u·|w| from w, 2u·|t·d| from d and t·d, and 4u·|g| from the subtraction, the square, the root and
/// the radii. As |t·d|² + |g|² ≤ |w|², that is at most (1 + √20)u·|w|. With coordinates up to M,
/// |w| ≤ √8·M, which gives 15.5u·M, where law 7 allows 16u·M.
///
/// **Law 7 for `closest_points`.** The points are a vertex, and that vertex less g, each moved by
/// its radius. That has 3u·|g| in place of 4u·|g|, so their distance is within
/// (1 + √13)u·|w| = 13.1u·M, and rounding the two points adds √8·u·M.
pub(super) const DISTANCE_ERROR: f32 = 32.0 * UNIT_ROUNDOFF;

/// The error of the squared distance from a segment to a point less the squared radii, as a share
/// of |w|².
///
/// With g within 10u·|w| (see [`DISTANCE_ERROR`]), its square is within 22u·|w|², and the squared
/// radii are within 3u·|w|² wherever the sign is in doubt.
pub(super) const SEGMENT_ERROR: f32 = 32.0 * UNIT_ROUNDOFF;

/// The error of the separation of two boxes across a side d, as a share of |d| times their size.
///
/// The size is the taxicab lengths of their four sides, and of the two vectors whose sum goes
/// between their centres. The separation is one cross product less three others, each within 5u of
/// its own terms, and the three sums add 3u. Rounding the sides, and the differences that make the
/// defects, moves a corner by up to 3u of the size, which counts twice: 14u in all.
pub(super) const BOX_ERROR: f32 = 32.0 * UNIT_ROUNDOFF;

/// The error of the difference of two heights over edges, as a share of |w|. It is also the error
/// of the difference of two cosines between unit normals.
///
/// The height of w over an edge d is (w × d) / |d|. The cross product is within 4u·|w|·|d|, the
/// length has 3 roundings (of d, its square, the root) and the division one, or two as a
/// reciprocal: 9u·|w|. The cosine between two rounded normals is likewise within 9u. Two heights
/// are compared, and taking the margin off one rounds again: 19u.
///
/// **Law 7 for `contact`.** A disc's depth in a polygon is such a height h, or the length of w.
/// Three roundings reach the terms of the cross product, which come to at most |w| ≤ √8·M, and 7
/// more reach only h and the radii. Inside the core |h| ≤ M and one of those 7 is exact, and
/// outside it |h| is at most the radii. So the depth is within 14.5u·M + 14u·r, as law 7 asks.
pub(super) const HEIGHT_ERROR: f32 = 20.0 * UNIT_ROUNDOFF;

/// The share of the size by which a separation along
/// [`ConvexPair::axis`](super::ConvexPair::axis) must be clear of zero for its sign to be sure.
///
/// The separation is measured to 2^-48, but a near tie of two corners may turn the axis by 2^-26.
pub(super) const AXIS_MARGIN: f64 = pow2(-20);

// Casts
//
// The *touching positions* are the translations of `a` at which it intersects `b`. A cast finds
// where its line of motion enters them. It must be sure of two things: sideways, that the line
// cuts or misses them, and forwards, that the entry is before or after each end of the path.

/// The error of how much two shapes overlap when they are projected across a heading h, as a share
/// of the size times |h|.
///
/// The overlap is a difference of two cross products, each within 4u·|h| of its own shape's size,
/// plus the radii times |h|, which has 5 roundings. The difference and the sum add 2u, so it is
/// within 6u·|h| of the whole size. A line that passes is therefore at least 10u of the size, which
/// is over 2^-21, from either side of the touching positions.
pub(super) const PROJECTION_ERROR: f32 = 16.0 * UNIT_ROUNDOFF;

/// The least sine of the angle at which a filter lets a line meet a face or a round corner. The
/// error of the time grows as the sine shrinks (see [`FORWARD_MARGIN`]), so a flatter hit goes to
/// the exact code.
pub(super) const LEAST_SINE: f64 = pow2(-12);

/// The share of the size by which an entry between polygons must be clear of the ends of the path.
///
/// A unit normal is within 4U, a height within 9U of the size and a closing speed within 7U, so the
/// mover lands within 2^-49 of the size from the face's line. Vertices within
/// [`RELATIVE_ERROR`](super::RELATIVE_ERROR), 2^-44, of the lowest land too, so the mover is within
/// 2^-43 of touching. The touching positions are convex and reach 2^-21 to either side of the line
/// (see [`PROJECTION_ERROR`]), so the true entry is within 2^-43 / 2^-21.
pub(super) const LANDING_MARGIN: f64 = pow2(-21);

/// The share of the size by which a line must clear or cut a disc or a capsule.
///
/// That overlap, or for two discs the squared chord, is a few products of differences, and so is
/// within 16U = 2^-49.
pub(super) const SIDEWAYS_MARGIN: f64 = pow2(-30);

/// The share of the size by which an entry into a disc, a capsule or a box must be clear of the
/// ends of the path.
///
/// On a flat side the entry is within 2^-49 / [`LEAST_SINE`] = 2^-37. On a round end the chord is
/// at least 2^-15, so the root of the squared chord is within 2^-49 / 2^-14 = 2^-35. Between boxes,
/// `t` has only 3 roundings.
pub(super) const FORWARD_MARGIN: f64 = pow2(-30);

/// The same margin for two discs, as a share of the chord, which their cast has at hand in place of
/// the size.
///
/// By [`SIDEWAYS_MARGIN`] the chord is at least 2^-15 of the size, so this share of it is at least
/// [`FORWARD_MARGIN`] of the size.
pub(super) const CHORD_MARGIN: f64 = pow2(-15);

/// The error of the time at which a ray crosses an edge, as a share of the dividend's terms over
/// the divisor.
///
/// The time is t = (edge × ahead) / (edge × direction), where `ahead` goes from the ray's origin to
/// the edge's start. The divisor is the difference of how far the two ends are to the ray's side.
/// Those have opposite signs, and each is surely over 4u of its own terms, so the divisor is within
/// 4U / 4u = 2^-29 of itself. The dividend is within 4U of its terms. So t is within 2^-28 of those
/// terms over the divisor.
pub(super) const CROSSING_MARGIN: f64 = pow2(-27);

/// A ray has reached a Minkowski difference once it is within this many of that difference's error
/// bounds. Each step of the search aims at one, and the second allows for the error of the step.
pub const ENTRY_ERROR_BOUNDS: f64 = 2.0;

/// A ray that is this many error bounds beyond a face, and is not approaching it, has missed it. It
/// is twice [`ENTRY_ERROR_BOUNDS`], so that rounding cannot rule out a ray that would count as a
/// hit.
pub const MISS_ERROR_BOUNDS: f64 = 2.0 * ENTRY_ERROR_BOUNDS;
