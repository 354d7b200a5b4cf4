//! The contact of two convex shapes when one may have too many faces to try them all.

use super::distance::{common_point, nearest_parts, proxy_distance};
use crate::float::{narrow, taxicab, unit};
use crate::query::convex::{Axis, NOISE, Pair, clip, outward};
use crate::query::results::Contact;
use crate::shape::{Convex, Proxy};
use glam::DVec2;

/// The contact along an axis, of two shapes that intersect.
pub fn contact(pair: Pair<'_>, axis: Axis) -> Contact {
    let is_within = |convex: Convex<'_>, point: DVec2, slack: f64| match convex.index {
        Some(_) => {
            f64::from(proxy_distance(Proxy::Convex(convex), Proxy::sharp(&[narrow(point)])))
                <= slack
        }
        None => clip::is_within(convex, point, slack),
    };
    let shared = || common_point(Proxy::Convex(pair.a), Proxy::Convex(pair.b)).unwrap_or_default();
    let points = clip::points(pair, axis.normal, &is_within);
    Contact::along(pair.radius_sum(), axis, points.unwrap_or_else(|| [narrow(shared()); 2]))
}

/// As [`Pair::axis`], for shapes of any size that are not shifted.
pub fn axis(pair: Pair<'_>) -> Axis {
    if pair.a.index.is_none() && pair.b.index.is_none() {
        return pair.axis();
    }
    let (a, b) = (Proxy::Convex(pair.a.core()), Proxy::Convex(pair.b.core()));
    let mut best = Axis::NONE;
    if !super::overlap::proxies_intersect(a, b) {
        let nearest = nearest_parts(a, b);
        best = best.or_more_separated(pair.along(nearest.normal));
        // So near a touch, the nearest edge may have given the normal of its inner side.
        let noise = NOISE * taxicab(pair.between(pair.b.vertices[0], pair.a.vertices[0]));
        if best.separation >= nearest.gap - noise {
            return best;
        }
    }
    best = max_separation_edge(pair.swapped(), best.flipped()).flipped();
    max_separation_edge(pair, best)
}

/// A face of `b`, and where it starts on the boundary of the Minkowski difference `b - a`.
#[derive(Clone, Copy)]
struct Sample {
    index: usize,
    start: DVec2,
    axis: Axis,
}

/// Improves `best` with the faces of `b`, by branch and bound over ranges of them.
fn max_separation_edge(pair: Pair<'_>, best: Axis) -> Axis {
    let first = face(pair, 0);
    search(
        pair,
        first,
        Sample { index: pair.b.vertices.len(), ..first },
        best.or_more_separated(first.axis),
    )
}

fn face(pair: Pair<'_>, index: usize) -> Sample {
    let edge = pair.b.edge(index);
    let normal = unit(outward(edge));
    let start = -pair.between(edge[0], pair.a.vertices[pair.a.support(-normal)]);
    Sample { index, start, axis: Axis { normal, separation: -start.dot(normal) } }
}

/// The boundary between two faces lies outside their chord, so the origin is no nearer to it than
/// to the chord. NaN if there is no chord to speak of.
fn chord_separation(from: Sample, to: Sample) -> f64 {
    let usable = from.axis.normal.dot(to.axis.normal) > 0.0
        && from.axis.normal.perp_dot(to.axis.normal) > 0.0;
    if usable { unit(to.start - from.start).perp().dot(from.start) } else { f64::NAN }
}

fn search(pair: Pair<'_>, from: Sample, to: Sample, best: Axis) -> Axis {
    let bound = chord_separation(from, to);
    if to.index - from.index < 2 || bound < 0.0 && bound < best.separation {
        return best;
    }
    let middle = face(pair, (from.index + to.index) / 2);
    let mut halves = [(from, middle), (middle, to)];
    if chord_separation(middle, to) > chord_separation(from, middle) {
        halves.reverse();
    }
    halves
        .into_iter()
        .fold(best.or_more_separated(middle.axis), |best, (from, to)| search(pair, from, to, best))
}
