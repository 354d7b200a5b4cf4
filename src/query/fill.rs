//! Which side of an edge is filled, exactly, however the edges touch, cross or double up.
//!
//! The even-odd rule is applied to points an infinitesimal step from the place in question
//! (simulation of simplicity), so no test point is ever on an edge. Radii are ignored throughout.

use super::pieces::any_pieces;
use crate::exact::{Spot, alignment, cross_properly, side, turn};
use crate::float::{compare, lexical, sorted};
use crate::shape::{Body, Convex, Outline, Point, edges};
use crate::tree::Rect;
use core::cmp::Ordering;

/// An infinitesimal length of line that leaves from a spot.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub spot: Spot,
    /// A box that holds the spot.
    pub rect: Rect,
    /// Two distinct points that give the direction.
    pub heading: [Point; 2],
}

impl Stretch {
    pub fn at(point: Point, heading: [Point; 2]) -> Self {
        Self { spot: Spot::At(point), rect: Rect::around(&[point]), heading }
    }

    /// Whether `body` is filled just left of the stretch, and just right.
    pub fn filled_sides(self, body: Body<'_>) -> [bool; 2] {
        let (mut sides, bounds) = ([false; 2], body.core_rect());
        if !(is_filled(body) && bounds.overlaps(self.rect)) {
            return sides;
        }
        // Count the edges that a ray crosses, on the shortest way out of the body's box. The plane
        // is turned so that this way is +x.
        let Rect { min, max } = self.rect;
        let ways = [
            (bounds.max.x - min.x, Point::X, Rect { min, max: max.with_x(f32::MAX) }),
            (bounds.max.y - min.y, Point::Y, Rect { min, max: max.with_y(f32::MAX) }),
            (max.x - bounds.min.x, Point::NEG_X, Rect { min: min.with_x(f32::MIN), max }),
            (max.y - bounds.min.y, Point::NEG_Y, Rect { min: min.with_y(f32::MIN), max }),
        ];
        let (_, way, strip) =
            ways.into_iter().fold(ways[0], |best, next| if next.0 < best.0 { next } else { best });
        let turned = |point: Point| Point::new(way.dot(point), way.perp_dot(point));
        let (spot, heading) = (self.spot.map(turned), self.heading.map(turned));
        let (rise, run) =
            (compare(heading[1].y, heading[0].y), compare(heading[1].x, heading[0].x));

        any_edge(body, strip, &mut |edge| {
            let edge = edge.map(turned);
            // The test point is spot + ε·heading ± ε²·(heading turned left).
            let heights = edge.map(|end| spot.compare(1, end).then(rise));
            if heights[0] == heights[1] {
                return false;
            }
            let along = spot.side(edge).then_with(|| turn(edge, heading));
            for (filled, towards) in sides.iter_mut().zip([|left| left, Ordering::reverse]) {
                let [above_start, above_end] =
                    heights.map(|height| height.then(towards(run)).is_gt());
                let left_of_edge = along.then_with(|| towards(alignment(edge, heading))).is_gt();
                *filled ^= above_start != above_end && left_of_edge == above_start;
            }
            false
        });
        sides
    }

    /// Whether the stretch lies on an edge of `body`.
    pub fn runs_along(self, body: Body<'_>) -> bool {
        let forwards = lexical(self.heading[0], self.heading[1]).reverse();
        let beyond = |end: Point| {
            self.spot.compare(0, end).then_with(|| self.spot.compare(1, end)).then(forwards)
        };
        any_edge(body, self.rect, &mut |edge| {
            beyond(edge[0]) != beyond(edge[1])
                && turn(edge, self.heading).is_eq()
                && self.spot.side(edge).is_eq()
        })
    }
}

pub fn is_filled(body: Body<'_>) -> bool {
    match body {
        Body::Convex(convex) => convex.vertices.len() > 2,
        Body::Outline(outline) => outline.is_filled(),
    }
}

/// Whether `test` holds for some edge, among all whose boxes overlap `rect` and maybe more.
pub fn any_edge(body: Body<'_>, rect: Rect, test: &mut dyn FnMut([Point; 2]) -> bool) -> bool {
    match body.index() {
        Some(outline) => outline.edges_near(rect).any(|edge| test(outline.edge(edge))),
        None => edges(body.vertices()).any(test),
    }
}

/// One vertex of each connected part of the edges.
pub fn ring_starts(body: Body<'_>) -> impl Iterator<Item = Point> {
    let later_rings = body.index().into_iter().flat_map(|outline| outline.rings().skip(1));
    core::iter::once(body.vertices()).chain(later_rings).map(|ring| ring[0])
}

/// Whether a point is in the fill. For one on an edge, the answer is that for a point beside it.
pub fn is_inside(point: Point, body: Body<'_>) -> bool {
    Stretch::at(point, [Point::ZERO, Point::ONE]).filled_sides(body)[0]
}

/// A vertex of `a` in the fill of an indexed `b`, which there must be if no pieces touch and `a`
/// is partly in `b`.
pub fn start_inside(a: Body<'_>, b: Body<'_>) -> Option<Point> {
    b.index().filter(|outline| outline.is_filled())?;
    ring_starts(a).find(|&start| is_inside(start, b))
}

/// Whether the fill surrounds a point: it is in the fill, and any edge through it is a seam.
pub fn is_strictly_inside(point: Point, body: Body<'_>) -> bool {
    let bounds_fill = |end: Point| {
        end != point && Stretch::at(point, [point, end]).filled_sides(body) != [true; 2]
    };
    is_inside(point, body)
        && !any_edge(body, Rect::around(&[point]), &mut |edge| {
            is_on(point, edge) && edge.into_iter().any(bounds_fill)
        })
}

pub fn is_on(point: Point, edge: [Point; 2]) -> bool {
    Rect::around(&edge).contains(Rect::around(&[point])) && side(edge, point).is_eq()
}

/// The ends of each segment that lie on the other.
pub fn ends_that_touch(a: [Point; 2], b: [Point; 2]) -> impl Iterator<Item = Point> {
    let own = a.into_iter().filter(move |&end| is_on(end, b));
    own.chain(b.into_iter().filter(move |&end| !a.contains(&end) && is_on(end, a)))
}

/// Whether `test` holds for some stretch of an edge of `a` that leaves from an edge of `b`.
pub fn any_stretch(a: Body<'_>, b: Body<'_>, test: &mut dyn FnMut(Stretch) -> bool) -> bool {
    let mut from_edges = |own: [Point; 2], other: [Point; 2]| {
        let headings = [own, [own[1], own[0]]];
        if cross_properly(own, other) {
            let rect = Rect::around(&own).intersection(Rect::around(&other));
            return headings
                .into_iter()
                .any(|heading| test(Stretch { spot: Spot::Crossing(own, other), rect, heading }));
        }
        ends_that_touch(own, other).any(|at| {
            headings.into_iter().any(|heading| heading[1] != at && test(Stretch::at(at, heading)))
        })
    };
    // A small shape is taken apart too, so that every piece is a segment.
    let mut from_parts = |a: Body<'_>, b: Body<'_>| {
        any_pieces(a, b, &mut |own, other| {
            let ends = |body: Body<'_>, edge: u32| {
                body.index()
                    .map_or_else(|| Convex::new(body.vertices(), 0.0).edge(0), |o| o.edge(edge))
            };
            from_edges(ends(a, own.edge), ends(b, other.edge))
        })
    };
    any_part(a, &mut |a| any_part(b, &mut |b| from_parts(a, b)))
}

fn any_part(body: Body<'_>, test: &mut dyn FnMut(Body<'_>) -> bool) -> bool {
    match body.small() {
        Some(convex) => {
            edges(convex.vertices).any(|ends| test(Body::Convex(Convex::new(&ends, 0.0))))
        }
        None => test(body),
    }
}

/// Whether `test` holds for some part of `edge` that has the fill on just one side, which is so
/// where an odd number of edges lie on each other.
pub fn any_boundary(
    outline: &Outline,
    edge: [Point; 2],
    test: &dyn Fn([Point; 2]) -> bool,
) -> bool {
    let [mut from, end] = sorted(edge);
    while from != end {
        let (mut to, mut odd) = (end, false);
        for other in
            outline.edges_near(Rect::around(&[from, end])).map(|other| sorted(outline.edge(other)))
        {
            if other.iter().all(|&point| side(edge, point).is_eq()) {
                odd ^= lexical(other[0], from).is_le() && lexical(from, other[1]).is_lt();
                let change = other.into_iter().find(|&point| lexical(from, point).is_lt());
                to = change.map_or(to, |change| sorted([change, to])[0]);
            }
        }
        if odd && test([from, to]) {
            return true;
        }
        from = to;
    }
    false
}

pub fn has_area(body: Body<'_>) -> bool {
    match body {
        Body::Convex(convex) => convex.has_solid_core(),
        Body::Outline(outline) => {
            outline.is_filled()
                && any_edge(body, Rect::EVERYTHING, &mut |edge| {
                    any_boundary(outline, edge, &|_| true)
                })
        }
    }
}
