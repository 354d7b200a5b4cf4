//! The contact of two small convex shapes: the choice of a filter, and the exact code behind it.

use super::clip;
use super::overlap::{parts_intersect, parts_penetrate};
use super::pair::{Axis, Pair};
use crate::float::narrow;
use crate::query::fast::{self, Layout, MAX_EDGES};
use crate::query::results::Contact;
use crate::shape::{Convex, Kind, ShapeRef, small_pair, valid_pair};

/// The contact of two small convex shapes of any kinds, compiled once.
#[inline(never)]
pub fn contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    contact_in_line(a, b)
}

/// As [`contact`], for a caller that knows the kinds. It folds away to that pair's code.
#[inline(always)]
pub fn contact_in_line(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let ([p, q, a_max, _], [r, s, b_max, _]) = (a.points, b.points);
    let radii = [a.radius, b.radius];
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
    contact_exactly(&a.spilled(), &b.spilled())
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
        gap if gap < -margin => Some(contact_along(pair, axis)),
        _ => parts_contact(*a, *b),
    }
}

#[cold]
#[inline(never)]
fn contact_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    if let Some((own, other)) = small_pair(a, b, &mut Default::default()) {
        match fast::any_overlap(a, b) {
            Some(true) => return in_doubt(&own, &other),
            Some(false) => return None,
            None => {}
        }
    }
    valid_pair(a, b, &mut Default::default()).and_then(|(a, b)| parts_contact(a, b))
}

/// The contact of two valid convex forms. Whether there is one, and whether it has a depth, is exact.
pub fn parts_contact(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let penetrating = parts_penetrate(a, b);
    if !penetrating && !parts_intersect(a, b) {
        return None;
    }
    let pair = Pair::new(a, b);
    let contact = contact_along(pair, pair.axis());
    Some(if penetrating { contact } else { Contact { depth: 0.0, ..contact } })
}

/// The contact along an axis, of two shapes that intersect.
fn contact_along(pair: Pair<'_>, axis: Axis) -> Contact {
    let points = clip::points(pair, axis.normal);
    let points = points.unwrap_or_else(|| [narrow(pair.common_point()); 2]);
    Contact::along(pair.radius_sum(), axis, points)
}
