use super::composite::proxy_contact;
use super::{Contact, fast};
use crate::shape::{AsShape, Convex, Kind, Proxy, ShapeRef, small_pair, with_proxies};

/// How to push `a` out of `b`, or `None` unless they [`intersects`](super::intersects).
///
/// For two convex shapes, `normal * depth` is the shortest move that leaves them just touching.
/// With a [`Polygon`](crate::Polygon) or [`Polyline`](crate::Polyline), a shallow contact is the face
/// on which the shortest way out ends, or the deeper of two in a corner. It never asks for more than
/// that way, which [`push_out`](super::push_out) gives whole.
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
    through_door!(door(a, b) -> Option<Contact>)
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    let (overlap, mut corners) = (fast::overlap(a, b), Default::default());
    if overlap == Some(false) {
        return None;
    }
    if let (Some(true), Kind::Aabb, Kind::Aabb) = (overlap, a.kind, b.kind) {
        return Some(fast::box_contact([a.points[0], a.points[2]], [b.points[0], b.points[2]]));
    }
    if let (Some(true), Kind::Point | Kind::Circle, Kind::Aabb) = (overlap, a.kind, b.kind) {
        return Some(fast::disc_box_contact(a.points[0], a.radius, [b.points[0], b.points[2]]));
    }
    if overlap.is_some()
        && let Some((a, b)) = small_pair(a, b, &mut corners)
    {
        return fast::contact(&a, &b, near_tie);
    }
    general(&a.spilled(), &b.spilled())
}

#[cold]
#[inline(never)]
fn near_tie(a: &Convex<'_>, b: &Convex<'_>) -> Option<Contact> {
    proxy_contact(Proxy::Convex(*a), Proxy::Convex(*b))
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    with_proxies(a, b, proxy_contact)?
}
