use super::composite::{convex_contact, proxy_contact};
use super::convex::Pair;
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
    through_door!(door(a, b) -> Option<Contact>)
}

#[inline(always)]
fn door(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let ([p, q, a_max, _], [r, s, b_max, _]) = (a.points, b.points);
    let radii = [a.radius, b.radius];
    // These pairs have a test for overlap that is quicker than a call.
    if let (Point | Circle, Point | Circle | Segment | Capsule | Aabb)
    | (Aabb, Aabb)
    | (Segment, Segment) = (a.kind, b.kind)
    {
        let closed = match (fast::overlap(a, b), a.kind, b.kind) {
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
    } else if let (Some(a), Some(b)) = (fast::Layout::of(a), fast::Layout::of(b)) {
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
        gap if gap < -margin => Some(convex_contact(pair, axis)),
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
    let mut extent = a.bounds()?.rect().extent();
    let own = a.small(&mut corners).filter(Convex::is_valid)?;
    let is_unclear = any_child(b, a, &mut |number, child| {
        let overlap = fast::any_overlap(a, child);
        if overlap == Some(true)
            && let Some(found) = contact(a, child)
                .filter(|found| deepest.is_none_or(|best| found.depth > best.depth))
        {
            deepest = Some(Contact { part: Some(number as usize), ..found });
            extent = child.outer_rect().map_or(extent, |rect| extent.max(rect.extent()));
        }
        overlap.is_none()
    });
    let Some(found) = (!is_unclear).then_some(deepest)? else { return Some(None) };
    // Grown by the rounding of the depth and of the move, so that a flush neighbour is surely met and gets its say.
    let rounding = 8.0 * f32::EPSILON * (extent.max_element() + found.depth);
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
