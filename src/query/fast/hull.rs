//! A small convex shape with its edges laid out in lanes once, for a contact or a cast.

use super::edges::Edges;
use crate::exact::out_of_line;
use crate::shape::{Convex, Point};
use glam::{Vec4, Vec4Swizzles};

/// The most groups of four edges that a small shape has.
pub const MAX_QUADS: usize = Convex::SMALL / 4;

/// `QUADS` is 1 for up to four vertices, where every loop unrolls, and otherwise [`MAX_QUADS`].
pub struct Hull<'a, const QUADS: usize> {
    pub convex: Convex<'a>,
    quads: [Edges; QUADS],
}

impl<'a, const QUADS: usize> Hull<'a, QUADS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(convex: Convex<'a>) -> Self {
        let (vertices, radius) = (convex.vertices, convex.radius);
        step::<QUADS, _>(
            #[inline(always)]
            move || {
                let mut hull = Self {
                    convex: Convex::new(vertices, radius),
                    quads: [quad(vertices, vertices[0]); QUADS],
                };
                for index in 1..vertices.len().div_ceil(4).min(QUADS) {
                    hull.quads[index] = quad(&vertices[4 * index..], vertices[0]);
                }
                hull
            },
        )
    }

    /// Edge `i` is in lane `i % 4` of quad `i / 4`. Spare lanes repeat the last.
    #[inline(always)]
    pub fn quads(&self) -> &[Edges] {
        if QUADS == 1 { &self.quads } else { &self.quads[..self.convex.vertices.len().div_ceil(4)] }
    }

    #[inline(always)]
    pub fn first(&self) -> Point {
        self.convex.vertices[0]
    }

    /// For each of `edges`, the height of the lowest vertex over it, times the edge's length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lowest_over(&self, &Edges { x, y, dx, dy, .. }: &Edges) -> Vec4 {
        let height = |vertex_x: Vec4, vertex_y: Vec4| (vertex_x - x) * dy - (vertex_y - y) * dx;
        let mut lowest = Vec4::INFINITY;
        if QUADS == 1 {
            let Edges { x, y, .. } = self.quads[0];
            let halves = height(x.xxxx(), y.xxxx()).min(height(x.yyyy(), y.yyyy()));
            lowest = halves.min(height(x.zzzz(), y.zzzz()).min(height(x.wwww(), y.wwww())));
        } else {
            for vertex in self.convex.vertices {
                lowest = lowest.min(height(Vec4::splat(vertex.x), Vec4::splat(vertex.y)));
            }
        }
        lowest
    }
}

/// The edges from up to four vertices, in a ring that began at `first`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn quad(vertices: &[Point], first: Point) -> Edges {
    match *vertices {
        [a, b, c, d, e, ..] => Edges::new([a, b, c, d], [b, c, d, e], 1.0),
        [a, b, c, d] => Edges::new([a, b, c, d], [b, c, d, first], 1.0),
        [a, b, c] => Edges::new([a, b, c, c], [b, c, first, first], 1.0),
        [a, b] => Edges::new([a, b, b, b], [b, first, first, first], 1.0),
        [a] => Edges::new([a, a, a, a], [first, first, first, first], 1.0),
        [] => Edges::new([first; 4], [first; 4], 1.0),
    }
}

/// Runs `work` in line for one quad. For more it is a loop, compiled once for both shapes.
#[inline(always)]
pub fn step<const QUADS: usize, T>(work: impl FnOnce() -> T) -> T {
    if QUADS == 1 { work() } else { out_of_line(work) }
}
