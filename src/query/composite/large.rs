//! The contact of two convex shapes when one may have too many faces to try them all.

use super::distance::{common_point, nearest_parts, proxy_distance};
use crate::both::Both;
use crate::float::{narrow, taxicab, unit};
use crate::query::convex::{Axis, NOISE, Pair, clip, outward};
use crate::query::results::Contact;
use crate::shape::Proxy;
use glam::DVec2;

/// Two convex shapes, each of which may have a tree of its edges.
#[derive(Clone, Copy)]
pub struct Hulls<'a> {
    pub pair: Pair<'a>,
    pub proxies: [Proxy<'a>; 2],
}

impl<'a> Hulls<'a> {
    /// `None` unless both shapes are convex.
    pub fn of(a: Proxy<'a>, b: Proxy<'a>) -> Option<Self> {
        Some(Self { pair: Pair::new(a.convex()?, b.convex()?), proxies: [a, b] })
    }
}

/// The contact of two convex shapes that intersect.
pub fn contact(hulls @ Hulls { pair, proxies }: Hulls<'_>) -> Contact {
    let is_within = |side: usize, point: DVec2, slack: f64| match proxies[side].small() {
        Some(convex) => clip::is_within(convex, point, slack),
        None => f64::from(proxy_distance(proxies[side], Proxy::sharp(&[narrow(point)]))) <= slack,
    };
    let shared = || common_point(proxies[0], proxies[1]).unwrap_or_default();
    let axis = axis(hulls);
    let points = clip::points_within(pair, axis.normal, &is_within);
    Contact::along(pair.radius_sum(), axis, points.unwrap_or_else(|| [narrow(shared()); 2]))
}

/// As [`Pair::axis`], for shapes of any size.
pub fn axis(Hulls { pair, proxies }: Hulls<'_>) -> Axis {
    let [a, b] = proxies.both(Proxy::core);
    if a.small().is_some() && b.small().is_some() {
        return pair.axis();
    }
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
