use crate::convex;
use crate::convex::{closest_points_exactly, distance_exactly};
use crate::shape::{AsShape, Point, ShapeRef, are_small_convex};

/// The gap between two shapes: exactly 0 when they [`intersects`](super::intersects), and above 0
/// otherwise, however near they are.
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
pub fn distance(a: &impl AsShape, b: &impl AsShape) -> f32 {
    through_door!(door(a, b) -> f32)
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::composite::distance(&a.spilled(), &b.spilled());
    }
    match convex::filter_distance(a, b) {
        Some(distance) => distance,
        None => distance_exactly(&a.spilled(), &b.spilled()),
    }
}

/// A point of `a` and a point of `b` that are as near as any. For shapes that intersect, it is one
/// shared point twice.
///
/// `None` only if a shape is invalid or has no solid part.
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
pub fn closest_points(a: &impl AsShape, b: &impl AsShape) -> Option<(Point, Point)> {
    through_door!(points_door(a, b) -> Option<(Point, Point)>)
}

#[inline(always)]
fn points_door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::composite::closest_points(&a.spilled(), &b.spilled());
    }
    match convex::filter_closest_points(a, b) {
        Some(points) => Some(points),
        None => closest_points_exactly(&a.spilled(), &b.spilled()),
    }
}
