use super::composite::{proxy_closest_points, proxy_distance};
use super::convex::Pair;
use super::fast;
use crate::float::narrow;
use crate::shape::{AsShape, Point, ShapeRef, small_pair, with_proxies};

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
    match fast::distance(a, b) {
        Some(distance) => distance,
        None => general(&a.spilled(), &b.spilled()),
    }
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    with_proxies(a, b, proxy_distance).unwrap_or(f32::INFINITY)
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
    match fast::closest_points(a, b) {
        Some(points) => Some(points),
        None => general_points(&a.spilled(), &b.spilled()),
    }
}

#[cold]
#[inline(never)]
fn general_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let mut corners = Default::default();
    let small = small_pair(a, b, &mut corners).filter(|(a, b)| a.is_valid() && b.is_valid());
    let (on_a, on_b) = match (small.map(|(a, b)| Pair::new(a, b)), fast::any_overlap(a, b)) {
        (Some(pair), Some(true)) => [pair.common_point(); 2].into(),
        (Some(pair), Some(false)) => pair.closest_points(),
        _ => with_proxies(a, b, proxy_closest_points)?,
    };
    Some((narrow(on_a), narrow(on_b)))
}
