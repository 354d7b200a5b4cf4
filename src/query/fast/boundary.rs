//! The edges of a shape of up to eight vertices, in one or two groups of four lanes.

use super::edges::Edges;
use crate::float::greatest_lane;
use crate::shape::{Convex, Corners, Point};
use crate::tree::ones;
use core::ops::Index;
use glam::{Vec4, Vec4Swizzles};

/// The most vertices, which fill two quads.
pub const MAX_EDGES: usize = 8;

/// A number for each edge of a shape, or for the vertex that the edge starts from.
#[derive(Clone, Copy)]
pub struct PerEdge<const QUADS: usize>(pub [Vec4; QUADS]);

impl<const QUADS: usize> PerEdge<QUADS> {
    /// Unlike `array::from_fn`, this is sure to be inlined.
    #[inline(always)]
    pub fn new(quad: impl Fn(usize) -> Vec4) -> Self {
        let mut quads = [quad(0); QUADS];
        for (index, lanes) in quads.iter_mut().enumerate().skip(1) {
            *lanes = quad(index);
        }
        Self(quads)
    }

    #[inline(always)]
    pub fn merged(self, merge: impl Fn(Vec4, Vec4) -> Vec4) -> Vec4 {
        self.0[1..].iter().fold(self.0[0], |merged, &quad| merge(merged, quad))
    }

    #[inline(always)]
    pub fn greatest(self) -> f32 {
        greatest_lane(self.merged(Vec4::max))
    }

    /// A bit for each lane that is at least `least`.
    #[inline(always)]
    pub fn reaching(self, least: f32) -> u32 {
        let quads = self.0.iter().rev();
        quads.fold(0, |bits, quad| bits << 4 | quad.cmpge(Vec4::splat(least)).bitmask())
    }
}

impl<const QUADS: usize> Index<usize> for PerEdge<QUADS> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane / 4 % QUADS].as_ref()[lane % 4]
    }
}

/// The number of the one bit that is set.
#[inline(always)]
pub fn only(bits: u32) -> Option<usize> {
    bits.is_power_of_two().then(|| bits.trailing_zeros() as usize)
}

/// Each lane has both ends of its edge, so spare ones can repeat any other.
#[derive(Clone, Copy)]
pub struct Boundary<const QUADS: usize> {
    /// The x and the y.
    pub starts: [PerEdge<QUADS>; 2],
    pub ends: [PerEdge<QUADS>; 2],
    /// A bit for each lane that is not spare.
    pub used: u32,
}

#[inline(always)]
fn lanes<const QUADS: usize>(quads: [[Point; 4]; QUADS]) -> [PerEdge<QUADS>; 2] {
    [
        PerEdge::new(|quad| {
            Vec4::new(quads[quad][0].x, quads[quad][1].x, quads[quad][2].x, quads[quad][3].x)
        }),
        PerEdge::new(|quad| {
            Vec4::new(quads[quad][0].y, quads[quad][1].y, quads[quad][2].y, quads[quad][3].y)
        }),
    ]
}

impl Boundary<1> {
    /// For `len` vertices, the last repeated to make four.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_few(corners: Corners, len: usize) -> Self {
        let starts @ [x, y] = lanes([corners]);
        let next = |PerEdge([lanes]): PerEdge<1>| {
            PerEdge([match len {
                4 => lanes.yzwx(),
                3 => lanes.yzxx(),
                _ => lanes.yxxx(),
            }])
        };
        Self { starts, ends: [next(x), next(y)], used: (1 << len) - 1 }
    }

    /// For one to four vertices.
    #[inline(always)]
    pub fn of_slice(vertices: &[Point]) -> Self {
        let at = |index: usize| vertices[index.min(vertices.len() - 1)];
        Self::of_few([at(0), at(1), at(2), at(3)], vertices.len())
    }

    #[inline(always)]
    pub fn doubled(self) -> Boundary<2> {
        let twice = |[x, y]: [PerEdge<1>; 2]| [PerEdge([x.0[0]; 2]), PerEdge([y.0[0]; 2])];
        Boundary { starts: twice(self.starts), ends: twice(self.ends), used: self.used }
    }
}

impl Boundary<2> {
    /// For five to eight vertices: the first four edges and the last four.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_many(vertices: &[Point]) -> Self {
        let (&[a, b, c, d, e, ..], &[.., p, q, r, s]) = (vertices, vertices) else {
            unreachable!("there are at least five")
        };
        Self {
            starts: lanes([[a, b, c, d], [p, q, r, s]]),
            ends: lanes([[b, c, d, e], [q, r, s, a]]),
            used: 0xf | 0xf0 << (MAX_EDGES - vertices.len()) & 0xf0,
        }
    }
}

impl<const QUADS: usize> Boundary<QUADS> {
    /// The shape with this core, for the general code.
    #[inline(never)]
    pub fn convex<'a>(&self, radius: f32, room: &'a mut [Point; MAX_EDGES]) -> Convex<'a> {
        let mut len = 0;
        for (vertex, lane) in room.iter_mut().zip(ones(self.used.into())) {
            (*vertex, len) = (self.vertex(lane as usize), len + 1);
        }
        Convex::new(&room[..len], radius)
    }

    /// Whether it is a segment, whose two edges are the same one.
    #[inline(always)]
    pub fn is_line(&self) -> bool {
        self.used == 0b11
    }

    #[inline(always)]
    pub fn edges(&self, quad: usize) -> Edges {
        let (x, y) = (self.starts[0].0[quad], self.starts[1].0[quad]);
        Edges { x, y, dx: self.ends[0].0[quad] - x, dy: self.ends[1].0[quad] - y }
    }

    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> Point {
        Point::new(self.starts[0][lane], self.starts[1][lane])
    }

    #[inline(always)]
    pub fn edge(&self, lane: usize) -> [Point; 2] {
        [self.vertex(lane), Point::new(self.ends[0][lane], self.ends[1][lane])]
    }

    /// Whether a point is surely inside the core.
    #[inline(always)]
    pub fn surrounds(&self, point: Point) -> bool {
        (0..QUADS).fold(true, |inside, quad| {
            let (side, error) = self.edges(quad).side(point);
            inside & side.cmpgt(error).all()
        })
    }
}
