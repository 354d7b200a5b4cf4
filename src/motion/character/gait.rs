//! What a character takes for ground.

use super::super::surroundings::sliding_region;
use crate::float::pow2;
use glam::DVec2;

#[derive(Clone, Copy)]
pub struct Gait {
    /// A unit vector, or zero.
    pub up: DVec2,
    /// The least part along `up` of a normal that is ground.
    pub least_rise: f64,
    /// The rise of the steepest ground over its run.
    pub gradient: f64,
    pub step_height: f64,
    pub nudge: f64,
}

impl Gait {
    /// No ground is steeper than this, about 87°, so that a run always makes headway across `up`.
    pub const STEEPEST: f64 = 1.52;
    /// Covers the rounding of an `up` or a slope that was meant to be exact.
    pub const LEEWAY: f64 = pow2(-20);

    /// The edge or the face of a step is ground only if its normal has this much along `up`. A steeper one is climbed in one go.
    pub const LEAST_EDGE_RISE: f64 = 1.0 / 16.0;

    /// The move along a wall that gains exactly `rise`, so that the wall neither lifts nor holds it.
    pub fn along_wall(&self, normal: DVec2, rise: f64) -> DVec2 {
        let steepness = normal.perp().dot(self.up);
        normal.perp() * (rise / steepness.abs().max(Self::LEAST_EDGE_RISE).copysign(steepness))
    }

    pub fn is_ground(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    pub fn side(&self) -> DVec2 {
        -self.up.perp()
    }

    /// The box of shifts in which a walk most likely stays.
    pub fn likely_region(&self, by: DVec2, is_on_ground: bool) -> [DVec2; 2] {
        if !is_on_ground || by.dot(self.up) > 0.0 {
            return sliding_region(DVec2::ZERO, by, 0.0);
        }
        let run = self.side() * by.dot(self.side());
        let drop = by.dot(self.side()).abs() * self.gradient * 2.0 + self.step_height;
        let height = self.up.abs() * drop;
        [run.min(DVec2::ZERO) - height, run.max(DVec2::ZERO) + height]
    }
}
