//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::U;
use crate::float::lane_sum;
use crate::shape::{Convex, Point};
use glam::{Vec4, Vec4Swizzles};

/// A cross product e × w has 3 roundings in each term, so it is within 4u·|e|·|w| in taxicab
/// lengths. Twice that covers the roundings in the bound itself.
const CROSS_ERROR: f32 = 8.0 * U;

/// The foot on an edge lands within 10u·|w| of the true one, and squaring and adding the radii
/// bring 4u more. Beyond 32u, the part of the error that lies along the edge is also too small to
/// show in the distance.
const DISTANCE_ERROR: f32 = 32.0 * U;

/// Between these sizes nothing overflows, and what underflows is below the error bounds.
const SIZES: core::ops::Range<f32> = 1e-10..1e18;

/// Four consecutive edges. Spare lanes go round the ring again.
#[derive(Clone, Copy)]
struct Edges {
    x: Vec4,
    y: Vec4,
    dx: Vec4,
    dy: Vec4,
}

impl Edges {
    #[inline(always)]
    fn of(ring: &[Point], first: usize) -> Self {
        let at = |lane: usize| {
            let index = first + lane;
            let wrapped = index.checked_sub(ring.len()).unwrap_or(index);
            ring[if ring.len() > 2 { wrapped } else { index & (ring.len() - 1) }]
        };
        let (a, b, c, d, e) = (at(0), at(1), at(2), at(3), at(4));
        let (x, y) = (Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y));
        Self { x, y, dx: Vec4::new(b.x, c.x, d.x, e.x) - x, dy: Vec4::new(b.y, c.y, d.y, e.y) - y }
    }
}

struct Survey {
    /// At least the taxicab distance between any two vertices, plus the radii.
    size: f32,
    /// Whether some edge surely separates the cores.
    apart: bool,
    /// Whether every edge surely fails to.
    overlapping: bool,
    /// The least squared distances from a vertex to an edge, if asked for.
    nearest: Vec4,
}

impl Survey {
    #[inline(always)]
    fn of(a: Convex<'_>, b: Convex<'_>, measure: bool) -> Option<Self> {
        let spread =
            Self::spread(a.vertices, b.vertices[0]) + Self::spread(b.vertices, b.vertices[0]);
        let size = lane_sum(spread) + (a.radius + b.radius);
        if !SIZES.contains(&size) {
            return None;
        }
        let mut survey = Self { size, apart: false, overlapping: true, nearest: Vec4::MAX };
        let (a_has_edges, b_has_edges) = (a.vertices.len() > 1, b.vertices.len() > 1);
        if a_has_edges || !b_has_edges {
            survey.add(a.vertices, b.vertices, measure);
        }
        if b_has_edges {
            survey.add(b.vertices, a.vertices, measure);
        }
        Some(survey)
    }

    #[inline(always)]
    fn spread(ring: &[Point], origin: Point) -> Vec4 {
        let mut sum = Vec4::splat(-0.0);
        for chunk in 0..ring.len().div_ceil(4) {
            let edges = Edges::of(ring, 4 * chunk);
            sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs();
        }
        sum
    }

    #[inline(always)]
    fn add(&mut self, ring: &[Point], vertices: &[Point], measure: bool) {
        for chunk in 0..ring.len().div_ceil(4) {
            let Edges { x, y, dx, dy } = Edges::of(ring, 4 * chunk);
            let per_length_squared = 1.0 / (dx * dx + dy * dy).max(Vec4::splat(f32::MIN_POSITIVE));
            let mut outside = Vec4::MAX;
            for vertex in vertices {
                let (wx, wy) = (vertex.x - x, vertex.y - y);
                outside = outside.min(wx * dy - wy * dx);
                if measure {
                    let t =
                        ((wx * dx + wy * dy) * per_length_squared).max(Vec4::ZERO).min(Vec4::ONE);
                    let (gap_x, gap_y) = (wx - t * dx, wy - t * dy);
                    self.nearest = self.nearest.min(gap_x * gap_x + gap_y * gap_y);
                }
            }
            let error = (dx.abs() + dy.abs()) * (self.size * CROSS_ERROR) + f32::MIN_POSITIVE;
            self.apart |= outside.cmpgt(error).any();
            self.overlapping &= outside.cmplt(-error).all();
        }
    }

    /// Whether the shapes surely penetrate, whether they are surely apart, and the least squared
    /// distance from a vertex to an edge.
    #[inline(always)]
    fn verdict(&self, a: Convex<'_>, b: Convex<'_>) -> (bool, bool, f32) {
        let (reach, error) = (a.radius + b.radius, self.size * DISTANCE_ERROR);
        let halves = self.nearest.min(self.nearest.zwxy());
        let nearest = halves.min(halves.yxwz()).x;
        // With three vertices between them, the cores cannot meet unless a vertex is on an edge.
        let cores_apart = self.apart | (a.vertices.len() + b.vertices.len() <= 3);
        let (near, far) = (reach - error, reach + error);
        (
            self.overlapping | (nearest < near * near.abs()),
            cores_apart & (nearest > far * far),
            nearest,
        )
    }
}

#[inline(always)]
pub fn overlap(a: Convex<'_>, b: Convex<'_>) -> Option<bool> {
    let (hit, miss) = if a.radius + b.radius > 0.0 || a.vertices.len() + b.vertices.len() == 2 {
        let (hit, miss, _) = Survey::of(a, b, true)?.verdict(a, b);
        (hit, miss)
    } else {
        let survey = Survey::of(a, b, false)?;
        (survey.overlapping, survey.apart)
    };
    (hit != miss).then_some(hit)
}

#[inline(always)]
pub fn distance(a: Convex<'_>, b: Convex<'_>) -> Option<f32> {
    let (hit, miss, nearest) = Survey::of(a, b, true)?.verdict(a, b);
    let gap = Vec4::splat(nearest).sqrt().x - (a.radius + b.radius);
    // Masking, as a branch here would be mispredicted half the time.
    (hit != miss).then_some(f32::from_bits(gap.to_bits() & u32::from(miss).wrapping_neg()))
}
