//! How far apart two shapes are, and which of their points are nearest.
//!
//! The two queries have the same form. The [parent module](super) explains the three ways in which
//! a call is compiled.

use super::shared_view;
use crate::convex;
use crate::shape::{AsShape, Point, ShapeRef, are_small_convex};

/// The gap between two shapes. It is exactly 0 if [`intersects`](crate::intersects) is true for
/// them, and otherwise above 0, however near they are.
///
/// It saturates at `f32::MAX`, and is infinite only if a shape is invalid or has no solid part.
///
/// ```
/// use graze2d::{Aabb, Circle, distance};
///
/// let wall = Aabb::from_corners([10.0, -5.0], [11.0, 5.0]);
/// assert_eq!(distance(&Circle::new([0.0, 0.0], 2.0), &wall), 8.0);
/// ```
#[inline]
#[must_use]
pub fn distance(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> f32 {
    if cfg!(debug_assertions) {
        any_pair_distance(&a.as_shape(), &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        any_pair_distance(&shared_view(a), &shared_view(b))
    } else {
        decide_distance::<true>(a, b, [&a.as_shape(), &b.as_shape()])
    }
}

/// Does the work of [`distance`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
pub fn any_pair_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    decide_distance::<false>(a, b, [a, b])
}

/// Measures two small convex shapes with the filter, or with exact code if the filter is unsure.
/// Any other pair goes to a search of its parts.
#[inline(always)]
fn decide_distance<const KINDS_ARE_KNOWN: bool>(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    [a_view, b_view]: [&ShapeRef<'_>; 2],
) -> f32 {
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::composite::distance(&a_view.spilled(), &b_view.spilled());
    }
    let filtered = if KINDS_ARE_KNOWN {
        convex::filter_distance(a_view, b_view)
    } else {
        convex::any_distance(a_view, b_view)
    };
    match filtered {
        Some(distance) => distance,
        None => convex::distance_exactly(&{ a }, &{ b }),
    }
}

/// A point of `a` and a point of `b` that are as near to each other as any two are. For shapes that
/// intersect, it is one shared point twice.
///
/// It is `None` only if a shape is invalid or has no solid part.
///
/// ```
/// use graze2d::{Circle, Segment, closest_points, point};
///
/// let road = Segment::new([0.0, 0.0], [10.0, 0.0]);
/// let pond = Circle::new([4.0, 5.0], 2.0);
/// assert_eq!(closest_points(&road, &pond), Some((point([4.0, 0.0]), point([4.0, 3.0]))));
/// ```
#[inline]
#[must_use]
#[doc(alias = "nearest_points", alias = "project_point")]
pub fn closest_points(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
) -> Option<(Point, Point)> {
    if cfg!(debug_assertions) {
        any_pair_closest_points(&a.as_shape(), &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        any_pair_closest_points(&shared_view(a), &shared_view(b))
    } else {
        decide_closest_points(a, b)
    }
}

/// Does the work of [`closest_points`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
fn any_pair_closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    decide_closest_points(a, b)
}

/// Finds the closest points of two small convex shapes with the filter, or with exact code if the
/// filter is unsure. Any other pair goes to a search of its parts.
#[inline(always)]
fn decide_closest_points(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
) -> Option<(Point, Point)> {
    let (a_view, b_view) = (&a.as_shape(), &b.as_shape());
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::composite::closest_points(&a_view.spilled(), &b_view.spilled());
    }
    match convex::filter_closest_points(a_view, b_view) {
        Some(points) => Some(points),
        None => convex::closest_points_exactly(&{ a }, &{ b }),
    }
}
