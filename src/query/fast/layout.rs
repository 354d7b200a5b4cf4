//! The core of a shape as the routines for contacts and closest points take it.
//!
//! Up to four edges are laid out in the caller, straight from its registers. Through memory, a load that spans two
//! stores would stall.

use super::boundary::{Boundary, MAX_EDGES};
use crate::shape::{Corners, Kind, Point, ShapeRef};

/// It is no enum, where the compiler would overlay floats with a pointer and take them through memory.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    /// One to four vertices, or none in use.
    pub few: Boundary<1>,
    /// Five to [`MAX_EDGES`] vertices, or none.
    pub many: &'a [Point],
}

impl<'a> Layout<'a> {
    /// `None` for a shape that is not convex or has more vertices, and for some invalid or flat ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(shape: &ShapeRef<'a>) -> Option<Self> {
        let vertices = match shape.kind {
            Kind::ConvexPolygon(polygon) if shape.radius >= 0.0 => polygon.vertices(),
            Kind::Hull(hull) => hull.vertices(),
            _ => {
                return shape.hull().map(
                    #[inline(always)]
                    |(corners, len)| Self::of_corners(corners, len),
                );
            }
        };
        if vertices.len() > 4 {
            return (vertices.len() <= MAX_EDGES)
                .then_some(Self { few: Boundary::of_few(Corners::default(), 0), many: vertices });
        }
        let at = |index: usize| vertices[index.min(vertices.len() - 1)];
        Some(Self::of_corners([at(0), at(1), at(2), at(3)], vertices.len()))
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

    /// In two quads, whatever its size.
    #[inline(always)]
    pub fn boundary(&self) -> Boundary<2> {
        if self.is_few() { self.few.doubled() } else { Boundary::of_many(self.many) }
    }
}
