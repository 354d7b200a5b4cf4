//! `distance` and `closest_points`, where at least one shape is not small and convex.
//!
//! An exact test first decides whether the shapes intersect. It must come first, since a shape that
//! is deep inside a polygon is far from every edge. If they do intersect, the distance is zero and
//! any shared point will do. If not, a branch-and-bound search finds the nearest pair of parts,
//! measured in `f64`.

use super::fill::vertex_inside_either;
use super::overlap::proxies_intersect;
use super::part_pairs::{any_parts, padded_radius, search_parts};
use super::parts::{Part, squared_distance_to_edge};
use super::proxy::{Proxy, with_proxies};
use super::union::either_union;
use crate::bvh::Metric;
use crate::convex::ConvexPair;
use crate::math::{max, sqrt, to_f32, to_positive_f32};
use crate::shape::{Point, ShapeRef};
use glam::DVec2;

/// Returns the distance between two shapes, or infinity if either is invalid or empty.
#[inline(never)]
pub fn distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    with_proxies(a, b, proxy_distance).unwrap_or(f32::INFINITY)
}

/// Returns the closest points on `a` and on `b`, or `None` if either shape is invalid or empty.
#[inline(never)]
pub fn closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let (on_a, on_b) = with_proxies(a, b, proxy_closest_points)?;
    Some((to_f32(on_a), to_f32(on_b)))
}

/// Returns the distance between two shapes. It is zero exactly when they intersect.
#[inline(never)]
pub fn proxy_distance(a: &Proxy<'_>, b: &Proxy<'_>) -> f32 {
    if proxies_intersect(a, b) { 0.0 } else { to_positive_f32(nearest_parts(a, b).separation) }
}

/// Returns the closest points on `a` and on `b`, which are one point if the shapes intersect.
fn proxy_closest_points(a: &Proxy<'_>, b: &Proxy<'_>) -> (DVec2, DVec2) {
    match common_point(a, b) {
        Some(point) => (point, point),
        None => nearest_parts(a, b).points,
    }
}

/// Returns a point that is in both shapes, to within rounding. It is `None` exactly when they do
/// not intersect.
pub fn common_point(a: &Proxy<'_>, b: &Proxy<'_>) -> Option<DVec2> {
    let mut found = None;
    if let Some((union, other)) = either_union(a, b) {
        union.algorithms().any_child(union, other, &mut |child: &Proxy<'_>| {
            found = common_point(child, other);
            found.is_some()
        });
        return found;
    }
    any_parts(a, b, &mut |own: &Part<'_>, other: &Part<'_>| {
        let intersect = proxies_intersect(&own.convex.into(), &other.convex.into());
        found = intersect.then(|| ConvexPair::new(own.convex, other.convex).common_point());
        intersect
    });
    found.or_else(|| vertex_inside_either(a, b).map(|point| point.as_dvec2()))
}

/// Where two shapes are nearest to each other.
pub struct NearestParts {
    /// The distance between the shapes. Rounding can make it zero or negative when they nearly
    /// touch.
    pub separation: f64,
    /// The closest points, on `a` and on `b`.
    pub points: (DVec2, DVec2),
    /// The unit vector from `b` towards `a`.
    pub normal: DVec2,
}

/// Measures the nearest pair of parts of two shapes, which must not intersect.
#[inline(never)]
pub fn nearest_parts(a: &Proxy<'_>, b: &Proxy<'_>) -> NearestParts {
    let mut best =
        NearestParts { separation: f64::INFINITY, points: Default::default(), normal: DVec2::Y };
    let mut best_rank = [f64::INFINITY; 7];
    search_parts(a, b, &Metric::distance(padded_radius(a, b)), f32::MAX, |own, other| {
        let pair = ConvexPair::new(own.convex, other.convex);
        let on_cores @ (on_a, on_b, squared) = pair.nearest();
        let separation = sqrt(squared) - pair.radius_sum();
        // Ties are broken by the points, so that the order of the edges does not matter.
        let rank = [
            separation,
            squared,
            on_b.x,
            on_b.y,
            on_a.x,
            on_a.y,
            squared_distance_to_edge(other, on_b),
        ];
        if rank < best_rank {
            best_rank = rank;
            let points = pair.on_surfaces(on_cores);
            best = NearestParts { separation, points, normal: pair.axis().normal };
            return Some(max(separation, 0.0) as f32);
        }
        None
    });
    best
}
