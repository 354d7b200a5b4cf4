//! How far apart any two shapes are, and where.
//!
//! The contact of two convex shapes when one may have too many faces to try them all.

use super::overlap::proxies_intersect;
use super::proxy::{Proxy, with_proxies};
use super::traverse::{any_child, any_parts, either_union, off_edge, padded_radius, search_parts};
use super::{fill, overlap};
use crate::bvh::Metric;
use crate::convex;
use crate::convex::{Axis, Contact, ConvexPair, RELATIVE_ERROR, outward};
use crate::math::{Both, max, sqrt, taxicab, to_f32, to_positive_f32, unit};
use crate::shape::{Point, ShapeRef};
use glam::DVec2;

/// The distance between two shapes, of which one is not small and convex.
#[inline(never)]
pub fn distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    with_proxies(a, b, proxy_distance).unwrap_or(f32::INFINITY)
}

/// The closest points of two shapes, of which one is not small and convex.
#[inline(never)]
pub fn closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let (on_a, on_b) = with_proxies(a, b, proxy_closest_points)?;
    Some((to_f32(on_a), to_f32(on_b)))
}

pub fn proxy_distance(a: Proxy<'_>, b: Proxy<'_>) -> f32 {
    if proxies_intersect(a, b) { 0.0 } else { to_positive_f32(nearest_parts(a, b).gap) }
}

fn proxy_closest_points(a: Proxy<'_>, b: Proxy<'_>) -> (DVec2, DVec2) {
    common_point(a, b).map_or_else(|| nearest_parts(a, b).points, |point| (point, point))
}

/// A point of both, if they intersect.
pub fn common_point(a: Proxy<'_>, b: Proxy<'_>) -> Option<DVec2> {
    let mut found = None;
    if let Some((union, other)) = either_union(a, b) {
        any_child(union, other, &mut |child| {
            found = common_point(child, other);
            found.is_some()
        });
        return found;
    }
    any_parts(a, b, &mut |a, b| {
        let touch = proxies_intersect(a.convex.into(), b.convex.into());
        found = touch.then(|| ConvexPair::new(a.convex, b.convex).common_point());
        touch
    });
    found.or_else(|| fill::either_inside(a, b).map(|point| point.as_dvec2()))
}

pub struct Nearest {
    /// The distance, as rounding has it.
    pub gap: f64,
    /// On `a`, on `b`.
    pub points: (DVec2, DVec2),
    /// From `b` towards `a`.
    pub normal: DVec2,
}

/// The nearest two parts. No two may cross.
pub fn nearest_parts(a: Proxy<'_>, b: Proxy<'_>) -> Nearest {
    let mut best = Nearest { gap: f64::INFINITY, points: Default::default(), normal: DVec2::Y };
    // Equally near parts are told apart by their points, so the order of the edges does not matter.
    let mut best_key = [f64::INFINITY; 7];
    search_parts(a, &b, Metric::distance(padded_radius(a, b)), f32::MAX, &mut |a_part, b_part| {
        let pair = ConvexPair::new(a_part.convex, b_part.convex);
        let nearest @ (on_a, on_b, squared) = pair.nearest();
        let gap = sqrt(squared) - pair.radius_sum();
        let key = [gap, squared, on_b.x, on_b.y, on_a.x, on_a.y, off_edge(b_part, on_b)];
        if key < best_key {
            best_key = key;
            best = Nearest { gap, points: pair.on_surfaces(nearest), normal: pair.axis().normal };
            return Some(max(gap, 0.0) as f32);
        }
        None
    });
    best
}

/// Two convex shapes, each of which may have a tree of its edges.
#[derive(Clone, Copy)]
pub struct Hulls<'a> {
    pub pair: ConvexPair<'a>,
    pub proxies: [Proxy<'a>; 2],
}

impl<'a> Hulls<'a> {
    /// `None` unless both shapes are convex.
    pub fn of(a: Proxy<'a>, b: Proxy<'a>) -> Option<Self> {
        Some(Self { pair: ConvexPair::new(a.convex()?, b.convex()?), proxies: [a, b] })
    }
}

/// The contact of two convex shapes that intersect.
pub fn hulls_contact(hulls @ Hulls { pair, proxies }: Hulls<'_>) -> Contact {
    let is_within = |side: usize, point: DVec2, slack: f64| match proxies[side].small() {
        Some(convex) => convex::is_within(convex, point, slack),
        None => f64::from(proxy_distance(proxies[side], Proxy::sharp(&[to_f32(point)]))) <= slack,
    };
    let shared = || common_point(proxies[0], proxies[1]).unwrap_or_default();
    let hulls_axis = hulls_axis(hulls);
    let points = convex::clip_points_within(pair, hulls_axis.normal, &is_within);
    Contact::along(pair.radius_sum(), hulls_axis, points.unwrap_or_else(|| [to_f32(shared()); 2]))
}

/// As [`ConvexPair::axis`], for shapes of any size.
pub fn hulls_axis(Hulls { pair, proxies }: Hulls<'_>) -> Axis {
    let [a, b] = proxies.both(Proxy::core);
    if a.small().is_some() && b.small().is_some() {
        return pair.axis();
    }
    let mut best = Axis::NONE;
    if !overlap::proxies_intersect(a, b) {
        let nearest = nearest_parts(a, b);
        best = best.or_more_separated(pair.along(nearest.normal));
        // So near a touch, the nearest edge may have given the normal of its inner side.
        let error_bound =
            RELATIVE_ERROR * taxicab(pair.between(pair.b.vertices[0], pair.a.vertices[0]));
        if best.separation >= nearest.gap - error_bound {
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
fn max_separation_edge(pair: ConvexPair<'_>, best: Axis) -> Axis {
    let first = face(pair, 0);
    search(
        pair,
        first,
        Sample { index: pair.b.vertices.len(), ..first },
        best.or_more_separated(first.axis),
    )
}

fn face(pair: ConvexPair<'_>, index: usize) -> Sample {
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

fn search(pair: ConvexPair<'_>, from: Sample, to: Sample, best: Axis) -> Axis {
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
