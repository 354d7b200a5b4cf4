//! Depenetration: the shortest move that frees one shape from another.
//!
//! It has no filter to inline, so only the decision that the [parent module](super) describes is
//! compiled into the caller.

use crate::convex;
use crate::shape::{AsShape, ShapeRef, are_small_convex};
use glam::Vec2;

/// The shortest move that frees `a` from `b`, so that [`penetrates`](crate::penetrates) is false
/// for `a.translated(push)` and `b`. A gap of exactly `a`'s width counts as room for it. Unlike
/// with [`contact`](crate::contact), one call is enough in a corner too.
///
/// The move is zero if `a` is free already, or if a shape is invalid. It is `None` if no move of
/// length `max` or less frees `a`. `max` may be infinite.
///
/// Where the shortest move would take more than a few milliseconds to find, as it can deep in a
/// mask of noise, the result is a straight move that may be longer. It allocates only if `a` is a
/// [`ConvexPolygon`](crate::ConvexPolygon) of over 16 vertices.
///
/// ```
/// use graze2d::{Aabb, Polygon, point, push_out};
///
/// const FAR_ENOUGH: f32 = 5.0;
/// const TOO_SHORT: f32 = 1.0;
///
/// let outline = [[0.0, 0.0], [20.0, 0.0], [20.0, 4.0], [4.0, 4.0], [4.0, 20.0], [0.0, 20.0]];
/// let corner = Polygon::new(outline)?;
/// let sunk = Aabb::from_corners([3.0, 3.5], [8.0, 8.0]);
/// assert_eq!(push_out(&sunk, &corner, FAR_ENOUGH), Some(point([1.0, 0.5])));
/// assert_eq!(push_out(&sunk, &corner, TOO_SHORT), None);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[inline]
#[must_use]
#[doc(alias = "depenetrate", alias = "resolve", alias = "unstick")]
pub fn push_out(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    max: f32,
) -> Option<Vec2> {
    decide(&a.as_shape(), &b.as_shape(), max)
}

/// Sends two small convex shapes to the convex depenetration, and any other pair to configuration
/// space.
#[inline(always)]
fn decide(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Vec2> {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::cspace::push_out(a, b, max);
    }
    convex::push_out(a, b, max)
}
