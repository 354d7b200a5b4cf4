use super::composite::large;
use super::convex::Pair;
use super::fast::{Layout, MAX_EDGES};
use super::surface::proxy_contact;
use super::{Contact, fast};
use crate::shape::{AsShape, Convex, Kind, Proxy, ShapeRef, small_pair, with_proxies};

/// How to push `a` out of `b`, or `None` unless they [`intersects`](super::intersects).
///
/// For two convex shapes, `normal * depth` is the shortest move that leaves them just touching.
/// With a [`Polygon`](crate::Polygon) or any other shape of many parts, a shallow contact is the face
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
#[doc(alias = "mtv", alias = "penetration")]
pub fn contact(a: &impl AsShape, b: &impl AsShape) -> Option<Contact> {
    through_door!(door(a, b) -> Option<Contact>)
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let ([p, q, a_max, _], [r, s, b_max, _]) = (a.points, b.points);
    let radii = [a.radius, b.radius];
    if fast::are_apart(a, b) {
        return None;
    }
    // These pairs have a test for overlap that is quicker than a call.
    if let (Point | Circle, Point | Circle | Segment | Capsule | Aabb)
    | (Aabb, Aabb)
    | (Segment, Segment) = (a.kind, b.kind)
    {
        let closed = match (fast::closed_overlap(a, b), a.kind, b.kind) {
            (Some(false), ..) => return None,
            (None, ..) => None,
            (_, Aabb, _) => return Some(fast::box_contact([p, a_max], [r, b_max])),
            (_, _, Aabb) => return Some(fast::disc_box_contact(p, a.radius, [r, b_max])),
            (_, _, Point | Circle) => fast::discs_contact([p, r], radii),
            (_, Segment, _) => fast::segments_contact([p, q], [r, s]),
            _ => fast::disc_line_contact(p, [r, s], radii),
        };
        if let Some(contact) = closed {
            return Some(contact);
        }
    } else if let (Some(a), Some(b)) = (Layout::of(a, MAX_EDGES), Layout::of(b, MAX_EDGES)) {
        return fast::contact(a, b, radii, in_doubt);
    }
    general(&a.spilled(), &b.spilled())
}

#[cold]
#[inline(never)]
fn in_doubt(a: &Convex<'_>, b: &Convex<'_>) -> Option<Contact> {
    if !(a.is_valid() && b.is_valid()) {
        return None;
    }
    // Parallel faces tie, which is common, and no reason for the exact test.
    let pair = Pair::new(*a, *b);
    let (axis, margin) = (pair.axis(), pair.size() * fast::AXIS_MARGIN);
    match pair.gap(axis) {
        gap if gap > margin => None,
        gap if gap < -margin => Some(large::contact(pair, axis)),
        _ => proxy_contact(Proxy::Convex(*a), Proxy::Convex(*b)),
    }
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    if let Some((own, other)) = small_pair(a, b, &mut Default::default()) {
        match fast::any_overlap(a, b) {
            Some(true) => return in_doubt(&own, &other),
            Some(false) => return None,
            None => {}
        }
    }
    with_proxies(a, b, proxy_contact)?
}
