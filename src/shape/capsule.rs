//! [`Capsule`]. To the queries it is a core of two vertices, with a radius.

use super::geometry::{Remap, scale_radius};
use super::point::{Point, point};

/// A segment with a radius: the usual body of a character, or a thick beam.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "Stadium")]
pub struct Capsule {
    /// The centre of one round end.
    pub a: Point,
    /// The centre of the other round end.
    pub b: Point,
    /// The radius, which must be 0 or more for the capsule to be valid.
    pub radius: f32,
}

impl Capsule {
    /// The points within `radius` of the segment from `a` to `b`.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { a: point(a), b: point(b), radius }
    }
}

impl Remap for Capsule {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        Self { a: map(self.a), b: map(self.b), radius: scale_radius(self.radius, radius_factor) }
    }
}
