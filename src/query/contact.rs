use super::composite::proxy_contact;
use super::intersects::any_child;
use super::{Contact, fast, intersects};
use crate::shape::{AsShape, Convex, Kind, Proxy, ShapeRef, SmallHull, small_pair, with_proxies};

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
    let (a, b) = (&a.as_shape(), &b.as_shape());
    // As `through_door`, sharing the compiled test for overlap.
    if cfg!(debug_assertions) || a.is_dynamic || b.is_dynamic {
        shared(a, b)
    } else {
        door(a, b, fast::overlap(a, b))
    }
}

#[inline(never)]
fn shared(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    door(a, b, fast::any_overlap(a, b))
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>, overlap: Option<bool>) -> Option<Contact> {
    let mut corners = Default::default();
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
    if b.has_children()
        && let Some(contact) = with_one_child(a, b)
    {
        return contact;
    }
    with_proxies(a, b, proxy_contact)?
}

/// The answer where a small convex shape touches no child of a union, or where leaving the deepest child leaves
/// them all. No way out is shorter than that.
#[inline(never)]
fn with_one_child(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Option<Contact>> {
    let (mut corners, mut deepest) = (Default::default(), None::<Contact>);
    let own = a.small(&mut corners).filter(Convex::is_valid)?;
    let is_unclear = any_child(b, a, &mut |number, child| {
        let overlap = fast::any_overlap(a, child);
        if overlap == Some(true)
            && let Some(found) = contact(a, child)
                .filter(|found| deepest.is_none_or(|best| found.depth > best.depth))
        {
            deepest = Some(Contact { part: Some(number as usize), ..found });
        }
        overlap.is_none()
    });
    let Some(found) = (!is_unclear).then_some(deepest)? else { return Some(None) };
    // Grown by the rounding of the move, so that a flush neighbour is surely met and gets its say.
    let rounding = 4.0 * f32::EPSILON * (a.bounds()?.rect().extent().max_element() + found.depth);
    let moved =
        SmallHull::of(own.vertices.iter().map(|&vertex| vertex + found.normal * found.depth));
    let (moved, mut met) = (moved.view(own.radius + rounding), 0);
    any_child(b, &moved, &mut |number, child| {
        met += if Some(number as usize) == found.part {
            1
        } else {
            2 * u32::from(intersects(&moved, child))
        };
        met > 1
    });
    (met <= 1 && found.depth > 2.0 * rounding).then_some(Some(found))
}
