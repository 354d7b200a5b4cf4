use super::composite::proxy_contains;
use super::fast;
use crate::shape::{AsShape, Kind, with_proxies};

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
    if let Kind::Point = b.as_shape().kind {
        return super::intersects(a, b);
    }
    fast::overlap(a.as_shape(), b.as_shape()) != Some(false)
        && with_proxies(&a.as_shape(), &b.as_shape(), proxy_contains).unwrap_or(false)
}
