//! The best axis between two convex shapes when one has too many faces to try them all.

use super::distance::nearest_pieces;
use super::pair::{Axis, NOISE, Pair, outward};
use crate::float::{sqrt, taxicab, unit};
use crate::shape::Body;
use glam::DVec2;

/// As [`Pair::axis`], for shapes of any size that are not shifted.
pub fn axis(pair: Pair<'_>) -> Axis {
    if pair.a.index.is_none() && pair.b.index.is_none() {
        return pair.axis();
    }
    let (a, b) = (Body::Convex(pair.a.core()), Body::Convex(pair.b.core()));
    let mut best = Axis::NONE;
    if !super::intersects::bodies_intersect(a, b) {
        let nearest = nearest_pieces(a, b, &|_| true);
        best = best.or_wider(pair.along(nearest.normal));
        // So near a touch, the nearest edge may have given the normal of its inner side.
        let noise = NOISE * taxicab(pair.between(pair.b.vertices[0], pair.a.vertices[0]));
        if best.gap >= sqrt(nearest.squared) - noise {
            return best;
        }
    }
    best = widest_face(pair.swapped(), best.flipped()).flipped();
    widest_face(pair, best)
}

/// A face of `b`, and where it starts on the boundary of the Minkowski difference `b - a`.
#[derive(Clone, Copy)]
struct Face {
    index: usize,
    start: DVec2,
    axis: Axis,
}

/// Improves `best` with the faces of `b`, by branch and bound over ranges of them.
fn widest_face(pair: Pair<'_>, best: Axis) -> Axis {
    let first = face(pair, 0);
    search(pair, first, Face { index: pair.b.vertices.len(), ..first }, best.or_wider(first.axis))
}

fn face(pair: Pair<'_>, index: usize) -> Face {
    let edge = pair.b.edge(index);
    let normal = unit(outward(edge));
    let start = -pair.between(edge[0], pair.a.vertices[pair.a.support(-normal)]);
    Face { index, start, axis: Axis { normal, gap: -start.dot(normal) } }
}

/// The boundary between two faces lies outside their chord, so the origin is no nearer to it than
/// to the chord. NaN if there is no chord to speak of.
fn chord_gap(from: Face, to: Face) -> f64 {
    let usable = from.axis.normal.dot(to.axis.normal) > 0.0
        && from.axis.normal.perp_dot(to.axis.normal) > 0.0;
    if usable { unit(to.start - from.start).perp().dot(from.start) } else { f64::NAN }
}

fn search(pair: Pair<'_>, from: Face, to: Face, best: Axis) -> Axis {
    let bound = chord_gap(from, to);
    if to.index - from.index < 2 || bound < 0.0 && bound < best.gap {
        return best;
    }
    let middle = face(pair, (from.index + to.index) / 2);
    let mut halves = [(from, middle), (middle, to)];
    if chord_gap(middle, to) > chord_gap(from, middle) {
        halves.reverse();
    }
    halves
        .into_iter()
        .fold(best.or_wider(middle.axis), |best, (from, to)| search(pair, from, to, best))
}
