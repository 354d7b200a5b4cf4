//! Whether one shape lies wholly inside another.
//!
//! Containment has no filter to inline, so only the decision that the [parent module](super)
//! describes is compiled into the caller. The exception is a point, which a shape contains exactly
//! when the two intersect.

use super::intersects::intersects;
use crate::convex;
use crate::shape::{AsShape, Kind, ShapeRef, are_small_convex};

/// Whether every point of `b` is a point of `a`. Their boundaries may touch.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// A [`Compound`](crate::Compound) contains a shape that lies across the seams and overlaps of its
/// children. But the rounded rim of a child counts only for a shape that this child holds alone.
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
pub fn contains(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> bool {
    let inner = b.as_shape();
    match inner.kind {
        Kind::Point => intersects(a, &inner.points[0]),
        _ => view_contains(&a.as_shape(), &inner),
    }
}

/// Whether `a` contains `b`, for views of any kinds. It sends two small convex shapes to the convex
/// test, and any other pair to the test on parts.
///
/// This is the query's `decide`, and is inlined so that concrete types link only one of the two.
#[inline(always)]
pub fn view_contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::composite::contains(a, b);
    }
    convex::contains(a, b)
}
