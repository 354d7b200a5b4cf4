//! Cones of blocked directions, from which come the true contact planes at a touch.
//!
//! Where the mover touches an obstacle, the directions that lead into that obstacle are an angle,
//! its *cone*: half a turn on a face, and less at a corner. A side of one cone may be an internal
//! edge. But then a neighbour's cone goes on from there, so the two sides of the *union* of the
//! cones are on the level's *surface*, the boundary of all its obstacles together. Casts, `sweep`
//! and `contact` take their normals from those sides.
//!
//! ```text
//!      A's cone           B's cone             their union
//!
//!     ------*                *------         ------*------      The mover is the point *. The side
//!     //////|                |\\\\\\         //////:\\\\\\      between A and B is in both cones,
//!     //////|                |\\\\\\         //////:\\\\\\      and is no side of their union.
//! ```
//!
//! So a cone is an interval of angles, and this file begins with their intersection and union.
//! [`TouchSite`] then finds the cones themselves. There are three departures from plain intervals:
//!
//! - Angles are [pseudo-angles](pseudo_angle), four to a turn, which need no trigonometry. They are
//!   measured counter-clockwise from the *heading*, the direction in which the mover is going.
//! - Angles wrap, so a whole turn, called `wrap`, may be added to a cone before it is compared with
//!   another.
//! - Two cones that only abut leave a *crack* of no width between them. For a thin mover that is an
//!   internal edge, and the cones join. For any other it is a shaft that the mover fits exactly.
//!
//! Angles within [`SAME_ANGLE`] count as equal. Ties are broken by [`is_greater`], which compares
//! two keys in dictionary order with that tolerance. Every normal is a unit vector.
//!
//! Much here is kept out of line, so that a program which uses only `contact` stays small.

use super::gather::{CSpace, ObstacleTest};
use super::obstacle::{CObstacle, Corner};
use super::tolerances::{
    APART_SLOPS, BEHIND_FACE_SLOPS, MAX_SLOP_ERROR_BOUNDS, NEIGHBOUR_ERROR_BOUNDS, SAME_ANGLE,
    SHALLOW_CORNER_RATIO, Slop, TOUCH_ERROR_BOUNDS,
};
use crate::composite::PartId;
use crate::convex::Hit;
use crate::math::{is_greater, max, sqrt, to_f32};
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
    /// test whether that plane is internal. `normal` leads out of the obstacle, and `at` is a
    /// translation at or near the touch.
    pub fn of(obstacle: &CObstacle<'_>, at: DVec2, normal: DVec2) -> Self {
        let point = obstacle.point(at, normal);
        Self { normal, part: obstacle.id_at(point), point, height: obstacle.height(normal) }
    }

    /// Returns the hit on this plane as the game sees it, rounded to `f32`. The time `t` is passed
    /// through as it is, so the caller gives it in the unit that its own query reports.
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
    /// Then there is only one contact plane to choose.
    pub fn is_smooth(&self) -> bool {
        self.low.plane.normal == self.high.plane.normal
    }

    /// Whether it is wider than half a turn, as in the corner of a room.
    /// There the mover meets both faces at once, and `sweep` reports the more head-on.
    pub fn is_concave(&self) -> bool {
        self.span() > HALF_TURN + SAME_ANGLE
    }

    /// Returns the angle between the sides. It is negative for an empty intersection.
    #[inline]
    pub fn span(&self) -> f64 {
        self.high.angle - self.low.angle
    }

    /// Whether it leaves the mover no direction to go in. Then its sides are no contact planes.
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

    /// Returns whichever of the two sides' normals is nearer to a unit vector. A query that reports
    /// one normal uses it to choose the face that best matches its way out, or is most head-on.
    #[inline]
    pub fn normal_nearest_to(&self, direction: DVec2) -> DVec2 {
        nearer_normal([self.low.plane.normal, self.high.plane.normal], direction)
    }

    /// Returns the plane that turns the mover least from its heading, of those whose normals pass
    /// `is_wanted`. A tie goes to a floor or a ceiling, so that left and right are treated alike.
    /// `None` if neither passes. The cone must be [centred](Self::center_on) near the heading.
    pub fn least_deflecting(&self, is_wanted: impl Fn(DVec2) -> bool) -> Option<ContactPlane> {
        let key = |side: &ConeSide| {
            let normal = side.plane.normal;
            [f64::from(u8::from(is_wanted(normal))), -side.angle.abs(), normal.y.abs(), normal.y]
        };
        let is_high = !self.is_smooth() && is_greater(key(&self.high), key(&self.low), SAME_ANGLE);
        let plane = if is_high { self.high.plane } else { self.low.plane };
        is_wanted(plane.normal).then_some(plane)
    }
}

/// Intersection and union.
impl Cone {
    /// Adds or takes a whole turn, if that brings the middle within half a turn of `angle`.
    /// The cone holds the same directions, but its angles can then be compared with those near
    /// `angle` as plain numbers. The heading is at zero.
    #[inline(never)]
    pub fn center_on(&mut self, angle: f64) {
        let apart = angle - self.middle();
        let wrap = if apart.abs() > HALF_TURN { FULL_TURN.copysign(apart) } else { 0.0 };
        self.low.angle += wrap;
        self.high.angle += wrap;
    }

    /// Returns the angle half way between the sides, which tells which turn the cone is in.
    fn middle(&self) -> f64 {
        (self.low.angle + self.high.angle) / 2.0
    }

    /// Narrows this cone to the directions that are also in `other`. Neither may be wider than half
    /// a turn, or the result could be two intervals. If they share none, the span goes negative.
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
    /// Returns whether they did. The angles of both must be measured from the same heading.
    #[inline(never)]
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut has_joined = false;
        // The two may join on both sides and close the circle, so every wrap is tried.
        for wrap in [0.0, -FULL_TURN, FULL_TURN] {
            has_joined |= self.absorb_wrapped(other, wrap);
        }
        has_joined
    }

    /// As [`Self::absorb`], with `wrap` added to the angles of `other`.
    #[inline(never)]
    fn absorb_wrapped(&mut self, other: &Self, wrap: f64) -> bool {
        // Whether one cone's high side, with `wrap` added, reaches round to another's low side.
        let reaches = |high: &ConeSide, wrap: f64, low: &ConeSide| {
            let overlap = high.angle - low.angle + wrap;
            overlap > SAME_ANGLE
                || overlap >= -SAME_ANGLE && (low.closes_cracks || high.closes_cracks)
        };
        let do_meet =
            reaches(&self.high, -wrap, &other.low) && reaches(&other.high, wrap, &self.low);
        if do_meet {
            self.widen(other, wrap);
        }
        do_meet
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

    /// Whether the mover is thin across both sides, so that it cannot slip past at either.
    fn closes_cracks(&self) -> bool {
        self.low.closes_cracks && self.high.closes_cracks
    }

    /// Takes each side of `other` that lies further out, once `wrap` is added to its angles. A
    /// side counts as further in by its uncertainty, so a flat face beats a round corner near it.
    /// It does not test that the two meet, so any gap between them becomes blocked too.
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

/// Returns whichever of two normals is nearer to a unit vector, for a query that can report only
/// one face of a corner. A tie goes to the more upright one, and so does not depend on their order.
#[inline(never)]
pub fn nearer_normal([first, second]: [DVec2; 2], direction: DVec2) -> DVec2 {
    let key = |normal: DVec2| [normal.dot(direction), normal.y.abs(), normal.y, normal.x];
    if is_greater(key(second), key(first), SAME_ANGLE) { second } else { first }
}

// -------------------------------------------------------------------------------------------------
// The cones at a touch
//
// Finds the cones of blocked directions where the mover touches the level.
//
// The cone of one obstacle is simple: each face that the mover is on blocks a half-plane of
// directions, and the cone is their intersection. `TouchSite::cone` finds that, and
// `TouchSite::join_neighbours` unites it with the cones of the other obstacles at the same
// place. The sides of the union are true contact planes, as the head of this file explains.
//
//     on a face        at a corner       on a round corner      at the end of a line
//
//    -----*-----       ------*              ---.                --> * - - - -> heading
//    ///////////       //////|              ////*                    \//////
//    ///////////       //////|              /////|               line \/////
//
//    half a turn       two half-planes      the tangent's       from the heading
//                                           half-plane          round to the line
//
// There are two departures from that:
//
// - The mover is never exactly on a face, but within a slop of it. The tests for "on" are made so
//   that neighbours agree. If one part saw a corner and the next saw nothing, the internal edge
//   between them would be left as a side of the union.
// - A thin mover against a line makes an obstacle with no inside, whose half-planes have nothing
//   in common. There the cone depends on which side of the line the mover came from.
//
// A *crack* is a gap of no width between two obstacles. It is closed to a mover that is thin
// across it, so `Slop::closes_cracks` also serves here as the test for being thin in a
// direction.

/// The most faces of one obstacle that count at a touch. A corner has two, and a box that is
/// smaller than the slop has four.
const MAX_TOUCHED_FACES: usize = 4;

/// The most cones that can wait for another to join them to the union. Any more are left out. The
/// number is empirical.
const MAX_WAITING_CONES: usize = 12;

/// A place where the mover touches the level, and how it sees the obstacles there.
#[derive(Clone, Copy)]
pub struct TouchSite<'a> {
    pub cspace: &'a CSpace<'a>,
    /// The mover's translation.
    pub at: DVec2,
    /// The unit vector along which the mover is going. Angles are measured from it.
    pub heading: DVec2,
    /// The mover's slop at this place.
    pub slop: &'a Slop,
}

/// The cone of one obstacle.
impl TouchSite<'_> {
    /// Returns the directions that one obstacle blocks. `None` if the mover does not touch it, or
    /// it is too small to have a direction. The cone is [centred](Cone::center_on) on the heading.
    pub fn cone(&self, obstacle: &CObstacle<'_>) -> Option<Cone> {
        let faces = self.touched_faces(obstacle)?;
        let normals = &faces.normals[..faces.len];
        let builder = match normals.first() {
            Some(&first) => ConeBuilder::new(*self, obstacle, first, 0.0),
            None => self.round_corner(obstacle)?,
        };
        let mut cone = builder.half_plane(builder.plane.normal);
        for (index, &normal) in normals.iter().enumerate() {
            // Only a mover that is thin this way can touch the far side of the obstacle as well.
            if self.slop.closes_cracks(obstacle, normal) && builder.is_at_edge_towards(-normal) {
                return builder.line_cone(normal);
            }
            if index > 0 {
                cone.intersect(builder.half_plane(normal));
            }
        }
        cone.center_on(0.0);
        (cone.span() >= 0.0).then_some(cone)
    }

    /// Returns the flat faces of an obstacle that the mover is on, which may be none. `None` if the
    /// mover is clearly outside the obstacle. Each of them bounds the obstacle's cone.
    fn touched_faces(&self, obstacle: &CObstacle<'_>) -> Option<TouchedFaces> {
        let test = OnFaceTest::new(*self, obstacle)?;
        let mut touched = TouchedFaces { normals: [DVec2::ZERO; MAX_TOUCHED_FACES], len: 0 };
        for (index, face) in obstacle.faces().iter().enumerate() {
            match test.locate(face, obstacle.after(index)) {
                FacePosition::Outside => return None,
                FacePosition::On if touched.len < MAX_TOUCHED_FACES => {
                    touched.normals[touched.len] = face.normal;
                    touched.len += 1;
                }
                FacePosition::On | FacePosition::Elsewhere => {}
            }
        }
        Some(touched)
    }

    /// Returns a builder for the round corner of an obstacle that the mover is on, if it is on one.
    /// The mover must be on none of the flat faces.
    fn round_corner<'b>(&self, obstacle: &'b CObstacle<'b>) -> Option<ConeBuilder<'b>>
    where
        Self: 'b,
    {
        if obstacle.radius == 0.0 {
            return None;
        }
        let nearest = obstacle.nearest(self.at);
        let slop = self.slop.allowance(obstacle, nearest.normal).depth;
        let is_on_corner = nearest.length.abs() <= slop;
        if !is_on_corner {
            return None;
        }
        // An arc stays within a slop of its tangent for `sqrt(2 * slop / radius)` radians. This is
        // a little more. A pseudo-angle changes no faster than radians do, so it bounds that too.
        let uncertainty = 2.0 * sqrt(slop / obstacle.radius);
        Some(ConeBuilder::new(*self, obstacle, nearest.normal, uncertainty))
    }
}

/// The union of the cones of many obstacles.
impl TouchSite<'_> {
    /// Joins a cone with those of the other obstacles that the mover touches here.
    /// `cone` must come from [`Self::cone`] at this same site. `None` if they block every
    /// direction.
    ///
    /// It first takes only the obstacles that the mover has really reached. If those give a smooth
    /// face, that stands: a part that is merely within a slop must not tilt it. At a corner, convex
    /// or concave, it starts again with them all. The parts that share a corner are not all reached
    /// at once, and the edges between them are seen to be internal only if every one counts.
    pub fn join_neighbours(&self, cone: &Cone) -> Option<Cone> {
        // An obstacle that is wholly behind a flat face adds nothing to it. That spares the cones
        // of the face's own obstacle, and of the next tile of a floor.
        let ContactPlane { normal, height, .. } = cone.low.plane;
        let is_flat = cone.is_smooth() && cone.low.uncertainty == 0.0;
        let mut may_widen = |obstacle: &CObstacle<'_>| {
            !is_flat || obstacle.height(normal) > height + obstacle.error_bound
        };

        let mut has_left_one_out = false;
        let of_reached = self.join_where(*cone, &mut |obstacle: &CObstacle<'_>| {
            if !may_widen(obstacle) {
                return false;
            }
            let is_reached = self.has_reached(obstacle);
            has_left_one_out |= !is_reached;
            is_reached
        });
        let is_corner = of_reached.as_ref().is_some_and(|union| !union.is_smooth());
        if is_corner && has_left_one_out {
            return self.join_where(*cone, &mut may_widen);
        }
        of_reached
    }

    /// Whether the mover is at a sharp obstacle to within the rounding of `f64`, and not merely
    /// within a slop. A round obstacle always counts, and the uncertainty of its cone's sides keeps
    /// it from tilting a flat face.
    fn has_reached(&self, obstacle: &CObstacle<'_>) -> bool {
        if obstacle.radius > 0.0 {
            return true;
        }
        let (separation, _) = obstacle.separating_face(self.at);
        separation.length <= MAX_SLOP_ERROR_BOUNDS * obstacle.error_bound
    }

    /// Returns the most head-on of the planes that the mover touches in a dead end, where the union
    /// of all the cones has no side that opposes it. `None` if no plane opposes it.
    ///
    /// The mover touches the level at several points there, and each of those still has a surface.
    /// So each cone is joined with only those at its own point. The choice goes by the normals
    /// alone, since the cones themselves depend on how the level is cut into parts.
    pub fn dead_end_plane(&self) -> Option<ContactPlane> {
        let improves = |side: &ConeSide, best: Option<ContactPlane>| {
            let normal = side.plane.normal;
            let beats = |best: DVec2| nearer_normal([best, normal], -self.heading) != best;
            normal.dot(self.heading) < -SAME_ANGLE && best.is_none_or(|best| beats(best.normal))
        };
        let mut best = None;
        self.cspace.near(self.at, APART_SLOPS * self.slop.max_allowance(), |obstacle| {
            let cone = self.cone(obstacle)?;
            // Each side of a union is a side of one of its cones, so most cones need no join.
            if !improves(&cone.low, best) && !improves(&cone.high, best) {
                return None;
            }
            let point = cone.low.plane.point;
            let is_at_point =
                &mut |other: &CObstacle<'_>| other.is_other_near(point, self.slop.upper_bound);
            let Cone { low, high } = self.join_where(cone, is_at_point)?;
            for side in [low, high] {
                if improves(&side, best) {
                    best = Some(side.plane);
                }
            }
            None
        });
        best
    }

    /// Joins a cone with those of the touched obstacles that pass `counts`.
    /// `union` starts as a cone from this site. For a thin mover, a cone that never joins it is
    /// taken for the other half of a [pinch](Cone::close_pinch).
    #[inline(never)]
    fn join_where(&self, mut union: Cone, counts: &mut dyn ObstacleTest) -> Option<Cone> {
        // Obstacles come in any order, so a cone may come before the one that joins it to the rest.
        let mut waiting = [None; MAX_WAITING_CONES];
        let mut len = 0;
        // An obstacle counts as touched from up to `APART_SLOPS` outside it.
        self.cspace.near(self.at, APART_SLOPS * self.slop.max_allowance(), |obstacle| {
            if !counts.call(obstacle) {
                return None;
            }
            let cone = self.cone(obstacle)?;
            if !union.absorb(&cone) && len < MAX_WAITING_CONES {
                waiting[len] = Some(cone);
                len += 1;
            }
            None
        });
        // Each cone that joins may let another join, so start over after each.
        while let Some(joined) = waiting[..len].iter().flatten().position(|cone| union.absorb(cone))
        {
            len -= 1;
            waiting.swap(joined, len);
        }
        for apart in waiting[..len].iter().flatten() {
            union.close_pinch(apart);
        }
        // `close_pinch` skips a cone if it cannot tell which way round to widen. The union has
        // grown since, and may now reach that cone.
        for apart in waiting[..len].iter().flatten() {
            union.absorb(apart);
        }
        (!union.blocks_every_direction()).then_some(union)
    }
}

/// The normals of the flat faces of one obstacle that the mover is on.
struct TouchedFaces {
    /// The first `len` are in use.
    normals: [DVec2; MAX_TOUCHED_FACES],
    len: usize,
}

/// Where the mover is, as one flat face sees it.
enum FacePosition {
    /// Clearly in front of the face's line, and so outside the whole obstacle.
    Outside,
    /// On the face, give or take the slop.
    On,
    /// Too far behind the face, or past an end of it.
    Elsewhere,
}

/// Decides which flat faces of one obstacle the mover is on.
///
/// It holds the tolerances that all the faces share. The mover may be [`APART_SLOPS`] in front of a
/// sharp face, but only [`BEHIND_FACE_SLOPS`] behind it or past its end. The first is the greater,
/// so that where one cone ends at an internal edge, the next part is sure to be touched.
struct OnFaceTest<'a> {
    site: TouchSite<'a>,
    obstacle: &'a CObstacle<'a>,
    /// The allowance for the rounding of `f64`, in this obstacle and in its neighbours.
    margin: f64,
    /// An upper bound on the slop of any face, which rules most faces out cheaply.
    max_slop: f64,
    /// For a sharp obstacle, one slop for all its faces, so that the two at a corner agree on
    /// whether the mover is near it. `None` for a round obstacle.
    sharp_slop: Option<f64>,
    /// How much further a sharp obstacle's faces reach, because the mover is a little outside it.
    /// Without this, a buried corner that is not quite reached would pass for one whole face.
    extra_reach: f64,
}

impl<'a> OnFaceTest<'a> {
    /// Returns the test, or `None` if the mover is too far outside the obstacle for any slop.
    #[inline]
    fn new(site: TouchSite<'a>, obstacle: &'a CObstacle<'a>) -> Option<Self> {
        let margin = NEIGHBOUR_ERROR_BOUNDS * obstacle.error_bound;
        let max_slop = max(site.slop.upper_bound, margin);
        let (separation, _) = obstacle.separating_face(site.at);
        let outside = max(separation.length, 0.0);
        if outside > APART_SLOPS * max_slop + margin {
            return None;
        }
        let mut test =
            Self { site, obstacle, margin, max_slop, sharp_slop: None, extra_reach: 0.0 };
        if obstacle.radius == 0.0 {
            test.sharp_slop = Some(max(test.slop_along(DVec2::X), test.slop_along(DVec2::Y)));
            test.extra_reach = SHALLOW_CORNER_RATIO * outside;
        }
        Some(test)
    }

    /// Returns where the mover is with respect to the face from the corner `face` to `end`.
    /// `end` must be the obstacle's next corner counter-clockwise.
    #[inline]
    fn locate(&self, face: &Corner, end: &Corner) -> FacePosition {
        let (at, normal) = (self.site.at, face.normal);
        let behind = -self.obstacle.face_separation(face, at).length;
        if behind > BEHIND_FACE_SLOPS * self.max_slop + self.extra_reach {
            return FacePosition::Elsewhere;
        }
        let slop = self.sharp_slop.unwrap_or_else(|| self.slop_along(normal));
        if behind < -APART_SLOPS * slop - self.margin {
            return FacePosition::Outside;
        }
        let past_end = max(normal.perp_dot(face.at - at), normal.perp_dot(at - end.at));
        let is_on = if self.sharp_slop.is_some() {
            max(behind, past_end) <= BEHIND_FACE_SLOPS * slop + self.extra_reach
        } else {
            // A flat face counts for as long as the round corner after it stays within a slop of
            // its line. Flush parts share that line, so a slide goes straight on from one to the
            // next. An arc leaves its tangent by a slop after `sqrt(2 * slop * radius)`.
            let overhang =
                || self.slop_along(normal.perp()) + sqrt(2.0 * slop * self.obstacle.radius);
            behind.abs() <= slop && (past_end <= 0.0 || past_end <= overhang())
        };
        if is_on { FacePosition::On } else { FacePosition::Elsewhere }
    }

    /// Returns how deep the mover may overlap this obstacle along a unit vector, and only touch it.
    #[inline]
    fn slop_along(&self, normal: DVec2) -> f64 {
        self.site.slop.allowance(self.obstacle, normal).depth
    }
}

/// Makes cones for one obstacle that the mover touches. Its methods are kept out of line, as each
/// has several callers.
struct ConeBuilder<'a> {
    site: TouchSite<'a>,
    obstacle: &'a CObstacle<'a>,
    /// The plane of the first face that is touched. Every side shares its point and its part.
    plane: ContactPlane,
    /// The [`ConeSide::uncertainty`] of every side.
    uncertainty: f64,
}

/// Which side of a line the mover is on.
struct LineSide {
    /// The line's normal on that side.
    normal: DVec2,
    /// Whether the line has a fill on just one side, which settles any doubt.
    is_one_sided: bool,
}

impl<'a> ConeBuilder<'a> {
    /// Starts on the cones of an obstacle that the mover touches with this outward normal.
    /// `uncertainty` is zero, unless the touch is on a round corner.
    #[inline]
    fn new(
        site: TouchSite<'a>,
        obstacle: &'a CObstacle<'a>,
        normal: DVec2,
        uncertainty: f64,
    ) -> Self {
        Self { site, obstacle, plane: ContactPlane::of(obstacle, site.at, normal), uncertainty }
    }

    /// Returns the half turn of directions that lead behind a face with this normal.
    #[inline(never)]
    fn half_plane(&self, normal: DVec2) -> Cone {
        let inwards = pseudo_angle(self.site.heading, -normal);
        let low = self.side(inwards - QUARTER_TURN, normal);
        Cone { low, high: ConeSide { angle: low.angle + HALF_TURN, ..low } }
    }

    /// Returns a side at a pseudo-angle, whose plane has this normal. The normal must be at right
    /// angles to the side, and point out of the cone.
    #[inline(never)]
    fn side(&self, angle: f64, normal: DVec2) -> ConeSide {
        let closes_cracks = self.site.slop.closes_cracks(self.obstacle, normal);
        let faces_mover = closes_cracks && self.separation(normal) > 0.0;
        let height = if normal == self.plane.normal {
            self.plane.height
        } else {
            self.obstacle.height(normal)
        };
        let plane = ContactPlane { normal, height, ..self.plane };
        ConeSide { angle, uncertainty: self.uncertainty, plane, closes_cracks, faces_mover }
    }

    /// Returns the cone from one direction counter-clockwise to another, given their pseudo-angles.
    /// Both are unit vectors. It is for the end of a line, whose cone is not made of half-planes.
    fn between(&self, [low_angle, high_angle]: [f64; 2], [low, high]: [DVec2; 2]) -> Cone {
        Cone { low: self.side(low_angle, -low.perp()), high: self.side(high_angle, high.perp()) }
    }

    /// Returns the mover's separation from the obstacle along a unit vector.
    fn separation(&self, normal: DVec2) -> f64 {
        self.obstacle.separation_along(self.site.at, normal).length
    }

    /// Whether the obstacle reaches no more than a slop past the mover along a unit vector.
    /// It tells whether the mover is at an end of a line, or touches a far side as well as a near.
    #[inline(never)]
    fn is_at_edge_towards(&self, direction: DVec2) -> bool {
        self.separation(direction) >= -self.site.slop.allowance(self.obstacle, direction).depth
    }

    /// Returns the cone of an obstacle that has no width along `normal`, and so is a line. `None`
    /// if it has no length either.
    ///
    /// A line has no inside, but blocks all that is behind it as seen from the mover's side.
    #[inline]
    fn line_cone(&self, normal: DVec2) -> Option<Cone> {
        let side = self.side_of_line(normal);
        let tangent = side.normal.perp();
        let is_at_front_end = self.is_at_edge_towards(tangent);
        let is_at_back_end = self.is_at_edge_towards(-tangent);
        let along_line = match (is_at_front_end, is_at_back_end) {
            (false, false) => return Some(self.half_plane(side.normal)),
            (true, true) => return None,
            (true, false) => -tangent,
            (false, true) => tangent,
        };
        if self.site.slop.closes_cracks(self.obstacle, tangent) {
            return Some(self.line_end_cone(&side, along_line));
        }
        // The mover has a length along the line, so the obstacles of the line's neighbours have
        // faces here too. The line adds only its own direction to their cones.
        let angle = pseudo_angle(self.site.heading, along_line);
        Some(self.between([angle; 2], [along_line; 2]))
    }

    /// Returns the side that the mover is on, of a line whose normals are `normal` and its reverse.
    ///
    /// The mover's position decides, if it is measurably off the line. Otherwise the mover is on
    /// the side with no fill or, failing that, on the side that it is coming from.
    fn side_of_line(&self, normal: DVec2) -> LineSide {
        let TouchSite { cspace, at, heading, .. } = self.site;
        let is_free = |normal| cspace.faces_free_space(self.obstacle, at, normal, self.plane.point);
        let is_front_free = is_free(normal);
        let is_one_sided = is_front_free != is_free(-normal);
        let in_front_by = self.separation(normal) - self.separation(-normal);
        let is_in_front = if in_front_by.abs() > self.obstacle.error_bound {
            in_front_by > 0.0
        } else if is_one_sided {
            is_front_free
        } else {
            normal.dot(heading) < 0.0
        };
        LineSide { normal: if is_in_front { normal } else { -normal }, is_one_sided }
    }

    /// Returns the cone for a mover that is a mere point at the end of a line, which leads away in
    /// the direction `along_line`.
    ///
    /// The line alone blocks only that one direction. The cone is widened from there round to the
    /// heading, by the way that does not pass the mover. So the cones of two lines that share this
    /// end meet at the heading, and their union is the angle between the lines.
    fn line_end_cone(&self, side: &LineSide, along_line: DVec2) -> Cone {
        let heading = self.site.heading;
        // From just under zero to just under a full turn.
        let counter_clockwise_to = |direction: DVec2| {
            let angle = pseudo_angle(heading, direction);
            if angle < -SAME_ANGLE { angle + FULL_TURN } else { angle }
        };
        let towards_mover = self.direction_to_mover(side, along_line);
        let to_line = counter_clockwise_to(along_line);
        if to_line <= SAME_ANGLE || to_line < counter_clockwise_to(towards_mover) {
            self.between([0.0, to_line], [heading, along_line])
        } else {
            self.between([to_line - FULL_TURN, 0.0], [along_line, heading])
        }
    }

    /// Returns the direction from the end of a line to the mover, which the cone must leave out.
    /// `along_line` is the unit vector in which the line leads away from that end.
    ///
    /// If the two are too close to tell, the mover is taken to be where it came from. But a fill
    /// beside the line, or a mover that came along the line itself, puts it on `side`.
    fn direction_to_mover(&self, side: &LineSide, along_line: DVec2) -> DVec2 {
        let heading = self.site.heading;
        let nearest = self.obstacle.nearest(self.site.at);
        if nearest.length > TOUCH_ERROR_BOUNDS * self.obstacle.error_bound {
            return nearest.normal;
        }
        // A cosine of -1 means that the line leads straight back the way that the mover came.
        let came_along_line = heading.dot(along_line) < SAME_ANGLE - 1.0;
        if side.is_one_sided || came_along_line { side.normal } else { -heading }
    }
}
