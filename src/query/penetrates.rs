use crate::convex;
use crate::convex::penetrates_exactly;
use crate::shape::{AsShape, ShapeRef, are_small_convex};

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
    through_door!(door(a, b) -> bool)
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if convex::are_apart(a, b) {
        return false;
    }
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::composite::penetrates(&a.spilled(), &b.spilled());
    }
    match convex::filter_overlap(a, b) {
        Some(answer) => answer,
        None => penetrates_exactly(&a.spilled(), &b.spilled()),
    }
}
