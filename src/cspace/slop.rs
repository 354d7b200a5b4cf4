//! How much overlap a cast takes for rounding, and when a mover is too thin to be allowed any.
//!
//! Tiles that were meant to be flush may be a float step out of line, and a mover that rests on
//! them has been rounded too. An exact cast would stop at each such step. So a cast ignores an
//! overlap of up to a *slop*, which is a few float steps at the mover's coordinates.
//!
//! ```text
//!       +-------+                                        +-----------+
//!       | mover | -->  +--------  } a slop               |     A     |
//!    ---+-------+------+                       o---o --> + - - - - - +
//!            A         :    B                            |     B     |
//!                                                        +-----------+
//!    A thick mover glides on over B.       A thin one would slip in between A and B,
//!                                          overlapping neither by more than a slop.
//! ```
//!
//! That is safe only for a mover that is several slops wide. A narrower one is *thin*, and is
//! allowed only the rounding of `f64`. Float steps differ between the axes and grow away from the
//! origin, so both the slop and being thin depend on the direction and on the place.

use super::obstacle::CObstacle;
use super::tolerances::{
    MAX_COARSENESS_RATIO, MAX_SLOP_ERROR_BOUNDS, SLOP_ULPS, THIN_SLOP_ERROR_BOUNDS,
    THIN_WIDTH_SLOPS,
};
use crate::composite::{Parts, Proxy};
use crate::math::{max, min, ulp};
use crate::shape::{Bounds, Point};
use glam::DVec2;

/// What it takes to work out the slop of one mover, at one place on a cast.
#[derive(Clone, Copy, Default)]
pub struct Slop {
    /// The mover's bounds, before any translation.
    pub bounds: Bounds,
    /// A lower bound on the mover's least width. For a union, it is that of the thinnest child.
    thickness: f64,
    /// The mover's largest coordinate on each axis at this place, which sets the float steps.
    extent: DVec2,
    /// The same where the cast ends. The rounding of a velocity adds up to a float step there.
    extent_at_end: DVec2,
    /// An upper bound on the slop that `f32` causes here, with any obstacle and in any direction.
    pub upper_bound: f64,
    /// Whether this was made by [`Self::fixed`], so that `upper_bound` is the slop in every direction.
    is_fixed: bool,
}

/// What a mover is allowed against one obstacle, along one direction.
#[derive(Clone, Copy)]
pub struct OverlapAllowance {
    /// The overlap that counts as a mere touch.
    pub depth: f64,
    /// Whether the mover is thin along this direction.
    pub is_thin: bool,
}

impl Slop {
    /// Returns the slop of a shape at `translation`, on a cast that ends there.
    pub fn new(shape: Proxy<'_>, translation: DVec2) -> Self {
        let mut thickness = f64::INFINITY;
        shape.for_each_shape(&mut |shape| thickness = min(thickness, thickness_of(shape)));
        Self { bounds: shape.bounds(), thickness, ..Self::default() }
            .towards(translation)
            .at(translation)
    }

    /// Returns a slop of `upper_bound` in every direction, under which the mover counts as thin.
    ///
    /// It is for `sweep` and `contact`, which take their shapes as exact and so allow only for the
    /// rounding of `f64`.
    pub(super) fn fixed(upper_bound: f64) -> Self {
        Self { upper_bound, is_fixed: true, ..Self::default() }
    }

    /// Returns the same mover's slop on a cast that ends at `translation`. Call [`Self::at`] on the
    /// result, to bring `upper_bound` up to date.
    pub fn towards(self, translation: DVec2) -> Self {
        debug_assert!(!self.is_fixed, "a fixed slop belongs to no cast");
        Self { extent_at_end: self.bounds.extent(translation), ..self }
    }

    /// Returns the slop at another place on the same cast.
    pub fn at(self, translation: DVec2) -> Self {
        debug_assert!(!self.is_fixed, "a fixed slop belongs to no cast");
        let extent = self.bounds.extent(translation);
        let coarsest =
            max(extent.max_element() * MAX_COARSENESS_RATIO, self.extent_at_end.max_element());
        // A slanted direction takes in the float steps of both axes.
        let upper_bound = 2.0 * SLOP_ULPS * ulp(coarsest);
        Self { extent, upper_bound, ..self }
    }

    /// Returns the mover's float step on each axis.
    pub fn ulps(&self) -> DVec2 {
        self.extent.map(ulp)
    }

    /// Returns the float step on each axis where the mover meets a part whose largest coordinates
    /// are `extent`. The coarser of the two counts, up to [`MAX_COARSENESS_RATIO`].
    #[inline]
    pub fn ulps_with(&self, extent: Point) -> DVec2 {
        let coarsest = (self.extent * MAX_COARSENESS_RATIO).max(self.extent_at_end);
        self.extent.max(extent.as_dvec2().min(coarsest)).map(ulp)
    }

    /// Returns the slop along a unit vector that the mover's own rounding causes, whatever it
    /// meets.
    #[inline]
    pub(super) fn own_along(&self, normal: DVec2) -> f64 {
        normal.abs().dot(self.ulps()) * SLOP_ULPS
    }

    /// Returns the slop against an obstacle along a unit vector, and whether the mover is thin that
    /// way. A thin mover may not overlap by this slop, but uses it as the length of a sidestep.
    #[inline(never)]
    pub fn along(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> (f64, bool) {
        // Next to the origin, a float step is smaller than the error bound.
        let least = MAX_SLOP_ERROR_BOUNDS * obstacle.error_bound;
        let slop_for = |ulps: DVec2| max(normal.abs().dot(ulps) * SLOP_ULPS, least);
        let slop = slop_for(self.ulps_with(obstacle.extent));
        if self.thickness > THIN_WIDTH_SLOPS * slop {
            return (slop, false);
        }
        // A coarse obstacle does not make the mover thin. The slop shrinks to suit its width.
        let width = self.width(obstacle, normal);
        if width > THIN_WIDTH_SLOPS * slop_for(self.ulps()) {
            (min(slop, width / THIN_WIDTH_SLOPS), false)
        } else {
            (slop, true)
        }
    }

    /// Returns how deep the mover may overlap an obstacle along a unit vector.
    ///
    /// A mover that is thin in any direction is allowed only the rounding of `f64`, in every
    /// direction. Otherwise a segment's tip could sink through one line and catch on the next.
    #[inline(never)]
    pub(super) fn allowance(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> OverlapAllowance {
        if self.is_fixed {
            return OverlapAllowance { depth: self.upper_bound, is_thin: true };
        }
        let (slop, is_thin) = self.along(obstacle, normal);
        let depth = if is_thin || self.may_be_thin(0.0) {
            THIN_SLOP_ERROR_BOUNDS * obstacle.error_bound
        } else {
            slop
        };
        OverlapAllowance { depth, is_thin }
    }

    /// Returns the width, along a unit vector, of the mover's part in an obstacle. An edge of a
    /// filled shape has no width itself, so it gets the thickness of the shape.
    pub fn width(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> f64 {
        if obstacle.own_edge.is_some_and(|edge| edge.is_filled) {
            self.thickness
        } else {
            obstacle.own_width(normal)
        }
    }

    /// Whether the mover, less `margin` on each side, may be thin in some direction, here or at the
    /// end of the cast.
    pub fn may_be_thin(&self, margin: f64) -> bool {
        let float_step = ulp(self.extent.max(self.extent_at_end).max_element());
        self.thickness - 2.0 * margin <= THIN_WIDTH_SLOPS * 2.0 * SLOP_ULPS * float_step
    }

    /// Returns an upper bound on any [allowance](Self::allowance), for a search of the obstacles
    /// that may be touched. It leaves out the error bounds, which every search adds for itself.
    pub(super) fn max_allowance(&self) -> f64 {
        // `upper_bound` would be safe for a thin mover too, but on a ray with no end it is so large that
        // the search would take in the whole level.
        if !self.is_fixed && self.may_be_thin(0.0) { 0.0 } else { self.upper_bound }
    }

    /// Whether a *crack* with this normal is closed to the mover. A crack is a gap of no width
    /// between two obstacles.
    ///
    /// For a mover that is thin across it, a crack is an internal edge, and is closed. For any
    /// other it is a shaft of exactly the mover's width, along which the mover may slide.
    #[inline(never)]
    pub(super) fn closes_cracks(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> bool {
        if self.is_fixed {
            return true;
        }
        if !self.may_be_thin(0.0) {
            return false;
        }
        let (_, is_thin) = self.along(obstacle, normal);
        is_thin
    }
}

/// Estimates the least width of a shape that is not a union. For a filled outline that is its area
/// over its box's diagonal, as it is for a convex shape. A polyline has none.
fn thickness_of(shape: Proxy<'_>) -> f64 {
    match shape {
        Proxy::Convex(convex, _) => convex.thickness(),
        _ if shape.is_filled() => max(shape.area() / shape.bounds().diagonal(), 0.0),
        _ => 0.0,
    }
}
