//! The finite box that the tree stores.

use super::float::{add_up, max, min, offset, pow2, saturate, ulp};
use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EVERYTHING: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    /// The box around a list of finite points that is not empty.
    #[inline(always)]
    pub fn around(points: &[Vec2]) -> Self {
        let at = |point: Vec2| Self { min: point, max: point };
        points[1..].iter().fold(at(points[0]), |rect, &point| rect.union(at(point)))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(min(self.min.x, other.min.x), min(self.min.y, other.min.y)),
            max: Vec2::new(max(self.max.x, other.max.x), max(self.max.y, other.max.y)),
        }
    }

    /// The common part of two boxes that overlap.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Grown by a finite `margin` of 0 or more, rounding outwards and saturating.
    #[inline(always)]
    pub fn inflated(self, margin: f32) -> Self {
        if margin == 0.0 {
            return self;
        }
        let out =
            |corner: Vec2| saturate(Vec2::new(add_up(corner.x, margin), add_up(corner.y, margin)));
        Self { min: -out(-self.min), max: out(self.max) }
    }

    /// At least how far rounding takes a point of the box when it is moved.
    #[inline(never)]
    pub fn rounding(self, offset: Vec2) -> f64 {
        let moved = Self { min: self.min + offset, max: self.max + offset };
        2.0 * ulp(moved.extent().max(self.extent()).max(offset.abs()).max_element().into())
    }

    /// A gap that `f64` may take for a touch, in a measure of something in the box.
    #[inline]
    pub fn error_bound(self) -> f32 {
        self.extent().max_element() * pow2(-30) as f32
    }

    /// Moved, saturating, and grown enough to allow for `rounding`.
    #[inline(never)]
    pub fn moved_outwards(self, offset: Vec2, rounding: f64) -> Self {
        Self { min: saturate(self.min + offset), max: saturate(self.max + offset) }
            .inflated(2.0 * rounding as f32)
    }

    /// What a tree holds for a shape with this box. One that reaches past the range of `f32` gets a box that
    /// every ray starts in.
    #[inline]
    pub fn for_index(self) -> Self {
        if (self.min.cmpeq(Vec2::MIN) | self.max.cmpeq(Vec2::MAX)).any() {
            Self::EVERYTHING
        } else {
            self
        }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether the box is plainly all to one side of the line through two points. False if anything is not finite.
    #[inline]
    pub fn is_beside(self, [from, to]: [Vec2; 2]) -> bool {
        let (along, low, high) = (offset(from, to), offset(from, self.min), offset(from, self.max));
        // Each is twice the true figure, times the length of the line.
        let to_the_middle = along.perp_dot(low + high).abs();
        let half_width = along.perp().abs().dot(high - low);
        let error = along.perp().abs().dot(low.abs() + high.abs()) * pow2(-40);
        to_the_middle > half_width + error
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// An eighth of width plus height, which cannot overflow. Unlike area, it sees flat boxes.
    #[inline(always)]
    pub fn perimeter(self) -> f32 {
        let size = self.max * 0.125 - self.min * 0.125;
        size.x + size.y
    }

    /// The largest coordinate on each axis, without its sign.
    #[inline(always)]
    pub fn extent(self) -> Vec2 {
        self.min.abs().max(self.max.abs())
    }

    #[inline(always)]
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }
}
