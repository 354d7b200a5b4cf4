use super::composite::{proxy_closest_points, proxy_distance};
use super::convex::Pair;
use super::fast;
use crate::exact::rarely;
use crate::float::narrow;
use crate::shape::{AsShape, Point, small_pair, with_proxies};

/// The gap between two shapes: exactly 0 when they [`intersects`](super::intersects), and above 0
/// otherwise, however near they are.
///
/// It saturates at `f32::MAX`, and is infinite only if a shape is invalid.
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
    match fast::distance(a.as_shape(), b.as_shape()) {
        Some(distance) => distance,
        None => rarely(move || {
            with_proxies(&a.as_shape(), &b.as_shape(), proxy_distance).unwrap_or(f32::INFINITY)
        }),
    }
}

/// A point of `a` and a point of `b` that are as near as any. For shapes that intersect, it is one
/// shared point twice.
///
/// `None` only if a shape is invalid.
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
    let (clear, mut corners) =
        (fast::overlap_if_valid(a.as_shape(), b.as_shape()), Default::default());
    let (on_a, on_b) = match (clear, small_pair(a.as_shape(), b.as_shape(), &mut corners)) {
        (Some(false), Some((a, b))) => Pair::new(a, b).closest_points(),
        (Some(true), Some((a, b))) => [Pair::new(a, b).common_point(); 2].into(),
        _ => rarely(move || with_proxies(&a.as_shape(), &b.as_shape(), proxy_closest_points))?,
    };
    Some((narrow(on_a), narrow(on_b)))
}
