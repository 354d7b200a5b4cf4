//! Finds the edges that matter to a contact, four at a time.

use super::bounds::{CROSS_ERROR, HEIGHT_ERROR, LEAST_LENGTH, SIZES};
use super::edges::Edges;
use super::hull::Hull;
use crate::float::{greatest_lane, lane_sum, max};
use crate::shape::{Convex, Point};
use glam::{Vec2, Vec4};

/// A shape with the lengths of its edges.
pub struct Faces<'a, const QUADS: usize> {
    hull: Hull<'a, QUADS>,
    lengths: [Vec4; QUADS],
    /// At least the perimeter, and infinite if an edge is too short to judge.
    perimeter: f32,
}

/// A height over each face of a shape.
pub(super) struct Heights<const QUADS: usize> {
    quads: [Vec4; QUADS],
    faces: usize,
    pub greatest: f32,
}

impl<const QUADS: usize> Heights<QUADS> {
    /// A bit for each face whose height is at least `least`.
    #[inline(always)]
    fn reaching(&self, least: f32) -> u32 {
        let quads = self.quads.iter().rev();
        quads.fold(0, |bits, quad| bits << 4 | quad.cmpge(Vec4::splat(least)).bitmask())
            & ((1 << self.faces) - 1)
    }
}

#[inline(always)]
fn only(faces: u32, size: f32) -> Option<usize> {
    (faces.is_power_of_two() & (size < SIZES.end)).then(|| faces.trailing_zeros() as usize)
}

impl<'a, const QUADS: usize> Faces<'a, QUADS> {
    /// The shape has at least two vertices.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(convex: Convex<'a>) -> Self {
        let (hull, mut lengths, mut sum) = (Hull::new(convex), [Vec4::ONE; QUADS], Vec4::ZERO);
        for (length, &Edges { dx, dy, .. }) in lengths.iter_mut().zip(hull.quads()) {
            *length = (dx * dx + dy * dy).sqrt();
            sum += Vec4::select(length.cmplt(Vec4::splat(LEAST_LENGTH)), Vec4::INFINITY, *length);
        }
        Self { hull, lengths, perimeter: lane_sum(sum) }
    }

    /// `scaled` gives heights times the lengths of the edges.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn heights(&self, scaled: impl Fn(&Edges) -> Vec4) -> Heights<QUADS> {
        let (mut quads, mut greatest) = ([Vec4::MIN; QUADS], Vec4::MIN);
        for (index, edges) in self.hull.quads().iter().enumerate() {
            quads[index] = scaled(edges) / self.lengths[index];
            greatest = greatest.max(quads[index]);
        }
        Heights { quads, faces: self.hull.convex.vertices.len(), greatest: greatest_lane(greatest) }
    }

    /// For a shape that intersects this one, the edge of greatest separation, unless two are near a
    /// tie. Those of `other` are numbered after this shape's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn max_separation_edge(&self, other: &Self) -> Option<usize> {
        let own = self.heights(
            #[inline(always)]
            |edges| other.hull.lowest_over(edges),
        );
        let others = other.heights(
            #[inline(always)]
            |edges| self.hull.lowest_over(edges),
        );
        // No two vertices are farther apart than this.
        let size = self.perimeter + other.perimeter;
        let least = max(own.greatest, others.greatest) - size * HEIGHT_ERROR;
        only(own.reaching(least) | others.reaching(least) << own.faces, size)
    }

    /// The same for a disc that intersects this shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn max_separation_edge_from(&self, center: Point, radius_sum: f32) -> Option<usize> {
        let heights = self.heights_of(center);
        let size = self.perimeter + radius_sum;
        only(heights.reaching(heights.greatest - size * HEIGHT_ERROR), size)
    }

    #[inline(always)]
    pub(super) fn heights_of(&self, center: Point) -> Heights<QUADS> {
        self.heights(|edges| (center.x - edges.x) * edges.dy - (center.y - edges.y) * edges.dx)
    }

    /// The edge that is turned most nearly to a unit vector, unless two are near a tie.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn facing(&self, direction: Vec2) -> Option<[Point; 2]> {
        let convex = self.hull.convex;
        if let &[from, to] = convex.vertices {
            return Some([from, to]);
        }
        let heights = self.heights(|edges| edges.dy * direction.x - edges.dx * direction.y);
        Some(convex.edge(only(heights.reaching(heights.greatest - HEIGHT_ERROR), self.perimeter)?))
    }

    /// Whether a point is within about `slack` of the shape, which is of an ordinary size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_within(&self, point: Point, slack: f32) -> bool {
        let convex = self.hull.convex;
        let (mut inside, mut near) = (if convex.vertices.len() > 2 { 0b1111 } else { 0 }, 0);
        let reach = Vec4::splat(convex.radius + slack);
        for &edges @ Edges { x, y, dx, dy, .. } in self.hull.quads() {
            let (wx, wy) = (point.x - x, point.y - y);
            let (plus, minus) = (dx * wy, dy * wx);
            inside &= (plus - minus).cmpgt((plus.abs() + minus.abs()) * CROSS_ERROR).bitmask();
            near |= edges.squared_gaps(wx, wy).cmple(reach * reach).bitmask();
        }
        (inside == 0b1111) | (near != 0)
    }
}
