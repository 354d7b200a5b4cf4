//! The contact of two shapes that intersect, when one or both are outlines.
//!
//! Each edge that is touched gives a local contact, as the segment would, but only in directions
//! that lead out of the outline there: its own normal, or one around a convex corner.

use super::distance::{common_point, nearest_parts};
use super::normal_cone::{NormalCone, SAME_DIRECTION};
use super::traverse::{any_parts, edge_number, off_edge, search_parts};
use super::{fill, large};
use crate::float::{max, narrow, positive, sqrt};
use crate::query::convex::{Axis, Pair};
use crate::query::results::Contact;
use crate::shape::{Convex, Outline, Part, Parts, Point, Proxy};
use crate::tree::{Metric, STOP};
use glam::DVec2;

pub fn contact(a: Proxy<'_>, b: Proxy<'_>) -> Contact {
    let Some(mut contact) = deepest_touch(a, b) else {
        let a_is_polygon = matches!(a, Proxy::Outline(outline) if outline.is_filled());
        let a_is_inner =
            !a_is_polygon || matches!(b, Proxy::Outline(_)) && fill::start_inside(a, &b).is_some();
        return if a_is_inner { engulfed(a, b, false) } else { engulfed(b, a, true) };
    };
    // Short edges that cross say little about how far the outlines have sunk into each other.
    if let (Proxy::Outline(own), Proxy::Outline(other)) = (a, b) {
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
fn deepest_touch(a: Proxy<'_>, b: Proxy<'_>) -> Option<Contact> {
    let (mut facing, mut behind): (Option<Candidate>, Option<Candidate>) = (None, None);
    for_each_touch(a, b, &mut |own, other| {
        let pair = Pair::new(own.convex, other.convex);
        let Some(near) = common_point(Proxy::Convex(pair.a), Proxy::Convex(pair.b)) else { return };
        let sides = [NormalCone::of(a, own.edge, near), NormalCone::of(b, other.edge, near)];
        let Some(axis) = local_axis(pair, sides, [a, b].map(Proxy::is_filled)) else { return };
        let contact = Contact { edge: edge_number(b, other.edge), ..large::contact(pair, axis) };
        let faces = axis.separation >= pair.along(-axis.normal).separation;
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
    let buried = |a: Proxy<'_>, b: Proxy<'_>| {
        matches!(a, Proxy::Convex(_)) && b.fills(a.bounds().core.center())
    };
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

/// Visits the pairs of parts that may touch, keeping a large convex shape whole.
fn for_each_touch(a: Proxy<'_>, b: Proxy<'_>, visit: &mut dyn FnMut(Part<'_>, Part<'_>)) {
    let corners = |proxy: Proxy<'_>| {
        [proxy.bounds().core.min, proxy.bounds().core.max, proxy.bounds().core.min]
    };
    let (a_corners, b_corners) = (corners(a), corners(b));
    any_parts(stand_in(a, &a_corners), stand_in(b, &b_corners), &mut |own, other| {
        visit(whole(a).unwrap_or(own), whole(b).unwrap_or(other));
        false
    });

    /// A small shape with the same box, for the search to go by.
    fn stand_in<'a>(proxy: Proxy<'a>, corners: &'a [Point; 3]) -> Proxy<'a> {
        match proxy {
            Proxy::Convex(convex) if convex.index.is_some() => {
                Proxy::Convex(Convex::new(corners, convex.radius))
            }
            _ => proxy,
        }
    }

    fn whole(proxy: Proxy<'_>) -> Option<Part<'_>> {
        if let Proxy::Convex(convex) = proxy { Some(Part { convex, edge: 0 }) } else { None }
    }
}

/// The shallowest axis that leads out of both. `None` for a seam, which has no outside.
fn local_axis(
    pair: Pair<'_>,
    [a, b]: [[Option<NormalCone>; 2]; 2],
    filled: [bool; 2],
) -> Option<Axis> {
    let (mut best, mut fallback) = (Axis::NONE, Axis::NONE);
    for (a, b) in a.iter().flatten().flat_map(|a| b.iter().flatten().map(move |b| (a, b))) {
        let mut offer = |normal: DVec2| {
            let axis = pair.along(normal);
            // Two edges must still meet after the push, or it is round some far corner.
            let is_local = || {
                !matches!((a, b), (NormalCone::Edge { .. }, NormalCone::Edge { .. }))
                    || sqrt(pair.shifted(normal * -axis.separation).nearest().2)
                        <= SAME_DIRECTION * pair.size()
            };
            let kept = match (a.contains(-normal), b.contains(normal)) {
                (true, true) if is_local() => &mut best,
                (false, false) => return,
                // A line has two outer sides, one of which leads into the other's fill.
                (true, false) if filled == [false, true] => return,
                (false, true) if filled == [true, false] => return,
                _ => &mut fallback,
            };
            if [axis.separation, normal.y, normal.x]
                > [kept.separation, kept.normal.y, kept.normal.x]
            {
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
    let fallback = fallback
        .separation
        .is_finite()
        .then_some(Axis { separation: pair.radius_sum(), ..fallback });
    if best.separation.is_finite() { Some(best) } else { fallback }
}

/// Pushes a shape that touches no real edge of the polygon around it through the nearest one.
fn engulfed(inner: Proxy<'_>, outer: Proxy<'_>, flipped: bool) -> Contact {
    let sides = |part: Part<'_>| {
        let near = nearest_parts(inner, Proxy::Convex(part.convex), &|_| true).points.1;
        NormalCone::of(outer, part.edge, near).into_iter().flatten().next()
    };
    let nearest = nearest_parts(inner, outer, &|part| sides(part).is_some());
    let (on_inner, on_edge) = nearest.points;
    let own = NormalCone::of(outer, nearest.edge_of_b, on_edge)
        .iter()
        .flatten()
        .find_map(|side| side.normals().next());
    // Only at a corner is the way to the edge not along its normal.
    let normal = own
        .filter(|own| own.perp_dot(nearest.normal).abs() <= SAME_DIRECTION)
        .unwrap_or(-nearest.normal);
    let last = match inner {
        Proxy::Convex(convex) => &convex.vertices[convex.support(-normal)..][..1],
        Proxy::Outline(outline) => outline.vertices(),
    };
    let behind = last.iter().map(|vertex| (on_edge - vertex.as_dvec2()).dot(normal)).fold(0.0, max);
    let depth = positive(behind + f64::from(inner.bounds().radius));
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
fn deepen(contact: &mut Contact, inner: &Outline, outer: Proxy<'_>, flipped: bool) {
    if !outer.is_filled() {
        return;
    }
    // From coarse to fine, so that a good depth is known early and rules most vertices out.
    for stride in [1 << 12, 1 << 8, 1 << 4, 1] {
        for index in inner.edges_near(outer.bounds().core).filter(|index| index % stride == 0) {
            let vertex = [inner.vertex(index)];
            let point = Proxy::sharp(&vertex);
            let depth = f64::from(contact.depth);
            let stop_if_near = &mut |own: Part<'_>, other: Part<'_>| {
                (Pair::new(own.convex, other.convex).nearest().2 <= depth * depth).then_some(STOP)
            };
            if !outer.fills(vertex[0])
                || search_parts(point, &outer, Metric::distance(0.0), contact.depth, stop_if_near)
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
