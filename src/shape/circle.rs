//! [`Circle`]. To the queries it is a core of one vertex, with a radius.

use super::geometry::{Remap, scale_radius};
use super::point::{Point, point};

/// A solid disc. With radius 0 it is a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "Ball", alias = "Disc")]
pub struct Circle {
    /// The middle.
    pub center: Point,
    /// The radius, which must be 0 or more for the circle to be valid.
    pub radius: f32,
}

impl Circle {
    /// The points within `radius` of `center`.
    #[inline]
    pub fn new(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { center: point(center), radius }
    }
}

impl Remap for Circle {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        Self { center: map(self.center), radius: scale_radius(self.radius, radius_factor) }
    }
}
