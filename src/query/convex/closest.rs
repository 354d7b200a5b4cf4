//! The nearest points of two convex shapes, or a point that they share.

use super::overlap::parts_intersect;
use super::pair::Pair;
use crate::exact::orientation;
use crate::float::{max, min, narrow, offset, positive, pow2, sqrt, taxicab, unit_clamp};
use crate::query::fast::any_overlap;
use crate::shape::{Convex, Point, ShapeRef, valid_pair};
use core::hint::select_unpredictable;
use glam::DVec2;

/// The distance between two small convex shapes, for when the filter is unsure. Infinite if either is invalid.
#[cold]
#[inline(never)]
pub fn distance_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    let mut corners = Default::default();
    let Some((a, b)) = valid_pair(a, b, &mut corners) else { return f32::INFINITY };
    if parts_intersect(a, b) {
        return 0.0;
    }
    let pair = Pair::new(a, b);
    positive(sqrt(pair.nearest().2) - pair.radius_sum())
}

/// The closest points of two small convex shapes, for when the filter is unsure. `None` if either is invalid.
#[cold]
#[inline(never)]
pub fn closest_points_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let mut corners = Default::default();
    let (own, other) = valid_pair(a, b, &mut corners)?;
    let pair = Pair::new(own, other);
    if any_overlap(a, b).unwrap_or_else(|| parts_intersect(own, other)) {
        let point = narrow(pair.common_point());
        return Some((point, point));
    }
    let (on_a, on_b) = pair.closest_points();
    Some((narrow(on_a), narrow(on_b)))
}

impl Pair<'_> {
    /// The nearest points of the cores' edges, on `a` and on `b`, and their squared distance.
    #[inline(never)]
    pub fn nearest(self) -> (DVec2, DVec2, f64) {
        let (of_b, of_a) = (self.nearest_edge_of_b(), self.swapped().nearest_edge_of_b());
        if self.a.vertices.len() == 1 || self.b.vertices.len() > 1 && of_b.0 <= of_a.0 {
            let (vertex, gap) = self.nearest_vertex_of_a(of_b.1);
            (vertex + self.shift, vertex + self.shift - gap, of_b.0)
        } else {
            let (vertex, gap) = self.swapped().nearest_vertex_of_a(of_a.1);
            (vertex - gap, vertex, of_a.0)
        }
    }

    /// The vector to a vertex of `a` from an edge of `b`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gap_to(self, vertex: Point, edge: usize) -> DVec2 {
        let [from, to] = self.b.edge(edge);
        if self.b.vertices.len() == 1 {
            self.between(from, vertex)
        } else {
            from_segment(offset(from, to), self.between(from, vertex))
        }
    }

    /// The least squared distance from an edge of `b` to a vertex of `a`, and which edge.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nearest_edge_of_b(self) -> (f64, usize) {
        let mut best = (f64::INFINITY, 0);
        for edge in 0..self.b.distinct_edges() {
            let mut least = f64::INFINITY;
            for &vertex in self.a.vertices {
                least = min(self.gap_to(vertex, edge).length_squared(), least);
            }
            best = (min(least, best.0), select_unpredictable(least < best.0, edge, best.1));
        }
        best
    }

    /// The vertex of `a` that is nearest to an edge of `b`, and the vector to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nearest_vertex_of_a(self, edge: usize) -> (DVec2, DVec2) {
        let mut best = (f64::INFINITY, 0);
        for (index, &vertex) in self.a.vertices.iter().enumerate() {
            let squared = self.gap_to(vertex, edge).length_squared();
            best = (min(squared, best.0), select_unpredictable(squared < best.0, index, best.1));
        }
        (self.a.vertices[best.1].as_dvec2(), self.gap_to(self.a.vertices[best.1], edge))
    }

    /// The nearest points of the shapes themselves, or one point that they share.
    pub fn closest_points(self) -> (DVec2, DVec2) {
        self.on_surfaces(self.nearest())
    }

    /// The same, from the result of [`Self::nearest`].
    #[inline(always)]
    pub fn on_surfaces(self, (on_a, on_b, _): (DVec2, DVec2, f64)) -> (DVec2, DVec2) {
        if self.radius_sum() == 0.0 {
            (on_a, on_b)
        } else {
            share_out(on_a, on_b, [self.a.radius, self.b.radius])
        }
    }

    /// A point of both shapes, which intersect and are not shifted.
    #[inline(never)]
    pub fn common_point(self) -> DVec2 {
        self.where_cores_overlap().unwrap_or_else(|| self.closest_points().1)
    }

    /// A crossing of two edges, or a vertex inside.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn where_cores_overlap(self) -> Option<DVec2> {
        if self.a.face_count() + self.b.face_count() <= 2 {
            return None;
        }
        for own in 0..self.a.face_count().min(self.a.distinct_edges()) {
            for other in 0..self.b.face_count().min(self.b.distinct_edges()) {
                if let Some(point) = crossing(self.a.edge(own), self.b.edge(other)) {
                    return Some(point);
                }
            }
        }
        let starts_in = |a: Convex<'_>, b: Convex<'_>| {
            let inside = |edge: [Point; 2]| orientation(edge, a.vertices[0]).is_gt();
            (b.vertices.len() > 2 && b.faces().next().is_some() && b.faces().all(inside))
                .then(|| a.vertices[0].as_dvec2())
        };
        starts_in(self.b, self.a).or_else(|| starts_in(self.a, self.b))
    }
}

/// Where two edges cross. Those so nearly parallel that rounding hides it give `None`, and have an end within
/// 2^-26 of their length from each other.
#[inline(always)]
pub fn crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<DVec2> {
    let (first, second, between) = (offset(a, b), offset(c, d), offset(a, c));
    let sine = first.perp_dot(second);
    let (s, t) = (between.perp_dot(second), between.perp_dot(first));
    let clear = sine.abs() > pow2(-26) * taxicab(first) * taxicab(second);
    (clear & (max((2.0 * s - sine).abs(), (2.0 * t - sine).abs()) <= sine.abs()))
        .then(|| c.as_dvec2() + second * (t / sine))
}

/// The vector to `point` from the nearest point of the segment from the origin to `end`.
#[inline(always)]
pub fn from_segment(end: DVec2, point: DVec2) -> DVec2 {
    point - end * unit_clamp(point.dot(end) * (1.0 / end.dot(end)))
}

/// Moves the nearest points of two cores out by their radii, which are not both 0. Where those overlap,
/// the way between the cores is shared out in proportion to them.
#[inline(always)]
fn share_out(on_a: DVec2, on_b: DVec2, radii: [f32; 2]) -> (DVec2, DVec2) {
    let (own, other) = (f64::from(radii[0]), f64::from(radii[1]));
    let step = (on_b - on_a) / max(sqrt(on_a.distance_squared(on_b)), own + other);
    (on_a + step * own, on_b - step * other)
}
