//! How much of an overlap is mere rounding, and when a shape is too thin to be allowed any.

use super::obstacle::CObstacle;
use crate::composite::{Parts, Proxy};
use crate::math::{max, min, ulp};
use crate::shape::{Bounds, Point};
use glam::DVec2;

/// No slop is more than this many noises of `f64`, unless it is within [`Slop::most`].
pub const MAX_SLOP_ERROR_BOUNDS: f64 = 256.0;

/// An overlap of up to this many float steps on each axis is rounding: half a step from placing
/// the mover, and one for each of two tiles that were meant to be flush.
pub const SLOP_ULPS: f64 = 2.5;

/// A thin shape touches within this many noises of `f64`.
const THIN_SLOP: f64 = 16.0;

/// It stops this many short of a line, so that no later measure mistakes its side or takes that for a touch.
pub const CLEARANCE: f64 = 256.0 * THIN_SLOP;

/// An obstacle's own rounding counts up to this many times the mover's, so that a vast floor does not
/// make a small ball coarse.
const MAX_COARSER: f64 = 64.0;

/// A shape that may overlap by a slop on both sides must be this many slops wide, or a seam between two
/// obstacles could hide it from both.
const LEAST_WIDTH: f64 = 4.0;

/// The slop for a shape at one place on a straight cast.
#[derive(Clone, Copy, Default)]
pub struct Slop {
    pub bounds: Bounds,
    /// At most the shape's least width.
    thickness: f64,
    /// The shape's largest coordinates here.
    here: DVec2,
    /// The same where the cast ends. The rounding of a velocity adds up to theirs.
    at_end: DVec2,
    /// At least any slop that the rounding of `f32` causes here.
    pub most: f64,
    /// Whether `most` is the slop in every direction.
    is_fixed: bool,
}

impl Slop {
    /// For a measure on one pair of shapes, where only `f64` has rounded. It sees the shape as thin.
    pub fn fixed(most: f64) -> Self {
        Self { most, is_fixed: true, ..Self::default() }
    }

    /// For the shape when it is moved by `translation`, on a cast that ends there.
    pub fn new(shape: Proxy<'_>, translation: DVec2) -> Self {
        let mut thickness = f64::INFINITY;
        shape.for_each_shape(&mut |shape| thickness = min(thickness, thickness_of(shape)));
        Self { bounds: shape.bounds(), thickness, ..Self::default() }
            .towards(translation)
            .at(translation)
    }

    /// The same for a cast that ends at `translation`. [`Self::at`] must follow.
    pub fn towards(self, translation: DVec2) -> Self {
        Self { at_end: self.bounds.extent(translation), ..self }
    }

    /// The same at another place on the cast.
    pub fn at(self, translation: DVec2) -> Self {
        let here = self.bounds.extent(translation);
        let most =
            2.0 * SLOP_ULPS * ulp(max(here.max_element() * MAX_COARSER, self.at_end.max_element()));
        Self { here, most, ..self }
    }

    /// The float step on each axis.
    pub fn ulps(&self) -> DVec2 {
        self.here.map(ulp)
    }

    /// The same where it meets an obstacle with these largest coordinates, whose rounding counts too.
    #[inline]
    pub fn ulps_with(&self, extent: Point) -> DVec2 {
        let coarsest = (self.here * MAX_COARSER).max(self.at_end);
        self.here.max(extent.as_dvec2().min(coarsest)).map(ulp)
    }

    /// The slop with a ring along a unit vector, and whether the shape is thin that way.
    #[inline(never)]
    pub fn along(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> (f64, bool) {
        // Next to the origin, `f32` is finer than the noise of `f64`.
        let least = MAX_SLOP_ERROR_BOUNDS * obstacle.error_bound;
        let slop = |ulps: DVec2| max(normal.abs().dot(ulps) * SLOP_ULPS, least);
        let coarse = slop(self.ulps_with(obstacle.extent));
        if self.thickness > LEAST_WIDTH * coarse {
            return (coarse, false);
        }
        let width = self.width(obstacle, normal);
        if width > LEAST_WIDTH * slop(self.ulps()) {
            (min(coarse, width / LEAST_WIDTH), false)
        } else {
            (coarse, true)
        }
    }

    /// The same, with the overlap that is allowed. A shape that is thin in any direction gets none, so it
    /// sees the surface as it is: a tip that had sunk through a line would catch on the next.
    #[inline(never)]
    pub fn allowed(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> (f64, bool) {
        if self.is_fixed {
            return (self.most, true);
        }
        let (slop, is_thin) = self.along(obstacle, normal);
        (
            if is_thin || self.may_be_thin(0.0) { THIN_SLOP * obstacle.error_bound } else { slop },
            is_thin,
        )
    }

    /// The width of the shape where it meets a ring. An edge of a fill has none itself, and stands for that fill.
    pub fn width(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> f64 {
        if obstacle.own_edge.is_some_and(|edge| edge.is_filled) {
            self.thickness
        } else {
            obstacle.own_width(normal)
        }
    }

    /// Whether the shape, less `margin` on each side, may be thin along some direction on the cast.
    pub fn may_be_thin(&self, margin: f64) -> bool {
        let step = ulp(self.here.max(self.at_end).max_element());
        self.thickness - 2.0 * margin <= LEAST_WIDTH * 2.0 * SLOP_ULPS * step
    }

    /// At least any gap at which a ring is touched, but for the noise of `f64`, which every search allows for.
    pub fn reach(&self) -> f64 {
        // A thin shape is allowed only noise. On a cast with no end, `most` would take in the whole level.
        if !self.is_fixed && self.may_be_thin(0.0) { 0.0 } else { self.most }
    }

    /// Whether a crack of no width, with this normal, is a seam. Otherwise it is a shaft, and open.
    #[inline(never)]
    pub fn closes_cracks(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> bool {
        self.is_fixed || self.may_be_thin(0.0) && self.along(obstacle, normal).1
    }
}

/// About the least width of a shape that is no union. For an outline that is its area over its diagonal, as it is for a
/// convex shape.
fn thickness_of(shape: Proxy<'_>) -> f64 {
    match shape {
        Proxy::Convex(convex, _) => convex.thickness(),
        _ if shape.is_filled() => max(shape.area() / shape.bounds().diagonal(), 0.0),
        _ => 0.0,
    }
}
