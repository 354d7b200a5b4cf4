//! [`Triangle`]. It keeps its corners as they were given, and a query finds their winding.

use super::geometry::Remap;
use super::point::{Point, point};
use super::segment::Segment;

/// A solid triangle of either winding. A flat one is the segment or point that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Triangle {
    /// The first corner.
    pub a: Point,
    /// The second corner.
    pub b: Point,
    /// The third corner.
    pub c: Point,
}

impl Triangle {
    /// The triangle with these corners, in any order.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, c: impl Into<[f32; 2]>) -> Self {
        Self { a: point(a), b: point(b), c: point(c) }
    }

    /// The corners `a`, `b` and `c`, in that order.
    #[inline]
    pub fn vertices(&self) -> [Point; 3] {
        [self.a, self.b, self.c]
    }

    /// The side from each vertex to the next.
    #[inline]
    pub fn edges(&self) -> [Segment; 3] {
        Segment::sides(self.vertices())
    }
}

impl Remap for Triangle {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        Self { a: map(self.a), b: map(self.b), c: map(self.c) }
    }
}
