use super::composite::proxies_penetrate;
use super::surface;
use crate::shape::{AsShape, Proxy, ShapeRef};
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
    general(&a.as_shape(), &b.as_shape(), max)
}

#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Vec2> {
    match b.valid_proxy(&mut Default::default()) {
        Some(b) => {
            let convex = if let Proxy::Convex(convex) = b { Some(convex) } else { None };
            surface::push_out(a, &b.surface(), &|a| proxies_penetrate(a, b), convex, max)
        }
        None => Some(Vec2::ZERO),
    }
}
