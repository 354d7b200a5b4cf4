//! [`Segment`]. To the queries it is a core of two vertices, with no radius.

use super::geometry::Remap;
use super::point::{Point, point};

/// A straight line between two points, which belong to it and may be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "Line")]
pub struct Segment {
    /// One end.
    pub a: Point,
    /// The other end.
    pub b: Point,
}

impl Segment {
    /// The segment from `a` to `b`.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Self {
        Self { a: point(a), b: point(b) }
    }

    /// The two ends.
    #[inline]
    pub fn vertices(&self) -> [Point; 2] {
        [self.a, self.b]
    }

    /// Returns the segment for an edge, which the crate passes around as two points.
    #[inline]
    pub(crate) fn from_ends([a, b]: [Point; 2]) -> Self {
        Self { a, b }
    }

    /// Returns the side from each corner to the next, and from the last back to the first.
    #[inline]
    pub(super) fn sides<const N: usize>(corners: [Point; N]) -> [Self; N] {
        core::array::from_fn(|index| Self { a: corners[index], b: corners[(index + 1) % N] })
    }
}

impl Remap for Segment {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        Self { a: map(self.a), b: map(self.b) }
    }
}
