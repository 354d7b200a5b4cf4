//! [`Point`], which serves as a position, a vector and a shape.

use super::geometry::Remap;

/// A position, and the smallest shape. It is glam's `Vec2`, so it is also a vector.
pub type Point = glam::Vec2;

/// Makes a [`Point`] from an array, a tuple, or another library's vector that is `Into<[f32; 2]>`.
///
/// ```
/// use graze2d::{Point, point};
///
/// assert_eq!(point((1.0, 2.0)), Point::new(1.0, 2.0));
/// ```
#[inline]
pub fn point(vector: impl Into<[f32; 2]>) -> Point {
    Point::from_array(vector.into())
}

impl Remap for Point {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        map(*self)
    }
}
