use super::composite::proxies_penetrate;
use super::fast;
use crate::exact::rarely;
use crate::shape::{AsShape, with_proxies};

/// Whether two shapes do more than touch: a point of one is strictly inside the other or, when
/// neither has an area, one passes through the other, be it at a vertex.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, intersects, penetrates};
///
/// let floor = Aabb::from_corners([0.0, -1.0], [10.0, 0.0]);
/// let resting = Aabb::from_corners([4.0, 0.0], [5.0, 1.0]);
/// assert!(intersects(&resting, &floor) && !penetrates(&resting, &floor));
/// ```
#[inline]
#[must_use]
pub fn penetrates(a: &impl AsShape, b: &impl AsShape) -> bool {
    match fast::overlap(a.as_shape(), b.as_shape()) {
        Some(answer) => answer,
        None => rarely(move || {
            with_proxies(&a.as_shape(), &b.as_shape(), proxies_penetrate).unwrap_or(false)
        }),
    }
}
