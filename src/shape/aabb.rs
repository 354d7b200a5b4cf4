//! [`Aabb`], the axis-aligned box as a shape.
//!
//! Its fields are public, so it may be invalid: not finite, or with `min > max`. The methods take
//! care that an invalid box never turns into a valid one by accident. Inside the crate, a bounding
//! box that is known to be valid is a [`Rect`].

use super::geometry::Remap;
use super::point::{Point, point};
use super::segment::Segment;
use super::view::AsShape;
use crate::math::{Rect, max, min, saturate};

/// A solid box with sides along the axes. It may be flat.
///
/// It has no `new`: libraries disagree on whether the arguments are corners or a centre and a
/// size, so ported code would compile and be wrong.
///
/// ```
/// use graze2d::Aabb;
///
/// let tile = Aabb::from_min_size([16.0, 0.0], [16.0, 16.0]);
/// assert_eq!(tile, Aabb::from_corners([32.0, 0.0], [16.0, 16.0]));
/// assert_eq!(tile, Aabb::from_center_half_size([24.0, 8.0], [8.0, 8.0]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "Rect", alias = "Rectangle", alias = "Box")]
pub struct Aabb {
    /// The corner with the least x and y.
    pub min: Point,
    /// The corner with the greatest x and y.
    pub max: Point,
}

impl Aabb {
    /// The box that a method returns when it has no valid one to give. No move makes it valid.
    pub(super) const INVALID: Self = Self { min: Point::NAN, max: Point::NAN };

    /// The box with two opposite corners, in any order.
    #[inline]
    pub fn from_corners(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Self {
        let (a, b) = (point(a), point(b));
        // `min` and `max` return their second argument if either is NaN. Their arguments are in
        // opposite orders here, so that a NaN ends up in one corner and makes the box invalid.
        Self {
            min: Point::new(min(a.x, b.x), min(a.y, b.y)),
            max: Point::new(max(b.x, a.x), max(b.y, a.y)),
        }
    }

    /// The box from `min` to `min + size`. A negative size makes it invalid.
    #[inline]
    pub fn from_min_size(min: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        let (min, size) = (point(min), point(size));
        Self { min, max: min + size }.unless_negative(size)
    }

    /// The box from `center - half_size` to `center + half_size`. A negative size makes it invalid.
    #[inline]
    pub fn from_center_half_size(
        center: impl Into<[f32; 2]>,
        half_size: impl Into<[f32; 2]>,
    ) -> Self {
        let (center, half_size) = (point(center), point(half_size));
        Self { min: center - half_size, max: center + half_size }.unless_negative(half_size)
    }

    /// The smallest box around some points. It is invalid if there are none, or one is not finite.
    ///
    /// ```
    /// use graze2d::Aabb;
    ///
    /// let bounds = Aabb::from_points([[4.0, 0.0], [1.0, 2.0], [2.0, -3.0]]);
    /// assert_eq!((bounds.width(), bounds.height()), (3.0, 5.0));
    /// ```
    pub fn from_points(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        let mut around: Option<Self> = None;
        for at in points.into_iter().map(point) {
            if !at.is_finite() {
                return Self::INVALID;
            }
            let Self { min, max } = around.unwrap_or(Self { min: at, max: at });
            around = Some(Self { min: min.min(at), max: max.max(at) });
        }
        around.unwrap_or(Self::INVALID)
    }

    /// The size along x.
    #[inline]
    pub fn width(&self) -> f32 {
        self.max.x - self.min.x
    }

    /// The size along y.
    #[inline]
    pub fn height(&self) -> f32 {
        self.max.y - self.min.y
    }

    /// The width and the height.
    #[inline]
    pub fn size(&self) -> Point {
        self.max - self.min
    }

    /// The corners, in the order `min`, `(max.x, min.y)`, `max`, `(min.x, max.y)`.
    #[inline]
    pub fn vertices(&self) -> [Point; 4] {
        [self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }

    /// The side from each vertex to the next.
    #[inline]
    pub fn edges(&self) -> [Segment; 4] {
        Segment::sides(self.vertices())
    }

    /// The least box that holds both. An invalid box holds nothing, so it adds nothing.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        match (self.as_shape().is_valid(), other.as_shape().is_valid()) {
            (true, true) => Self::from_rect(self.rect().union(other.rect())),
            (true, false) => *self,
            (false, _) => *other,
        }
    }

    /// The part that both share, which is flat if they only touch. It is `None` if they are apart,
    /// or if either is invalid.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let overlaps = self.as_shape().is_valid()
            && other.as_shape().is_valid()
            && self.rect().overlaps(other.rect());
        overlaps.then(|| Self::from_rect(self.rect().intersection(other.rect())))
    }

    /// The box with each side moved out by `margin`, saturating at `f32::MAX`. A negative margin
    /// shrinks it, and makes it invalid once the sides pass each other.
    #[inline]
    #[must_use]
    pub fn inflated(&self, margin: f32) -> Self {
        if !(self.as_shape().is_valid() && margin.is_finite()) {
            return Self::INVALID;
        }
        Self { min: saturate(self.min - margin), max: saturate(self.max + margin) }
    }

    /// Returns this box, or an invalid one if the `size` that it was made from is negative or NaN.
    /// The corners alone may not show that, since a small negative size can round to `min == max`.
    #[inline]
    fn unless_negative(self, size: Point) -> Self {
        if size.cmpge(Point::ZERO).all() { self } else { Self::INVALID }
    }

    /// Whether `min <= max` on both axes. Unlike a valid box, an ordered one may be infinite.
    #[inline(always)]
    pub(crate) fn is_ordered(&self) -> bool {
        self.min.cmple(self.max).all()
    }

    /// Returns the centre, computed in `f64`. Unlike [`Rect::center`], it loses nothing when the
    /// coordinates are subnormal.
    #[inline]
    pub(crate) fn middle(&self) -> Point {
        ((self.min.as_dvec2() + self.max.as_dvec2()) / 2.0).as_vec2()
    }

    /// Returns the same box as a [`Rect`], without checking that it is valid.
    #[inline(always)]
    pub(crate) fn rect(&self) -> Rect {
        Rect { min: self.min, max: self.max }
    }

    /// Returns a bounding box as a shape.
    #[inline(always)]
    pub(crate) fn from_rect(rect: Rect) -> Self {
        Self { min: rect.min, max: rect.max }
    }
}

impl Remap for Aabb {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        // A mirror swaps the corners, so they are sorted again. That sorting would also make a box
        // with `min > max` valid, and it must stay invalid.
        if self.is_ordered() {
            Self::from_corners(map(self.min), map(self.max))
        } else {
            Self::INVALID
        }
    }
}
