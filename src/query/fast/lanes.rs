//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::bounds::{CROSS_ERROR, DISTANCE_ERROR, SIZES};
use super::disc;
use super::edges::{EdgeLanes, Edges, FewEdges, many};
use super::verdict::{UNSURE, Verdict, least_unless_inside};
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
    #[inline(always)]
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
#[inline(always)]
fn spread(polygon: impl EdgeLanes, origin: Point) -> Vec4 {
    let mut sum = Vec4::splat(-0.0);
    polygon.for_each_edges(
        #[inline(always)]
        |edges| sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs(),
    );
    sum
}

#[inline(always)]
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

    let (squared, error) =
        (least_unless_inside(survey.nearest, survey.crossed), size * DISTANCE_ERROR);
    let (near, far) = (radius_sum - error, radius_sum + error);
    let penetrating = (survey.crossed == 0b1111) | measure & (squared < near * near.abs());
    let apart = (survey.separating != 0) & (!measure | (squared > far * far));
    ((SIZES.contains(&size) & (penetrating != apart)).then_some(penetrating), squared)
}

#[inline(always)]
pub fn verdict(a: ShapeRef<'_>, b: ShapeRef<'_>, measure: bool) -> Verdict {
    let is_round = |shape: ShapeRef<'_>| {
        matches!(shape.kind, Kind::Circle | Kind::Capsule) || shape.radius > 0.0
    };
    let (radius_sum, measure) = (a.radius + b.radius, measure || is_round(a) || is_round(b));
    let is_disc = |shape: ShapeRef<'_>| matches!(shape.kind, Kind::Point | Kind::Circle);
    if is_disc(a) || is_disc(b) {
        let (round, other) = if is_disc(a) { (a, b) } else { (b, a) };
        return match (many(other), FewEdges::of(other, false)) {
            (Some(polygon), _) if round.radius >= 0.0 => {
                disc::verdict(round.points[0], polygon, radius_sum, measure)
            }
            (_, Some(polygon)) if round.radius >= 0.0 => {
                disc::verdict(round.points[0], polygon, radius_sum, measure)
            }
            _ => UNSURE,
        };
    }
    let (polygon, other) = match (many(a), many(b)) {
        (Some(a), Some(b)) => return survey(a, b, radius_sum, measure),
        (Some(polygon), None) => (polygon, FewEdges::of(b, true)),
        (None, Some(polygon)) => (polygon, FewEdges::of(a, true)),
        (None, None) => {
            return if let (Some(a), Some(b)) = (FewEdges::of(a, true), FewEdges::of(b, true)) {
                survey(a, b, radius_sum, measure)
            } else {
                UNSURE
            };
        }
    };
    if let Some(other) = other { survey(other, polygon, radius_sum, measure) } else { UNSURE }
}
