//! How far apart any two shapes are, and where.

use super::fill;
use super::overlap::proxies_intersect;
use super::traverse::{any_child, any_parts, either_union, off_edge, padded_radius, search_parts};
use crate::float::{max, narrow, positive, sqrt};
use crate::query::convex::Pair;
use crate::shape::{Point, Proxy, ShapeRef, with_proxies};
use crate::tree::Metric;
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
    Some((narrow(on_a), narrow(on_b)))
}

pub fn proxy_distance(a: Proxy<'_>, b: Proxy<'_>) -> f32 {
    if proxies_intersect(a, b) { 0.0 } else { positive(nearest_parts(a, b).gap) }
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
        found = touch.then(|| Pair::new(a.convex, b.convex).common_point());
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
        let pair = Pair::new(a_part.convex, b_part.convex);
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
