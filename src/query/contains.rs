use super::composite::proxy_contains;
use super::intersects;
use crate::shape::{AsShape, Kind, ShapeRef, with_proxies};

/// Whether every point of `b` is a point of `a`. Their boundaries may touch.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, Circle, contains};
///
/// let goal = Aabb::from_corners([0.0, 0.0], [10.0, 4.0]);
/// assert!(contains(&goal, &Circle::new([2.0, 2.0], 2.0)));
/// assert!(!contains(&goal, &Circle::new([1.0, 2.0], 2.0)));
/// ```
#[inline]
#[must_use]
pub fn contains(a: &impl AsShape, b: &impl AsShape) -> bool {
    let inner = b.as_shape();
    match inner.kind {
        Kind::Point => intersects(a, &inner.points[0]),
        _ => general(&a.as_shape(), &inner),
    }
}

#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    intersects(a, b) && with_proxies(a, b, proxy_contains).unwrap_or(false)
}
