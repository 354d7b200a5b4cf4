//! Tests whether an obstacle that a cast touches is really in its way.
//!
//! A mover that slides along a floor touches every tile of it, and none of them should stop it. An
//! obstacle is *clear* if it has a separating axis for the rest of the cast: a direction along
//! which the mover starts beyond the obstacle and stays beyond it.
//!
//! ```text
//!            ^ axis
//!            |         +-------------------    The path goes below the top of B, but by less
//!            * - - - - | - - - - - -> end      than a slop. So B is clear, and its left side is
//!     -----------------+                       never reported.
//!            A         :      B
//! ```
//!
//! The path is a segment and the obstacle is convex, so only a few axes need be tried. What is hard
//! is an axis along which the two come within a slop, and that depends on the mover:
//!
//! - A *thick* mover may overlap by a slop, so it glides over internal edges and fits a shaft of
//!   its own width. But if it is really heading into the face, it hits.
//! - A *thin* mover may not overlap, or it would lose track of which side of a line it is on. It
//!   must stay strictly outside, or be leaving on the side that it is on.

use super::gather::CSpace;
use super::obstacle::CObstacle;
use super::tolerances::{MAX_SLOP_ERROR_BOUNDS, Slop, TOUCH_ERROR_BOUNDS};
use crate::convex::{RELATIVE_ERROR, Separation};
use crate::math::max;
use glam::DVec2;

/// The rest of a cast's path, and one obstacle to test it against.
///
/// An *axis*, called `normal`, is always a unit vector that leads out of the obstacle.
pub struct SeparatingAxisTest<'a> {
    pub cspace: &'a CSpace<'a>,
    pub obstacle: &'a CObstacle<'a>,
    /// The mover's slop at `at`.
    pub slop: &'a Slop,
    /// The mover's translation now.
    pub at: DVec2,
    /// How far the mover steps to its left before it goes on. Zero unless a sidestep is on trial.
    pub sidestep: f64,
    /// The mover's motion in one unit of time.
    pub direction: DVec2,
    /// The length of `direction`.
    pub speed: f64,
    /// The unit vector to the left of `direction`.
    pub left: DVec2,
    /// The time from now to the end of the cast.
    pub time_left: f64,
    /// The time that the whole cast takes.
    pub duration: f64,
}

/// How the mover's separation along one axis changes over the rest of the cast.
struct AxisMotion {
    /// The axis, a unit vector that leads out of the obstacle.
    normal: DVec2,
    /// The separation now, before any sidestep.
    before_sidestep: f64,
    /// The separation after the sidestep, as the mover sets out.
    start: f64,
    /// The least separation from then on.
    least: f64,
    /// How fast the separation shrinks. Negative if it grows.
    closing_speed: f64,
}

impl SeparatingAxisTest<'_> {
    /// Whether some axis keeps the obstacle out of the mover's way for the rest of the cast.
    /// If none of those that are tried does, the cast takes the obstacle to be in the way.
    pub fn is_clear(&self) -> bool {
        let (obstacle, at) = (self.obstacle, self.at);
        // The path has two sides of its own. An obstacle that is a line also has two ends, which
        // are not among its faces.
        let along_line = obstacle.corners[0].normal.perp();
        let more_axes = [self.left, -self.left, along_line, -along_line];
        let more_axes = &more_axes[..if obstacle.corners.len() == 2 { 4 } else { 2 }];

        obstacle.faces().iter().any(|face| self.separates(obstacle.face_separation(face, at)))
            || more_axes.iter().any(|&normal| self.separates(obstacle.separation_along(at, normal)))
            || self.is_behind()
            // A round corner has an axis in every direction. The best is the one through the mover.
            || obstacle.radius > 0.0 && self.separates(obstacle.nearest(at))
    }

    /// Whether a segment is leaving the obstacle behind, lengthwise.
    ///
    /// With an edge that is nearly in line with it, the obstacle is a sliver. At the sliver's tip
    /// the mover is thin across every face, and its own length gives the only sure axis.
    fn is_behind(&self) -> bool {
        let heading = -self.left.perp();
        self.slop.may_be_thin(0.0)
            && !self.slop.allowance(self.obstacle, heading).is_thin
            && self.separates(self.obstacle.separation_along(self.at, heading))
    }

    /// Whether one axis keeps the obstacle out of the way, given the separation along it now.
    #[inline]
    fn separates(&self, now: Separation) -> bool {
        let motion = self.motion_along(now);
        // No mover may overlap by more than this, so a deeper axis needs no exact slop.
        let max_slop =
            max(self.slop.upper_bound, MAX_SLOP_ERROR_BOUNDS * self.obstacle.error_bound);
        let stays_within_slop = motion.least >= -max_slop;
        if !stays_within_slop {
            return false;
        }
        let plainly_misses = self.is_apart(motion.least) && self.sidestep == 0.0;
        plainly_misses || self.may_graze(&motion)
    }

    /// Works out how the separation `now` changes, first by the sidestep and then along the path.
    /// A closing speed that may be mere rounding counts only for as long as it takes to pass the
    /// obstacle, or a long cast would magnify it.
    #[inline]
    fn motion_along(&self, now: Separation) -> AxisMotion {
        let Separation { normal, length: before_sidestep } = now;
        let start = before_sidestep + self.sidestep * normal.dot(self.left);
        let closing_speed = -normal.dot(self.direction);
        let least = if closing_speed > self.speed_error() {
            start - closing_speed * self.time_left
        } else {
            // At a closing speed of `speed_error`, the mover closes by one error bound while it
            // passes the obstacle, since both are the same share of a length.
            start - self.obstacle.error_bound * max(closing_speed, 0.0) / self.speed_error()
        };
        AxisMotion { normal, before_sidestep, start, least, closing_speed }
    }

    /// Whether the mover may pass on an axis along which it grazes the obstacle, or which it gains
    /// only by a sidestep.
    fn may_graze(&self, motion: &AxisMotion) -> bool {
        let allowance = self.slop.allowance(self.obstacle, motion.normal);
        if allowance.is_thin {
            self.thin_mover_passes(motion)
        } else {
            self.thick_mover_passes(motion, allowance.depth)
        }
    }

    /// Whether a mover that has some width along the axis passes, when it may overlap by `slop`.
    fn thick_mover_passes(&self, motion: &AxisMotion, slop: f64) -> bool {
        let &AxisMotion { normal, least, closing_speed, .. } = motion;
        let is_closing = closing_speed > self.speed_error();
        // A velocity that was meant to be along the face has been rounded, so it may close a
        // little. A motion straight at the face is never a slide, however short it is.
        let is_sliding = closing_speed * self.duration <= slop * normal.dot(self.left).abs();
        // If the mover's part is an edge, the obstacle may be so flat that the mover is within a
        // slop of both its sides. Then only the fills can tell which side is real.
        let is_on_real_side = || {
            self.obstacle.own_edge.is_none()
                || self.opposite_separation(normal) < -slop
                || self.faces_free_space(normal)
        };
        // The last test is for a compound mover. A line that is level with the internal edge
        // between two of its children only grazes each, but must not slip in between them.
        least >= -slop
            && (!is_closing || is_sliding || self.is_apart(least))
            && is_on_real_side()
            && !self.cspace.is_at_own_internal_edge(self.obstacle, self.at, normal, slop)
    }

    /// Whether a mover that is thin along the axis passes. It must stay strictly outside or be
    /// leaving, on the side that it is on, and not into a fill.
    fn thin_mover_passes(&self, motion: &AxisMotion) -> bool {
        (self.is_leaving(motion) || self.is_apart(motion.least))
            && self.keeps_its_side(motion)
            // A sidestep is itself cast, so only a start that touches can lead into a fill.
            && (self.is_apart(motion.start) || self.faces_free_space(motion.normal))
    }

    /// Whether a thin mover starts at the obstacle's edge along the axis, and moves away.
    ///
    /// With no sidestep it must be touching the obstacle itself. If it were only level with a
    /// line's end, it could be let out through that end.
    fn is_leaving(&self, motion: &AxisMotion) -> bool {
        motion.closing_speed < -self.speed_error()
            && motion.start >= -self.obstacle.error_bound
            && (self.sidestep != 0.0 || self.touches_now())
    }

    /// Whether a thin mover gets to the axis's side of the obstacle without going through it.
    fn keeps_its_side(&self, motion: &AxisMotion) -> bool {
        if self.sidestep == 0.0 {
            // It must not be clearly on the opposite side now.
            return self.opposite_separation(motion.normal) <= self.touch_distance();
        }
        // A sidestep is no way round if it starts behind the axis, and the path then leads out
        // along that axis: it would get clear only by crossing the part.
        motion.closing_speed >= -self.speed_error()
            || motion.before_sidestep > 0.0
            || self.touches_now()
    }

    /// Returns the mover's separation now along the reverse of an axis. If that is near zero or
    /// above, the mover may be on the far side of a flat obstacle.
    fn opposite_separation(&self, normal: DVec2) -> f64 {
        self.obstacle.separation_along(self.at, -normal).length
    }

    /// Whether an axis leads into free space, and not a fill, from the nearest point of the level's
    /// part. An edge's obstacle has a face on its filled side too, and this tells the two apart.
    fn faces_free_space(&self, normal: DVec2) -> bool {
        let point = self.obstacle.point(self.at, self.obstacle.nearest(self.at).normal);
        self.cspace.faces_free_space(self.obstacle, self.at, normal, point)
    }

    /// Whether the mover touches or overlaps the obstacle now, before any sidestep.
    fn touches_now(&self) -> bool {
        self.obstacle.nearest(self.at).length <= self.touch_distance()
    }

    /// Whether a separation is surely above zero.
    #[inline]
    fn is_apart(&self, separation: f64) -> bool {
        separation > self.touch_distance()
    }

    /// Returns the greatest separation that counts as a touch. Any nearer, rounding leaves it in
    /// doubt which side of the obstacle's boundary the mover is on.
    #[inline]
    fn touch_distance(&self) -> f64 {
        TOUCH_ERROR_BOUNDS * self.obstacle.error_bound
    }

    /// Returns the error bound of a closing speed. A smaller one counts as parallel to the face.
    #[inline]
    fn speed_error(&self) -> f64 {
        RELATIVE_ERROR * self.speed
    }
}
