//! The contact of two shapes that intersect, when one or both are outlines.
//!
//! Each edge that is touched gives a local contact, as the segment would, but only in directions
//! that lead out of the outline there: its own normal, or one around a convex corner.

use super::contact::{Contact, convex_contact};
use super::distance::{common_point, nearest_pieces};
use super::fill;
use super::large;
use super::pair::{Axis, Pair};
use super::pieces::{Piece, any_pieces, edge_number, off_edge, search_pieces};
use super::side::{SAME_DIRECTION, Side};
use crate::float::{max, narrow, positive, sqrt};
use crate::shape::{Body, Convex, Outline, Point};
use crate::tree::{Metric, STOP};
use glam::DVec2;

pub fn contact(a: Body<'_>, b: Body<'_>) -> Contact {
    let Some(mut contact) = deepest_touch(a, b) else {
        let a_is_polygon = matches!(a, Body::Outline(outline) if outline.is_filled());
        let a_is_inner =
            !a_is_polygon || matches!(b, Body::Outline(_)) && fill::start_inside(a, b).is_some();
        return if a_is_inner { engulfed(a, b, false) } else { engulfed(b, a, true) };
    };
    // Short edges that cross say little about how far the outlines have sunk into each other.
    if let (Body::Outline(own), Body::Outline(other)) = (a, b) {
        deepen(&mut contact, own, b, false);
        deepen(&mut contact, other, a, true);
    }
    contact
}

/// A local contact, ranked by depth and then so that the order of the edges does not matter.
#[derive(Clone, Copy)]
struct Candidate {
    contact: Contact,
    rank: [f64; 4],
}

/// The deepest contact with an edge that faces the other shape. An edge that most of the other
/// shape is behind would push it through the far side, so it counts only if the shape's middle is
/// buried or there is no other, and then the shallowest is the way out.
fn deepest_touch(a: Body<'_>, b: Body<'_>) -> Option<Contact> {
    let (mut facing, mut behind): (Option<Candidate>, Option<Candidate>) = (None, None);
    for_each_touch(a, b, &mut |own, other| {
        let pair = Pair::new(own.convex, other.convex);
        let Some(near) = common_point(Body::Convex(pair.a), Body::Convex(pair.b)) else { return };
        let sides = [Side::of(a, own.edge, near), Side::of(b, other.edge, near)];
        let Some(axis) = local_axis(pair, sides, [a, b].map(fill::is_filled)) else { return };
        let contact = Contact { edge: edge_number(b, other.edge), ..convex_contact(pair, axis) };
        let faces = axis.gap >= pair.along(-axis.normal).gap;
        let depth = if faces { contact.depth } else { -contact.depth };
        let rank = [
            depth.into(),
            axis.normal.y,
            axis.normal.x,
            -off_edge(b, other.edge, contact.points[0].as_dvec2()),
        ];
        let best = if faces { &mut facing } else { &mut behind };
        if best.is_none_or(|best| rank > best.rank) {
            *best = Some(Candidate { contact, rank });
        }
    });
    let buried =
        |a: Body<'_>, b| matches!(a, Body::Convex(_)) && fill::is_inside(a.core_rect().center(), b);
    match (facing, behind) {
        (Some(facing), Some(behind))
            if behind.contact.depth > facing.contact.depth && (buried(a, b) || buried(b, a)) =>
        {
            Some(behind)
        }
        _ => facing.or(behind),
    }
    .map(|best| best.contact)
}

/// Visits the pairs of pieces that may touch, keeping a large convex shape whole.
fn for_each_touch(a: Body<'_>, b: Body<'_>, visit: &mut dyn FnMut(Piece<'_>, Piece<'_>)) {
    let corners =
        |body: Body<'_>| [body.core_rect().min, body.core_rect().max, body.core_rect().min];
    let (a_corners, b_corners) = (corners(a), corners(b));
    any_pieces(stand_in(a, &a_corners), stand_in(b, &b_corners), &mut |own, other| {
        visit(whole(a).unwrap_or(own), whole(b).unwrap_or(other));
        false
    });

    /// A small shape with the same box, for the search to go by.
    fn stand_in<'a>(body: Body<'a>, corners: &'a [Point; 3]) -> Body<'a> {
        match body {
            Body::Convex(convex) if convex.index.is_some() => {
                Body::Convex(Convex::new(corners, convex.radius))
            }
            _ => body,
        }
    }

    fn whole(body: Body<'_>) -> Option<Piece<'_>> {
        if let Body::Convex(convex) = body { Some(Piece { convex, edge: 0 }) } else { None }
    }
}

/// The shallowest axis that leads out of both. `None` for a seam, which has no outside.
fn local_axis(pair: Pair<'_>, [a, b]: [[Option<Side>; 2]; 2], filled: [bool; 2]) -> Option<Axis> {
    let (mut best, mut fallback) = (Axis::NONE, Axis::NONE);
    for (a, b) in a.iter().flatten().flat_map(|a| b.iter().flatten().map(move |b| (a, b))) {
        let mut offer = |normal: DVec2| {
            let axis = pair.along(normal);
            // Two edges must still meet after the push, or it is round some far corner.
            let is_local = || {
                !matches!((a, b), (Side::Edge { .. }, Side::Edge { .. }))
                    || sqrt(pair.shifted(normal * -axis.gap).nearest().2)
                        <= SAME_DIRECTION * pair.size()
            };
            let kept = match (a.admits(-normal), b.admits(normal)) {
                (true, true) if is_local() => &mut best,
                (false, false) => return,
                // A line has two outer sides, one of which leads into the other's fill.
                (true, false) if filled == [false, true] => return,
                (false, true) if filled == [true, false] => return,
                _ => &mut fallback,
            };
            if [axis.gap, normal.y, normal.x] > [kept.gap, kept.normal.y, kept.normal.x] {
                *kept = axis;
            }
        };
        b.normals().chain(a.normals().map(|normal| -normal)).for_each(&mut offer);
        offer(large::axis(pair).normal);
        if pair.a.index.is_none() && pair.b.index.is_none() {
            pair.for_each_face(|face| offer(face.normal));
        }
        for corner in b.corners() {
            offer(large::axis(Pair { b: Convex::new(&[corner], 0.0), ..pair }).normal);
        }
        for corner in a.corners() {
            offer(large::axis(Pair { a: Convex::new(&[corner], 0.0), ..pair }).normal);
        }
    }
    // Two edges may agree on no direction. That ranks as a mere touch, below every real overlap.
    let fallback = fallback.gap.is_finite().then_some(Axis { gap: pair.reach(), ..fallback });
    if best.gap.is_finite() { Some(best) } else { fallback }
}

/// Pushes a shape that touches no real edge of the polygon around it through the nearest one.
fn engulfed(inner: Body<'_>, outer: Body<'_>, flipped: bool) -> Contact {
    let sides = |piece: Piece<'_>| {
        let near = nearest_pieces(inner, Body::Convex(piece.convex), &|_| true).points.1;
        Side::of(outer, piece.edge, near).into_iter().flatten().next()
    };
    let nearest = nearest_pieces(inner, outer, &|piece| sides(piece).is_some());
    let (on_inner, on_edge) = nearest.points;
    let own = Side::of(outer, nearest.edge_of_b, on_edge)
        .iter()
        .flatten()
        .find_map(|side| side.normals().next());
    // Only at a corner is the way to the edge not along its normal.
    let normal = own
        .filter(|own| own.perp_dot(nearest.normal).abs() <= SAME_DIRECTION)
        .unwrap_or(-nearest.normal);
    let last = match inner {
        Body::Convex(convex) => &convex.vertices[convex.support(-normal)..][..1],
        Body::Outline(outline) => outline.vertices(),
    };
    let behind = last.iter().map(|vertex| (on_edge - vertex.as_dvec2()).dot(normal)).fold(0.0, max);
    let depth = positive(behind + f64::from(inner.radius()));
    match flipped {
        false => Contact {
            normal: normal.as_vec2(),
            depth,
            edge: edge_number(outer, nearest.edge_of_b),
            points: [narrow(on_edge); 2],
        },
        true => {
            Contact { normal: -normal.as_vec2(), depth, edge: None, points: [narrow(on_inner); 2] }
        }
    }
}

/// Replaces `contact` by that of a vertex of `inner` that is deeper in `outer`, the same way.
fn deepen(contact: &mut Contact, inner: &Outline, outer: Body<'_>, flipped: bool) {
    if !fill::is_filled(outer) {
        return;
    }
    // From coarse to fine, so that a good depth is known early and rules most vertices out.
    for stride in [1 << 12, 1 << 8, 1 << 4, 1] {
        for index in inner.edges_near(outer.core_rect()).filter(|index| index % stride == 0) {
            let vertex = [inner.vertex(index)];
            let point = Body::Convex(Convex::new(&vertex, 0.0));
            let depth = f64::from(contact.depth);
            let stop_if_near = &mut |own: Piece<'_>, other: Piece<'_>| {
                (Pair::new(own.convex, other.convex).nearest().2 <= depth * depth).then_some(STOP)
            };
            if !fill::is_inside(vertex[0], outer)
                || search_pieces(point, outer, Metric::distance(0.0), contact.depth, stop_if_near)
                    == STOP
            {
                continue;
            }
            let deeper = engulfed(point, outer, flipped);
            if deeper.depth > contact.depth && deeper.normal.dot(contact.normal) > 0.0 {
                *contact = Contact { edge: deeper.edge.or(Some(index as usize)), ..deeper };
            }
        }
    }
}
