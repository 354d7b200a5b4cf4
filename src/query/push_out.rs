use crate::convex;
use crate::shape::{AsShape, are_small_convex};
use glam::Vec2;

/// The shortest move that frees `a` from `b`: for `a.translated(push)` and `b`,
/// [`penetrates`](super::penetrates) is false. A gap of exactly `a`'s width counts as a way out.
///
/// It is zero if `a` is free already or a shape is invalid, and `None` if no way is within `max`, which
/// may be infinite. Unlike [`contact`](super::contact), one call is enough in a corner too.
///
/// Where the shortest way would take more than a few milliseconds to find, as deep in a mask of noise, it gives a
/// straight one that may be longer. It allocates only for a [`ConvexPolygon`](crate::ConvexPolygon) `a` of over 16 vertices.
///
/// ```
/// use graze2d::{Aabb, Polygon, point, push_out};
///
/// let corner = Polygon::new([[0.0, 0.0], [20.0, 0.0], [20.0, 4.0], [4.0, 4.0], [4.0, 20.0], [0.0, 20.0]])?;
/// let sunk = Aabb::from_corners([3.0, 3.5], [8.0, 8.0]);
/// assert_eq!(push_out(&sunk, &corner, 5.0), Some(point([1.0, 0.5])));
/// assert_eq!(push_out(&sunk, &corner, 1.0), None);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[inline]
#[must_use]
#[doc(alias = "depenetrate", alias = "resolve", alias = "unstick")]
pub fn push_out(a: &impl AsShape, b: &impl AsShape, max: f32) -> Option<Vec2> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::cspace::push_out(a, b, max);
    }
    convex::push_out(a, b, max)
}
