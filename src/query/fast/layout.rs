//! The core of a small convex shape, with its edges four at a time.
//!
//! Up to four edges are laid out in the caller, straight from its registers. Through memory, a load that spans two
//! stores would stall. More are read from the polygon's own vertices as they are needed.

use super::boundary::{Boundary, MAX_EDGES};
use super::edges::Edges;
use crate::shape::{Corners, Point, ShapeRef};
use glam::{Vec4, Vec4Swizzles};

/// It is no enum, where the compiler would overlay floats with a pointer and take them through memory.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    /// One to four vertices, or none in use.
    pub few: Boundary<1>,
    /// Five vertices or more, or none.
    pub many: &'a [Point],
}

impl<'a> Layout<'a> {
    /// `None` for a shape that is not convex or has more vertices than `most`, and for some invalid or flat ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(shape: &ShapeRef<'a>, most: usize) -> Option<Self> {
        let Some(vertices) = shape.borrowed() else {
            let (corners, len) = shape.hull()?;
            return Some(Self::of_corners(corners, len));
        };
        match vertices.len() {
            ..=4 => Some(Self { few: Boundary::of_slice(vertices), many: &[] }),
            len => (len <= most)
                .then_some(Self { many: vertices, ..Self::of_corners(Corners::default(), 0) }),
        }
    }

    #[inline(always)]
    pub fn of_corners(corners: Corners, len: usize) -> Self {
        Self { few: Boundary::of_few(corners, len), many: &[] }
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.few.used == 1
    }

    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.many.is_empty()
    }

    /// In two quads, for up to [`MAX_EDGES`] vertices.
    #[inline(always)]
    pub fn boundary(&self) -> Boundary<2> {
        debug_assert!(self.many.len() <= MAX_EDGES);
        if self.is_few() { self.few.doubled() } else { Boundary::of_many(self.many) }
    }
}

/// Either half of a [`Layout`].
pub trait Core: Copy {
    fn first(self) -> Point;

    /// With the number of the edge in the first lane. Spare lanes repeat the last edge.
    fn for_each_quad(self, each: impl FnMut(usize, Edges));

    /// With x and y in every lane.
    fn for_each_vertex(self, each: impl FnMut(Vec4, Vec4));

    /// Runs `work` in line for a few edges. For more it is a loop, compiled once for both shapes.
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Core for Boundary<1> {
    #[inline(always)]
    fn first(self) -> Point {
        self.vertex(0)
    }

    #[inline(always)]
    fn for_each_quad(self, mut each: impl FnMut(usize, Edges)) {
        each(0, self.edges(0));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        let Edges { x, y, .. } = self.edges(0);
        each(x.xxxx(), y.xxxx());
        each(x.yyyy(), y.yyyy());
        if self.used > 0b11 {
            each(x.zzzz(), y.zzzz());
        }
        if self.used > 0b111 {
            each(x.wwww(), y.wwww());
        }
    }
}

impl Core for &[Point] {
    #[inline(always)]
    fn first(self) -> Point {
        self[0]
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        crate::exact::out_of_line(work)
    }

    /// The last four may overlap the four before.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_quad(self, mut each: impl FnMut(usize, Edges)) {
        let mut first = 0;
        loop {
            let (number, edges) = match (&self[first..], self) {
                (&[a, b, c, d, e, ..], _) => (first, Edges::new([a, b, c, d], [b, c, d, e])),
                (_, &[.., a, b, c, d]) => {
                    (self.len() - 4, Edges::new([a, b, c, d], [b, c, d, self[0]]))
                }
                _ => (0, under_four(self)),
            };
            each(number, edges);
            first += 4;
            if first >= self.len() {
                break;
            }
        }
    }

    #[inline(always)]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        for vertex in self {
            each(Vec4::splat(vertex.x), Vec4::splat(vertex.y));
        }
    }
}

#[inline(never)]
fn under_four(vertices: &[Point]) -> Edges {
    Boundary::of_slice(vertices).edges(0)
}
