//! Cones of blocked directions, from which come the true contact planes at a touch.
//!
//! Where the mover touches an obstacle, the directions that lead into that obstacle are an angle,
//! its *cone*: half a turn on a face, and less at a corner. A side of one cone may be an internal
//! edge. But then a neighbour's cone goes on from there, so the two sides of the *union* of the
//! cones are on the level's surface.
//!
//! ```text
//!      A's cone           B's cone             their union
//!
//!     ------*                *------         ------*------      The mover is the point *. The side
//!     //////|                |\\\\\\         //////:\\\\\\      between A and B is in both cones,
//!     //////|                |\\\\\\         //////:\\\\\\      and is no side of their union.
//! ```
//!
//! So a cone is an interval of angles, and this file is their intersection and union. `touch.rs`
//! finds the cones themselves. There are three departures from plain intervals:
//!
//! - Angles are [pseudo-angles](pseudo_angle), four to a turn, which need no trigonometry. They are
//!   measured counter-clockwise from the *heading*, the direction in which the mover is going.
//! - Angles wrap, so a whole turn, called `wrap`, may be added to a cone before it is compared with
//!   another.
//! - Two cones that only abut leave a *crack* of no width between them. For a thin mover that is an
//!   internal edge, and the cones join. For any other it is a shaft that the mover fits exactly.
//!
//! Much here is kept out of line, so that a program which uses only `contact` stays small.

use super::obstacle::CObstacle;
use super::tolerances::SAME_ANGLE;
use crate::composite::PartId;
use crate::convex::Hit;
use crate::math::{is_greater, min, to_f32};
use glam::DVec2;

/// Whole numbers of quarter turns, as pseudo-angles.
pub const QUARTER_TURN: f64 = 1.0;
pub const HALF_TURN: f64 = 2.0;
pub const FULL_TURN: f64 = 4.0;

/// A face of the level where the mover touches it.
#[derive(Clone, Copy)]
pub struct ContactPlane {
    /// The unit vector that leads out of the level.
    pub normal: DVec2,
    /// The part of the level that is touched.
    pub part: PartId,
    /// Where it is touched, on that part.
    pub point: DVec2,
    /// The plane in configuration space: the mover is on it when `normal.dot(translation)` is this.
    pub height: f64,
}

impl ContactPlane {
    /// Returns the plane of an obstacle that has a given normal, for a mover at `at`. It does not
    /// test whether that plane is internal.
    pub fn of(obstacle: &CObstacle<'_>, at: DVec2, normal: DVec2) -> Self {
        let point = obstacle.point(at, normal);
        Self { normal, part: obstacle.id_at(point), point, height: obstacle.height(normal) }
    }

    /// Returns the public form of a hit on this plane at time `t`.
    pub fn hit(&self, t: f32) -> Hit {
        Hit::new(t, to_f32(self.point), self.normal.as_vec2()).on(self.part)
    }
}

/// The blocked directions at a touch, from `low` counter-clockwise to `high`.
#[derive(Clone, Copy)]
pub struct Cone {
    pub low: ConeSide,
    pub high: ConeSide,
}

/// One side of a cone: a direction along a face.
#[derive(Clone, Copy)]
pub struct ConeSide {
    /// The pseudo-angle of that direction from the heading. It may be beyond half a turn.
    pub angle: f64,
    /// How far the angle may be off, which is zero on a flat face. A round corner stays within a
    /// slop of the mover over a range of normals, so a flat face in that range is the truer plane.
    pub uncertainty: f64,
    /// The face. Its normal points out of the cone.
    pub plane: ContactPlane,
    /// Whether a crack along this side is closed, because the mover is thin across it.
    pub closes_cracks: bool,
    /// Whether the mover is strictly outside the plane. It is set only if `closes_cracks` is.
    pub faces_mover: bool,
}

/// What a cone says about the surface.
impl Cone {
    /// Whether both sides have one normal, as in the middle of a face or on a round corner.
    pub fn is_smooth(&self) -> bool {
        self.low.plane.normal == self.high.plane.normal
    }

    /// Whether it is wider than half a turn, as in the corner of a room.
    pub fn is_concave(&self) -> bool {
        self.span() > HALF_TURN + SAME_ANGLE
    }

    /// Returns the angle between the sides. It is negative for an empty intersection.
    #[inline]
    pub fn span(&self) -> f64 {
        self.high.angle - self.low.angle
    }

    /// Whether it leaves the mover no direction to go in.
    ///
    /// A cone of exactly a full turn leaves a crack. For a thick mover that is the way back out of
    /// a shaft.
    #[inline]
    pub fn blocks_every_direction(&self) -> bool {
        let is_shaft = !self.low.closes_cracks && !self.high.closes_cracks;
        let widest = if is_shaft { FULL_TURN + SAME_ANGLE } else { FULL_TURN - SAME_ANGLE };
        let leaves_a_direction = self.span() < widest;
        !leaves_a_direction
    }

    /// Returns whichever of the two sides' normals is nearer to a direction.
    #[inline]
    pub fn normal_nearest_to(&self, direction: DVec2) -> DVec2 {
        nearer_normal([self.low.plane.normal, self.high.plane.normal], direction)
    }

    /// Returns the plane that turns the mover least from its heading, of those whose normals pass
    /// `is_wanted`. A tie goes to a floor or a ceiling, so that left and right are treated alike.
    pub fn least_deflecting(&self, is_wanted: &dyn Fn(DVec2) -> bool) -> Option<ContactPlane> {
        let key = |side: &ConeSide| {
            let normal = side.plane.normal;
            [f64::from(u8::from(is_wanted(normal))), -side.angle.abs(), normal.y.abs(), normal.y]
        };
        let is_high = !self.is_smooth() && is_greater(key(&self.high), key(&self.low), SAME_ANGLE);
        let plane = if is_high { self.high.plane } else { self.low.plane };
        is_wanted(plane.normal).then_some(plane)
    }

    /// Whether this cone is more in the way of the heading than another.
    #[inline]
    pub fn obstructs_more_than(&self, other: &Self) -> bool {
        is_greater(self.obstruction(), other.obstruction(), SAME_ANGLE)
    }

    /// Returns the key by which [`Self::obstructs_more_than`] compares cones.
    ///
    /// First comes whether the heading is inside the cone (2), along a side (1) or outside (0).
    /// Next is the span, since a whole face is surely on the surface and a corner may not be. The
    /// rest breaks ties in a way that does not depend on the order of the parts.
    #[inline(never)]
    fn obstruction(&self) -> [f64; 4] {
        let inside_by = min(-self.low.angle, self.high.angle);
        let holds_heading = u8::from(inside_by > SAME_ANGLE) + u8::from(inside_by >= -SAME_ANGLE);
        [f64::from(holds_heading), self.span(), inside_by, self.low.plane.normal.y.abs()]
    }
}

/// Intersection and union.
impl Cone {
    /// Adds or takes a whole turn, if that brings the middle within half a turn of `angle`.
    #[inline(never)]
    pub fn center_on(&mut self, angle: f64) {
        let apart = angle - self.middle();
        let wrap = if apart.abs() > HALF_TURN { FULL_TURN.copysign(apart) } else { 0.0 };
        self.low.angle += wrap;
        self.high.angle += wrap;
    }

    fn middle(&self) -> f64 {
        (self.low.angle + self.high.angle) / 2.0
    }

    /// Narrows this cone to the directions that are also in `other`. Neither may be wider than half
    /// a turn, or the result could be two intervals.
    #[inline(never)]
    pub fn intersect(&mut self, mut other: Self) {
        debug_assert!(!self.is_concave() && !other.is_concave());
        other.center_on(self.middle());
        if other.low.angle > self.low.angle + SAME_ANGLE {
            self.low = other.low;
        }
        if other.high.angle < self.high.angle - SAME_ANGLE {
            self.high = other.high;
        }
    }

    /// Widens this cone to its union with `other`, if the two overlap or meet at a closed crack.
    /// Returns whether they did.
    #[inline(never)]
    pub fn absorb(&mut self, other: &Self) -> bool {
        // Whether one cone's high side, with `wrap` added, reaches round to another's low side.
        let reaches = |high: &ConeSide, wrap: f64, low: &ConeSide| {
            let overlap = high.angle - low.angle + wrap;
            overlap > SAME_ANGLE
                || overlap >= -SAME_ANGLE && (low.closes_cracks || high.closes_cracks)
        };
        let mut has_joined = false;
        // The two may join on both sides and close the circle, so every wrap is tried.
        for wrap in [0.0, -FULL_TURN, FULL_TURN] {
            if reaches(&self.high, -wrap, &other.low) && reaches(&other.high, wrap, &self.low) {
                has_joined = true;
                self.widen(other, wrap);
            }
        }
        has_joined
    }

    /// For a thin mover, widens this cone over `other`, which it does not join, and over the free
    /// directions between them. For a thick mover it does nothing.
    ///
    /// Two parts that meet at a mere point, a *pinch*, leave a crack too, so the free space beyond
    /// that point is shut off.
    ///
    /// ```text
    ///     //////|  shut off
    ///     ------*------
    ///         / |\\\\\\
    ///     mover
    /// ```
    pub fn close_pinch(&mut self, other: &Self) {
        if !(self.closes_cracks() && other.closes_cracks()) {
            return;
        }
        let Self { low, high } = other;
        let is_straight_behind =
            low.angle < -HALF_TURN - SAME_ANGLE || high.angle > HALF_TURN + SAME_ANGLE;
        if !is_straight_behind {
            // The mover came from straight behind, and widening to `other` does not cross that.
            return self.widen(other, 0.0);
        }
        // `other` could be reached either way round. Take the way that makes its side that faces
        // the mover a side of the result, which leaves the mover outside.
        let is_counter_clockwise = low.angle > 0.0;
        match (low.faces_mover, high.faces_mover) {
            (true, false) => self.widen(other, if is_counter_clockwise { -FULL_TURN } else { 0.0 }),
            (false, true) => self.widen(other, if is_counter_clockwise { 0.0 } else { FULL_TURN }),
            _ => {}
        }
    }

    fn closes_cracks(&self) -> bool {
        self.low.closes_cracks && self.high.closes_cracks
    }

    /// Takes each side of `other` that lies further out, once `wrap` is added to its angles. A
    /// side counts as further in by its uncertainty, so a flat face beats a round corner near it.
    #[inline(never)]
    fn widen(&mut self, Self { low, high }: &Self, wrap: f64) {
        let (from, to) = (low.angle + wrap, high.angle + wrap);
        if from + low.uncertainty < self.low.angle + self.low.uncertainty - SAME_ANGLE {
            self.low = ConeSide { angle: from, ..*low };
        }
        if to - high.uncertainty > self.high.angle - self.high.uncertainty + SAME_ANGLE {
            self.high = ConeSide { angle: to, ..*high };
        }
    }
}

/// Returns the pseudo-angle from `heading` counter-clockwise to `direction`, between -2 and 2. It
/// increases with the true angle, and is exact at right angles. Neither vector may be zero.
#[inline(never)]
pub fn pseudo_angle(heading: DVec2, direction: DVec2) -> f64 {
    let ahead = heading.dot(direction);
    let left = heading.perp_dot(direction);
    let sideways = left / (ahead.abs() + left.abs());
    if ahead >= 0.0 { sideways } else { HALF_TURN.copysign(left) - sideways }
}

/// Returns whichever of two normals is nearer to a direction. A tie goes to the more upright one,
/// and so does not depend on their order.
#[inline(never)]
pub fn nearer_normal([first, second]: [DVec2; 2], direction: DVec2) -> DVec2 {
    let key = |normal: DVec2| [normal.dot(direction), normal.y.abs(), normal.y, normal.x];
    if is_greater(key(second), key(first), SAME_ANGLE) { second } else { first }
}
