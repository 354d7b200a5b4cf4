//! The axis-aligned bounding box that trees store and searches cull with.
//!
//! A search skips a shape when its box is out of reach, so a box that is too small by one float
//! step could change an exact answer. The methods that grow or move a box therefore round outwards.
//! They also saturate at `f32::MAX`, so that a box stays finite.

use super::float::{add_up, max, min, offset, pow2, saturate, ulp};
use glam::Vec2;

/// [`Rect::error_bound`] as a share of the largest coordinate. It is far above the 2^-53 of an
/// `f64` rounding, and a 64th of the 2^-24 of an `f32` one.
const ERROR_PER_EXTENT: f32 = pow2(-30) as f32;

/// The relative error that [`Rect::is_beside`] allows for. Its few `f64` roundings are 2^-53 each,
/// so this is generous.
const SIDE_ERROR: f64 = pow2(-40);

/// A closed box with sides along the axes.
///
/// Unlike the public [`Aabb`](crate::Aabb), it has no notion of being invalid. Its methods assume
/// that the corners are finite and that `min <= max`, unless they say otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Rect {
    /// The box that holds every finite point.
    pub const EVERYTHING: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    /// Returns the least box that holds `points`, of which there must be at least one. The result
    /// means nothing unless they are all finite.
    #[inline(always)]
    pub fn around(points: &[Vec2]) -> Self {
        let of_point = |point: Vec2| Self { min: point, max: point };
        points[1..].iter().fold(of_point(points[0]), |rect, &point| rect.union(of_point(point)))
    }

    /// Returns the least box that holds both boxes.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(min(self.min.x, other.min.x), min(self.min.y, other.min.y)),
            max: Vec2::new(max(self.max.x, other.max.x), max(self.max.y, other.max.y)),
        }
    }

    /// Returns the part that two boxes share. They must overlap.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Returns the box with each side moved out by `margin`, rounding outwards and saturating. The
    /// margin must be 0 or more.
    #[inline(always)]
    pub fn inflated(self, margin: f32) -> Self {
        if margin == 0.0 {
            return self;
        }
        let raised =
            |corner: Vec2| saturate(Vec2::new(add_up(corner.x, margin), add_up(corner.y, margin)));
        // Negating before and after turns rounding up into rounding down.
        Self { min: -raised(-self.min), max: raised(self.max) }
    }

    /// Returns the box moved by `translation`, saturating, and grown by twice `rounding`.
    ///
    /// With the figure from [`Self::rounding`], the result holds every point of this box after the
    /// move. Twice the figure covers the rounding of both the point and the box's corners.
    #[inline(never)]
    pub fn translated_outwards(self, translation: Vec2, rounding: f64) -> Self {
        let moved =
            Self { min: saturate(self.min + translation), max: saturate(self.max + translation) };
        moved.inflated(2.0 * rounding as f32)
    }

    /// Returns the box to store in a tree for a shape with this bounding box.
    ///
    /// That is the box itself, unless it has saturated. The shape may then reach past the range of
    /// `f32`, and a ray could hit it there and yet miss the box. So it gets [`Self::EVERYTHING`],
    /// in which every ray starts.
    #[inline]
    pub fn for_tree(self) -> Self {
        let is_saturated = (self.min.cmpeq(Vec2::MIN) | self.max.cmpeq(Vec2::MAX)).any();
        if is_saturated { Self::EVERYTHING } else { self }
    }

    /// Whether the boxes share a point. Touching counts.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether this box holds all of `other`. Their sides may touch.
    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Whether the whole box is surely on one side of the line through `from` and `to`. It is false
    /// in doubt, and if anything is not finite.
    ///
    /// This culls a long slanted edge, whose own box overlaps much that the edge comes nowhere
    /// near. It is a separating axis test on the line's normal.
    #[inline]
    pub fn is_clear_of_line(self, [from, to]: [Vec2; 2]) -> bool {
        let along = offset(from, to);
        let (low, high) = (offset(from, self.min), offset(from, self.max));
        // These three are measured along the normal. To save a division, each is left multiplied by
        // twice the length of `along`.
        let center_distance = along.perp_dot(low + high).abs();
        let half_width = along.perp().abs().dot(high - low);
        let error = along.perp().abs().dot(low.abs() + high.abs()) * SIDE_ERROR;
        center_distance > half_width + error
    }

    /// Returns the middle of the box. Halving the corners first avoids overflow.
    #[inline(always)]
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Returns a 16th of the perimeter, for comparing the sizes of boxes. The scale keeps it from
    /// overflowing. Area would not do, since it is zero for a flat box of any length.
    #[inline(always)]
    pub fn perimeter(self) -> f32 {
        let size = self.max * 0.125 - self.min * 0.125;
        size.x + size.y
    }

    /// Returns the largest absolute coordinate on each axis, which rounding errors scale with.
    #[inline(always)]
    pub fn extent(self) -> Vec2 {
        self.min.abs().max(self.max.abs())
    }

    /// Returns an upper bound on the rounding error of moving a point of the box by `translation`
    /// in `f32`. It is two float steps at the largest coordinate involved.
    #[inline(never)]
    pub fn rounding(self, translation: Vec2) -> f64 {
        let moved = Self { min: self.min + translation, max: self.max + translation };
        let largest = moved.extent().max(self.extent()).max(translation.abs()).max_element();
        2.0 * ulp(largest.into())
    }

    /// Returns an error bound for `f64` measures of things in the box. Such a measure may take a
    /// gap of this size for a touch, so a search grows its box by this much.
    #[inline]
    pub fn error_bound(self) -> f32 {
        self.extent().max_element() * ERROR_PER_EXTENT
    }
}
