use super::composite::proxy_contact;
use super::convex::Pair;
use super::{Contact, fast};
use crate::exact::rarely;
use crate::shape::{AsShape, small_pair, with_proxies};

/// How to push `a` out of `b`, or `None` unless they [`intersects`](super::intersects).
///
/// For two convex shapes, `normal * depth` is the shortest move that leaves them just touching.
/// With a [`Polygon`](crate::Polygon) or [`Polyline`](crate::Polyline) it is the deepest local
/// contact, always with a real edge, so it may take several pushes to get free.
///
/// ```
/// use graze2d::{Aabb, contact, point};
///
/// let floor = Aabb::from_corners([0.0, -5.0], [20.0, 0.0]);
/// let sunk = Aabb::from_corners([4.0, -0.5], [6.0, 1.5]);
/// let contact = contact(&sunk, &floor).unwrap();
/// assert_eq!((contact.normal, contact.depth), (point([0.0, 1.0]), 0.5));
/// assert_eq!(contact.points(), [point([6.0, 0.0]), point([4.0, 0.0])]);
/// ```
#[inline]
#[must_use]
#[doc(alias = "mtv", alias = "penetration", alias = "collide", alias = "manifold")]
pub fn contact(a: &impl AsShape, b: &impl AsShape) -> Option<Contact> {
    let clear = fast::overlap(a.as_shape(), b.as_shape());
    if clear == Some(false) {
        return None;
    }
    let mut corners = Default::default();
    let (Some(true), Some((own, other))) =
        (clear, small_pair(a.as_shape(), b.as_shape(), &mut corners))
    else {
        return rarely(move || with_proxies(&a.as_shape(), &b.as_shape(), proxy_contact)?);
    };
    let pair = Pair::new(own, other);
    match fast::contact(a.as_shape(), b.as_shape(), pair) {
        Some((axis, points)) => Some(Contact::along(pair, axis, points)),
        None => rarely(move || with_proxies(&a.as_shape(), &b.as_shape(), proxy_contact)?),
    }
}
