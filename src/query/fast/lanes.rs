//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::bounds::{CROSS_ERROR, SIZES};
use super::edge_lanes::{EdgeLanes, FewEdges, many};
use super::edges::Edges;
use super::verdict::{UNSURE, Verdict, least_unless_inside, near_or_far};
use crate::float::lane_sum;
use crate::shape::{Kind, Point, ShapeRef};
use glam::Vec4;

struct Survey {
    /// At least the taxicab distance between any two vertices, plus the radii.
    size: f32,
    measure: bool,
    /// The lanes in which an edge surely separates the cores.
    separating: u32,
    /// The lanes in which every edge surely fails to.
    crossed: u32,
    /// If `measure`, the least squared distances from a vertex to an edge.
    nearest: Vec4,
}

impl Survey {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, edges @ Edges { x, y, dx, dy, winding }: Edges, vertices: impl EdgeLanes) {
        let (normal_x, normal_y, mut outside) = (dy * winding, dx * -winding, Vec4::MAX);
        vertices.for_each_vertex(
            #[inline(always)]
            |vertex_x, vertex_y| {
                let (wx, wy) = (vertex_x - x, vertex_y - y);
                outside = outside.min(wx * normal_x + wy * normal_y);
                if self.measure {
                    self.nearest = self.nearest.min(edges.squared_gaps(wx, wy));
                }
            },
        );
        let error = (dx.abs() + dy.abs()) * (self.size * CROSS_ERROR) + f32::MIN_POSITIVE;
        self.separating |= outside.cmpgt(error).bitmask();
        self.crossed &= outside.cmplt(-error).bitmask();
    }
}

/// The taxicab distances of the vertices from `origin`, added up in lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(polygon: impl EdgeLanes, origin: Point) -> Vec4 {
    let mut sum = Vec4::splat(-0.0);
    polygon.for_each_edges(
        #[inline(always)]
        |edges| sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs(),
    );
    sum
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn survey(a: impl EdgeLanes, b: impl EdgeLanes, radius_sum: f32, measure: bool) -> Verdict {
    let spread = spread(a, b.first()) + spread(b, b.first());
    let size = lane_sum(spread) + radius_sum;

    let mut survey = Survey { size, measure, separating: 0, crossed: 0b1111, nearest: Vec4::MAX };
    if a.len() > 1 || b.len() == 1 {
        a.for_each_edges(
            #[inline(always)]
            |edges| survey.add(edges, b),
        );
    }
    if b.len() > 1 {
        b.for_each_edges(
            #[inline(always)]
            |edges| survey.add(edges, a),
        );
    }

    let squared = least_unless_inside(survey.nearest, survey.crossed);
    let (is_near, is_far) = near_or_far(squared, radius_sum, size);
    let penetrating = (survey.crossed == 0b1111) | measure & is_near;
    let apart = (survey.separating != 0) & (!measure | is_far);
    ((SIZES.contains(&size) & (penetrating != apart)).then_some(penetrating), squared)
}

/// Neither shape is a disc. The edges of small shapes are laid out in the caller, where the
/// vertices are still in registers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn verdict(a: &ShapeRef<'_>, b: &ShapeRef<'_>, measure: bool) -> Verdict {
    let is_round = |shape: &ShapeRef<'_>| matches!(shape.kind, Kind::Capsule) || shape.radius > 0.0;
    let (radius_sum, measure) = (a.radius + b.radius, measure || is_round(a) || is_round(b));
    let (polygon, other) = match (many(a), many(b)) {
        (Some(a), Some(b)) => return many_and_many(a, b, radius_sum, measure),
        (Some(polygon), None) => (polygon, b),
        (None, Some(polygon)) => (polygon, a),
        (None, None) => {
            let (Some(a), Some(b)) = (FewEdges::of(a), FewEdges::of(b)) else { return UNSURE };
            return if measure { measure_few(&a, &b, radius_sum) } else { test_few(&a, &b) };
        }
    };
    let Some(other) = FewEdges::of(other) else { return UNSURE };
    few_and_many(&other, polygon, radius_sum, measure)
}

#[inline(never)]
fn test_few(a: &FewEdges, b: &FewEdges) -> Verdict {
    survey(*a, *b, 0.0, false)
}

#[inline(never)]
fn measure_few(a: &FewEdges, b: &FewEdges, radius_sum: f32) -> Verdict {
    survey(*a, *b, radius_sum, true)
}

#[inline(never)]
fn few_and_many(a: &FewEdges, b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(*a, b, radius_sum, true) } else { survey(*a, b, 0.0, false) }
}

#[inline(never)]
fn many_and_many(a: &[Point], b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(a, b, radius_sum, true) } else { survey(a, b, 0.0, false) }
}
