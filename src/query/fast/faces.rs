//! Finds the edges that matter to a contact, four at a time.

use super::bounds::{CROSS_ERROR, SIZES, U};
use super::edges::Edges;
use crate::float::{greatest_lane, lane_sum, max};
use crate::shape::{Convex, Point};
use glam::{Vec2, Vec4};

/// The height of w over a face is within 8u·|w|, and two heights are compared.
const HEIGHT_ERROR: f32 = 16.0 * U;

/// The square of a shorter edge may have underflowed.
const LEAST_LENGTH: f32 = 1e-15;

/// A height over each face of a small shape.
struct Heights {
    quads: [Vec4; Convex::SMALL / 4],
    faces: usize,
    greatest: f32,
    /// At least the perimeter, and infinite if an edge is too short to judge.
    perimeter: f32,
}

impl Heights {
    /// `scaled` gives heights times the lengths of the edges.
    #[inline(always)]
    fn of(convex: Convex<'_>, scaled: impl Fn(Edges) -> Vec4) -> Self {
        let (mut quads, faces) = ([Vec4::MIN; Convex::SMALL / 4], convex.face_count());
        let (mut greatest, mut lengths) = (Vec4::MIN, Vec4::ZERO);
        for (quad, heights) in quads[..faces.div_ceil(4)].iter_mut().enumerate() {
            let edges @ Edges { dx, dy, .. } = Edges::of(convex, quad);
            let length = (dx * dx + dy * dy).sqrt();
            *heights = scaled(edges) / length;
            greatest = greatest.max(*heights);
            lengths +=
                Vec4::select(length.cmplt(Vec4::splat(LEAST_LENGTH)), Vec4::INFINITY, length);
        }
        Self { quads, faces, greatest: greatest_lane(greatest), perimeter: lane_sum(lengths) }
    }

    /// Of the lowest of `vertices`.
    #[inline(always)]
    fn of_lowest(convex: Convex<'_>, vertices: &[Point]) -> Self {
        Self::of(
            convex,
            #[inline(always)]
            |Edges { x, y, dx, dy, .. }| {
                let height = |vertex: &Point| (vertex.x - x) * dy - (vertex.y - y) * dx;
                vertices[1..].iter().map(height).fold(height(&vertices[0]), Vec4::min)
            },
        )
    }

    /// A bit for each face whose height is at least `least`.
    #[inline(always)]
    fn reaching(&self, least: f32) -> u32 {
        let quads = self.quads[..self.faces.div_ceil(4)].iter().rev();
        quads.fold(0, |bits, quad| bits << 4 | quad.cmpge(Vec4::splat(least)).bitmask())
            & ((1 << self.faces) - 1)
    }
}

#[inline(always)]
fn only(faces: u32, size: f32) -> Option<usize> {
    (faces.is_power_of_two() & (size < SIZES.end)).then(|| faces.trailing_zeros() as usize)
}

/// For two small shapes that intersect, the face with the greatest separation, unless two are near a tie.
/// Those of `a` are numbered after those of `b`.
#[inline(always)]
pub fn max_separation_edge(a: Convex<'_>, b: Convex<'_>) -> Option<usize> {
    let (of_b, of_a) = (Heights::of_lowest(b, a.vertices), Heights::of_lowest(a, b.vertices));
    // No two vertices are farther apart than this.
    let size = of_a.perimeter + of_b.perimeter + (a.radius + b.radius);
    let least = max(of_a.greatest, of_b.greatest) - size * HEIGHT_ERROR;
    only(of_b.reaching(least) | of_a.reaching(least) << of_b.faces, size)
}

/// The edge that is turned most nearly to a unit vector, unless two are near a tie.
#[inline(always)]
pub fn facing(convex: Convex<'_>, direction: Vec2) -> Option<[Point; 2]> {
    if let &[from, to] = convex.vertices {
        return Some([from, to]);
    }
    let heights = Heights::of(convex, |edges| edges.dy * direction.x - edges.dx * direction.y);
    Some(convex.edge(only(heights.reaching(heights.greatest - HEIGHT_ERROR), heights.perimeter)?))
}

/// Whether a point is within about `slack` of a small shape of an ordinary size.
#[inline(always)]
pub fn is_within(convex: Convex<'_>, point: Point, slack: f32) -> bool {
    let (mut inside, mut near) = (if convex.vertices.len() > 2 { 0b1111 } else { 0 }, 0);
    let radius_sum = Vec4::splat(convex.radius + slack);
    for quad in 0..convex.vertices.len().div_ceil(4) {
        let edges @ Edges { x, y, dx, dy, .. } = Edges::of(convex, quad);
        let (wx, wy) = (point.x - x, point.y - y);
        let (plus, minus) = (dx * wy, dy * wx);
        inside &= (plus - minus).cmpgt((plus.abs() + minus.abs()) * CROSS_ERROR).bitmask();
        near |= edges.squared_gaps(wx, wy).cmple(radius_sum * radius_sum).bitmask();
    }
    (inside == 0b1111) | (near != 0)
}
