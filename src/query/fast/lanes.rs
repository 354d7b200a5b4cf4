//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::boundary::Boundary;
use super::bounds::{CROSS_ERROR, SIZES};
use super::edges::Edges;
use super::layout::{Core, Layout};
use super::verdict::{UNSURE, Verdict, least_unless_inside, near_or_far};
use crate::float::lane_sum;
use crate::shape::{Convex, Kind, Point, ShapeRef};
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
    fn add(&mut self, edges @ Edges { x, y, dx, dy }: Edges, vertices: impl Core) {
        let mut outside = Vec4::MAX;
        vertices.for_each_vertex(
            #[inline(always)]
            |vertex_x, vertex_y| {
                let (wx, wy) = (vertex_x - x, vertex_y - y);
                outside = outside.min(wx * dy - wy * dx);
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
fn spread(polygon: impl Core, origin: Point) -> Vec4 {
    let mut sum = Vec4::splat(-0.0);
    polygon.for_each_quad(
        #[inline(always)]
        |_, edges| sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs(),
    );
    sum
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn survey(a: impl Core, b: impl Core, radius_sum: f32, measure: bool) -> Verdict {
    let spread = spread(a, b.first()) + spread(b, b.first());
    let size = lane_sum(spread) + radius_sum;

    let mut survey = Survey { size, measure, separating: 0, crossed: 0b1111, nearest: Vec4::MAX };
    a.for_each_quad(
        #[inline(always)]
        |_, edges| survey.add(edges, b),
    );
    b.for_each_quad(
        #[inline(always)]
        |_, edges| survey.add(edges, a),
    );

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
    let (Some(a), Some(b)) = (Layout::of(a, Convex::SMALL), Layout::of(b, Convex::SMALL)) else {
        return UNSURE;
    };
    match (a.is_few(), b.is_few()) {
        (true, true) if measure => measure_few(&a.few, &b.few, radius_sum),
        (true, true) => test_few(&a.few, &b.few),
        (true, false) => few_and_many(&a.few, b.many, radius_sum, measure),
        (false, true) => few_and_many(&b.few, a.many, radius_sum, measure),
        (false, false) => many_and_many(a.many, b.many, radius_sum, measure),
    }
}

/// Whether two parts of up to four vertices penetrate, if that is sure.
pub fn parts_overlap(a: Convex<'_>, b: Convex<'_>) -> Option<bool> {
    (a.vertices.len().max(b.vertices.len()) <= 4 && a.radius.min(b.radius) >= 0.0).then_some(())?;
    let (own, other) = (Boundary::of_slice(a.vertices), Boundary::of_slice(b.vertices));
    match a.radius + b.radius {
        0.0 => test_few(&own, &other).0,
        radius_sum => measure_few(&own, &other, radius_sum).0,
    }
}

#[inline(never)]
fn test_few(a: &Boundary<1>, b: &Boundary<1>) -> Verdict {
    survey(*a, *b, 0.0, false)
}

#[inline(never)]
fn measure_few(a: &Boundary<1>, b: &Boundary<1>, radius_sum: f32) -> Verdict {
    survey(*a, *b, radius_sum, true)
}

#[inline(never)]
fn few_and_many(a: &Boundary<1>, b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(*a, b, radius_sum, true) } else { survey(*a, b, 0.0, false) }
}

#[inline(never)]
fn many_and_many(a: &[Point], b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(a, b, radius_sum, true) } else { survey(a, b, 0.0, false) }
}
