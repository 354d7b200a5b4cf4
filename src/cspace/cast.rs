//! Moves a mover in a straight line until the level stops it, with no ghost collisions.
//!
//! In configuration space this is a ray against obstacles, and the simple algorithm takes the first
//! that the ray enters. That would stop a mover at every tile that it slides along, and could
//! report the normal of an internal edge. So [`Cast::first_hit`] takes four steps:
//!
//! 1. It finds the first obstacle that the ray enters and that is not *clear*. One is clear if the
//!    mover only grazes it or leaves it, as a [`SeparatingAxisTest`] decides.
//! 2. If the mover is thin, it tries a sidestep, and on success goes back to step 1.
//! 3. It takes the contact plane from the cones of all the obstacles there (see `cone.rs`).
//! 4. It leaves the mover where the next cast can slide along that plane.
//!
//! A thick mover passes what it only grazes by overlapping it, by up to a slop. A thin one may not
//! overlap, so it *sidesteps*: it goes on from a slop to the left or the right of its path.
//!
//! ```text
//!                   .------------------------->    the path after the sidestep
//!                   |  one slop
//!     * ------------+ - - - - - + - - - - - - >    the path that was asked for
//!                   |<-run-up->/ \
//!                             /   \   a corner that the path only touches
//! ```
//!
//! The step is itself cast, so it crosses nothing. At the end, [`Cast::step_back`] gives the way
//! back onto the path.
//!
//! The *surface* is the boundary of the union of all the obstacles. A tolerance whose name ends in
//! `_ERROR_BOUNDS` is in units of an obstacle's error bound, and `tolerances.rs` gives its reason.

use super::cone::{Cone, ContactPlane, JoinedCones, TouchSite};
use super::gather::CSpace;
use super::obstacle::CObstacle;
use super::tolerances::{
    CLEARANCE_ERROR_BOUNDS, MAX_SLOP_ERROR_BOUNDS, MIN_BACK_OFF_SINE, ON_PLANE_ERROR_BOUNDS,
    SAME_ANGLE, SIDESTEP_RUN_UP_SLOPS, SIDESTEP_TRIAL_SHARE, Slop, TIE_ERROR_BOUNDS,
    TOUCH_ERROR_BOUNDS,
};
use crate::composite::PartId;
use crate::convex::{RELATIVE_ERROR, RayEntry, Separation};
use crate::math::{heap_sort, is_greater, max, min, sqrt};
use alloc::vec::Vec;
use glam::DVec2;

/// The most sidesteps in a row that gain no ground. There are two sides, so a third would be back
/// to where the first was.
const MAX_SIDESTEPS_IN_PLACE: u32 = 2;

/// A straight move in progress. The mover's translation is `from + direction * t`, plus any
/// sidestep, for `t` up to `max_t`.
///
/// Moves, probes and character steps through a space are all made of these. It keeps its place
/// after a hit, so the caller may drop that part from the level and go on. Every `cspace` that is
/// passed to it must be of the mover whose slop it was made with.
#[derive(Clone, Copy)]
pub struct Cast {
    from: DVec2,
    direction: DVec2,
    /// The length of `direction`.
    speed: f64,
    /// `direction` as a unit vector.
    heading: DVec2,
    /// The time that the mover has reached.
    t: f64,
    max_t: f64,
    /// How far the mover is to the left of its path, after its sidesteps. Negative to the right.
    aside: f64,
    /// The time of the last sidestep, or zero. The mover may not be moved back past it.
    stepped_at: f64,
    may_sidestep: bool,
    /// The mover's slop at the last obstacle that it came to, or at the start.
    slop: Slop,
}

/// Where a cast is stopped.
#[derive(Clone, Copy)]
pub struct CastHit {
    /// The time of the hit, in units of the cast's direction.
    pub t: f64,
    /// The translation at which to leave the mover. It may be off the path by a slop.
    pub at: DVec2,
    pub plane: ContactPlane,
}

/// What a cast keeps of an obstacle that is in its way. The obstacle itself lasts only for a visit.
#[derive(Clone, Copy)]
struct Obstruction {
    /// The time at which the mover reaches it.
    t: f64,
    id: PartId,
    /// The directions that it blocks there. `None` if it is too small to tell.
    cone: Option<Cone>,
    /// The plane at which the ray entered it. That may be internal, so it is the last resort.
    entry_plane: ContactPlane,
    error_bound: f64,
    /// The length of a sidestep, if one to either side would clear this obstacle.
    sidestep: Option<f64>,
}

impl Cast {
    /// Starts a cast at the translation `from`, for the mover that `slop` describes. That may be
    /// its slop at any place, but not a [fixed](Slop::fixed) one. `max_t` may be infinite.
    ///
    /// A zero direction has no heading, so callers skip a move that is shorter than
    /// [`MIN_CAST_LENGTH`](super::MIN_CAST_LENGTH).
    #[inline(never)]
    pub fn new(slop: Slop, from: DVec2, direction: DVec2, max_t: f64) -> Self {
        let speed = sqrt(direction.dot(direction));
        // The slop depends on the coordinates at the end, so an endless cast is cut off for that.
        let finite_end = from + direction * min(max_t, f64::from(f32::MAX) / speed);
        Self {
            from,
            direction,
            speed,
            heading: direction / speed,
            t: 0.0,
            max_t,
            aside: 0.0,
            stepped_at: 0.0,
            may_sidestep: true,
            slop: slop.towards(finite_end).at(from),
        }
    }

    /// Returns the same cast, for a mover that must keep to its path: one that is stepping back
    /// onto it, or a ray with which a character looks at the shape of the ground.
    pub fn without_sidesteps(self) -> Self {
        Self { may_sidestep: false, ..self }
    }

    /// Advances to the next hit, or returns `None` if the rest of the way is free. The hit's plane
    /// is on the surface of the whole level, and not an internal edge, unless every way to find
    /// such a plane fails (see [`Self::hit_on`]).
    ///
    /// A mover that starts more than a slop inside an obstacle hits it at once. One that is buried
    /// in a fill is inside no obstacle, so callers test for overlaps themselves.
    pub fn first_hit(&mut self, cspace: &CSpace<'_>) -> Option<CastHit> {
        let mut farthest_t = -1.0;
        let mut tries_in_place = 0;
        loop {
            let obstruction = &self.next_obstruction(cspace)?;
            tries_in_place = if obstruction.t > farthest_t { 1 } else { tries_in_place + 1 };
            farthest_t = max(farthest_t, obstruction.t);
            self.t = obstruction.t;
            self.slop = self.slop.at(self.at(self.t));

            let has_stepped_round = tries_in_place <= MAX_SIDESTEPS_IN_PLACE
                && obstruction.sidestep.is_some_and(|length| self.try_sidestep(cspace, length));
            if !has_stepped_round {
                return Some(self.hit_on(obstruction, Some(cspace)));
            }
        }
    }

    /// Returns the next several hits, the soonest first, without advancing. It is for a mover that
    /// passes through a heap of shapes, where a search for each hit would take quadratic time.
    ///
    /// The list ends before the first hit that is not on a smooth face. Such a face needs no help
    /// from its neighbours, so passing one hit changes none of the others. A grid in `cspace` must
    /// give its cells, and not its boundary edges, so that buried cells are listed too. An empty
    /// list proves nothing: the caller goes on with [`Self::first_hit`].
    ///
    /// It looks as far ahead as the mover has come, and `size`, the diagonal of its box, more. So
    /// the work is in proportion to what is really passed.
    pub fn smooth_hits_ahead(&self, cspace: &CSpace<'_>, size: f64) -> Vec<CastHit> {
        let mut hits = Vec::new();
        let mut latest = min(2.0 * self.t + size / self.speed, self.max_t);
        cspace.along_ray(self.at(self.t), self.direction, latest - self.t, |obstacle| {
            let entry = self.entry(obstacle, latest)?;
            if !self.is_in_the_way(cspace, obstacle, entry.t) {
                return None;
            }
            let obstruction = self.obstruction(cspace, obstacle, entry);
            let is_smooth = obstruction.cone.is_some_and(|cone| cone.is_smooth());
            if is_smooth && obstruction.sidestep.is_none() {
                hits.push(self.hit_on(&obstruction, None));
                return None;
            }
            latest = min(entry.t, latest);
            Some(latest - self.t)
        });
        hits.retain(|hit| hit.t < latest);
        heap_sort(&mut hits, |a, b| (a.t, a.plane.part) < (b.t, b.plane.part));
        hits
    }

    /// Returns the translation at which the cast ends if nothing is hit, with its sidesteps.
    /// It is for after [`Self::first_hit`] has returned `None`, and `max_t` must be finite.
    pub fn end(&self) -> DVec2 {
        self.at(self.max_t)
    }

    /// Returns the translation at which the cast would end with no sidesteps, which is where the
    /// caller asked to go. `max_t` must be finite.
    pub fn end_of_path(&self) -> DVec2 {
        self.from + self.direction * self.max_t
    }

    /// Returns the cast from [`Self::end`] to [`Self::end_of_path`], if they differ. A slide that
    /// nothing blocked runs it last, so that a sidestep does not leave the mover off its path.
    pub fn step_back(&self) -> Option<Self> {
        let step = self.end_of_path() - self.end();
        (step != DVec2::ZERO)
            .then(|| Self::new(self.slop, self.end(), step, 1.0).without_sidesteps())
    }

    /// Returns the mover's translation at a time, as far aside as it is now.
    fn at(&self, t: f64) -> DVec2 {
        let on_path = self.from + self.direction * t;
        if self.aside == 0.0 { on_path } else { on_path + self.heading.perp() * self.aside }
    }
}

/// Step 1: what is in the way.
impl Cast {
    /// Returns the first obstacle from here on that is in the way. A tie goes to the least id, so
    /// that the result does not depend on the order of the search.
    #[inline(always)]
    fn next_obstruction(&self, cspace: &CSpace<'_>) -> Option<Obstruction> {
        let mut first: Option<Obstruction> = None;
        cspace.along_ray(self.at(self.t), self.direction, self.max_t - self.t, |obstacle| {
            let latest = first.as_ref().map_or(self.max_t, |first| first.t);
            let entry = self.entry(obstacle, latest)?;
            let is_first =
                first.as_ref().is_none_or(|first| (entry.t, obstacle.id) < (first.t, first.id));
            if !(is_first && self.is_in_the_way(cspace, obstacle, entry.t)) {
                return None;
            }
            first = Some(self.obstruction(cspace, obstacle, entry));
            Some(entry.t - self.t)
        });
        first
    }

    /// Returns where the rest of the cast enters an obstacle, if that is by the time `latest` or
    /// ties with it. Both times are counted from the start of the cast. A mere touch is an entry,
    /// so [`Self::is_in_the_way`] must still be asked.
    fn entry(&self, obstacle: &CObstacle<'_>, latest: f64) -> Option<RayEntry> {
        let tie = TIE_ERROR_BOUNDS * obstacle.error_bound / self.speed;
        let entry = obstacle.entry(self.at(self.t), self.direction, latest - self.t + tie)?;
        Some(RayEntry { t: min(self.t + entry.t, self.max_t), ..entry })
    }

    /// Whether an obstacle that the ray enters at `entry_t` stops the mover.
    ///
    /// It does not if it is clear from here, or from the entry. The two can differ, since the slop
    /// depends on the place, and so does the axis through a round corner.
    fn is_in_the_way(&self, cspace: &CSpace<'_>, obstacle: &CObstacle<'_>, entry_t: f64) -> bool {
        if self.is_clear(cspace, obstacle, &self.slop, self.t, 0.0) {
            return false;
        }
        let is_clear_from_entry = entry_t > self.t
            && self.is_clear(cspace, obstacle, &self.slop.at(self.at(entry_t)), entry_t, 0.0);
        !is_clear_from_entry
    }

    /// Whether an obstacle stays out of the mover's way from time `t` on, if the mover first steps
    /// `sidestep` further to its left. `slop` is the mover's at that time.
    fn is_clear(
        &self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        slop: &Slop,
        t: f64,
        sidestep: f64,
    ) -> bool {
        let test = SeparatingAxisTest {
            cspace,
            obstacle,
            slop,
            at: self.at(t),
            sidestep,
            direction: self.direction,
            speed: self.speed,
            left: self.heading.perp(),
            time_left: self.max_t - t,
            duration: self.max_t,
        };
        test.is_clear()
    }

    /// Records all that the later steps need to know about an obstacle that is in the way, given
    /// its [entry](Self::entry).
    fn obstruction(
        &self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        RayEntry { t, normal }: RayEntry,
    ) -> Obstruction {
        let at = self.at(t);
        let slop = &self.slop.at(at);
        Obstruction {
            t,
            id: obstacle.id,
            cone: TouchSite { cspace, at, heading: self.heading, slop }.cone(obstacle),
            entry_plane: ContactPlane::of(obstacle, at, normal),
            error_bound: obstacle.error_bound,
            sidestep: self.sidestep_round(cspace, obstacle, slop, t),
        }
    }
}

/// Step 2: sidesteps.
impl Cast {
    /// Returns the length of a sidestep, if the mover is thin and a step to one side of its path at
    /// time `t` would clear this one obstacle. `slop` is the mover's at that time.
    fn sidestep_round(
        &self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        slop: &Slop,
        t: f64,
    ) -> Option<f64> {
        if !(self.may_sidestep && slop.may_be_thin(0.0)) {
            return None;
        }
        let (length, _) = slop.along(obstacle, self.heading.perp());
        let would_clear = |aside: f64| {
            // Only most of the step is counted, so that the whole of it has room to spare.
            let step = aside * SIDESTEP_TRIAL_SHARE - self.aside;
            aside != self.aside && self.is_clear(cspace, obstacle, slop, t, step)
        };
        (would_clear(length) || would_clear(-length)).then_some(length)
    }

    /// Moves the mover to `length` on one side of its path, if it can get there and all the
    /// obstacles nearby are then clear. Returns whether it did. The cast must be at the obstruction
    /// whose `sidestep` is `length`.
    ///
    /// The upper side is tried first, and not the left, so that a mirrored level gives a mirrored
    /// result.
    fn try_sidestep(&mut self, cspace: &CSpace<'_>, length: f64) -> bool {
        let left = self.heading.perp();
        let is_left_upper = is_greater([left.y, left.x], [0.0; 2], 0.0);
        let upper = if is_left_upper { length } else { -length };
        for aside in [upper, -upper] {
            if self.is_side_clear(cspace, aside, length)
                && let Some(stepped) = self.stepped_to(cspace, aside, length)
            {
                *self = stepped;
                return true;
            }
        }
        false
    }

    /// Whether `aside` is a new offset from the path, at which every obstacle near the mover is
    /// clear. `length` is that of a sidestep, and "near" is that much further than the step goes.
    /// It does not test the way there, which is left to [`Self::stepped_to`].
    fn is_side_clear(&self, cspace: &CSpace<'_>, aside: f64, length: f64) -> bool {
        let at = self.at(self.t);
        let step = aside - self.aside;
        let reach = step.abs() + length;
        let is_blocked = |obstacle: &CObstacle<'_>| {
            let is_out_of_reach = obstacle.nearest(at).length > reach;
            !is_out_of_reach && !self.is_clear(cspace, obstacle, &self.slop, self.t, step)
        };
        aside != self.aside && !cspace.any_near(at, reach, is_blocked)
    }

    /// Returns the cast after a step to the offset `aside`, if nothing is in the way of that step,
    /// nor of the way on to just past the present obstruction. `length` is that of a sidestep.
    fn stepped_to(&self, cspace: &CSpace<'_>, aside: f64, length: f64) -> Option<Self> {
        // The step is taken a run-up earlier, so that the mover goes round a corner, not into it.
        let start_t = max(self.t - SIDESTEP_RUN_UP_SLOPS * length / self.speed, self.stepped_at);
        let past_t = min(self.t + length / self.speed, self.max_t);
        // The step is straight sideways if it can be. A mover with a part at its back may have to
        // step forwards as well.
        let diagonal_t = min(start_t + length / self.speed, self.max_t);
        for t in [start_t, diagonal_t] {
            let stepped = Self { aside, t, stepped_at: t, ..*self };
            if self.is_way_free(cspace, self.at(start_t), stepped.at(t))
                && (past_t <= t || self.is_way_free(cspace, stepped.at(t), stepped.at(past_t)))
            {
                return Some(stepped);
            }
        }
        None
    }

    /// Whether nothing is in the mover's way on a straight move between two translations, which
    /// must differ. It checks one leg of a sidestep, and so takes no sidesteps of its own.
    fn is_way_free(&self, cspace: &CSpace<'_>, from: DVec2, to: DVec2) -> bool {
        let cast = Self::new(self.slop, from, to - from, 1.0);
        !cspace.any_along_ray(from, to - from, 1.0, |obstacle| {
            let entry = cast.entry(obstacle, 1.0);
            entry.is_some_and(|entry| cast.is_in_the_way(cspace, obstacle, entry.t))
        })
    }
}

/// Steps 3 and 4: the contact plane, and where to stop.
impl Cast {
    /// Returns the hit on an obstruction. With `neighbours`, its plane is one that they do not make
    /// internal. Without, it is the obstruction's own, which is enough for a smooth face. The last
    /// resort is the plane at which the ray entered, and that may be internal.
    fn hit_on(&self, obstruction: &Obstruction, neighbours: Option<&CSpace<'_>>) -> CastHit {
        let at = self.at(obstruction.t);
        let slop = &self.slop.at(at);
        let site = neighbours.map(|cspace| TouchSite { cspace, at, heading: self.heading, slop });
        let cone = obstruction.cone.as_ref();
        // Each source of a plane is a fallback for the one before.
        let plane = site
            .and_then(|site| self.surface_plane(&site, cone?))
            .or_else(|| self.opposing_plane(cone?, slop))
            .or_else(|| self.plane_that_bars_sidestep(neighbours?, at, obstruction.sidestep?))
            .unwrap_or(obstruction.entry_plane);
        CastHit { t: obstruction.t, at: self.resting_place(obstruction, slop, plane), plane }
    }

    /// Returns a plane that opposes the cast, from the union of a cone with its neighbours.
    /// `cone` must have been found at `site`. `None` if no side that is tried opposes the cast.
    fn surface_plane(&self, site: &TouchSite<'_>, cone: &Cone) -> Option<ContactPlane> {
        let JoinedCones { union, most_obstructing } = site.join_neighbours(cone);
        let plane_of = |cone: Option<Cone>| self.opposing_plane(&cone?, site.slop);
        // In a dead end the union's sides run back along the path, and neither opposes the cast.
        // Then the plane comes from the one place that is most in the way.
        plane_of(union)
            .or_else(|| plane_of(site.join_at_same_point(most_obstructing)))
            .or_else(|| self.opposing_plane(&most_obstructing, site.slop))
    }

    /// Returns the side of a cone that deflects the mover least, of those that it is heading into.
    /// A side that it closes on only by the rounding of its velocity counts as a second choice.
    /// `None` if it is heading into neither. `slop` is the mover's at the hit.
    #[inline(never)]
    fn opposing_plane(&self, cone: &Cone, slop: &Slop) -> Option<ContactPlane> {
        let opposes_beyond_rounding = |normal: DVec2| {
            let closing = -normal.dot(self.heading);
            // How far a velocity that was meant to be along the side may close on it over the whole
            // cast. It falls to zero for a motion straight at the side, which is never a slide.
            let rounding = slop.own_along(normal) * normal.perp_dot(self.heading).abs();
            closing > SAME_ANGLE && closing * self.speed * self.max_t > rounding
        };
        cone.least_deflecting(opposes_beyond_rounding)
            .or_else(|| cone.least_deflecting(|normal| self.is_opposed_by(normal)))
    }

    /// Whether the mover is heading into a plane with this unit normal, and not along it or away.
    /// Only such a plane can be what stopped it.
    #[inline]
    fn is_opposed_by(&self, normal: DVec2) -> bool {
        normal.dot(self.heading) < -SAME_ANGLE
    }

    /// Returns a face that opposes the cast, and is not touched but is within two sidesteps of
    /// `at`. That is as far as [`Self::is_side_clear`] looks from the path.
    ///
    /// A thin mover may only brush a corner, which then has no plane that opposes it, and yet have
    /// no room to step round. What stops it is the face that takes up that room.
    fn plane_that_bars_sidestep(
        &self,
        cspace: &CSpace<'_>,
        at: DVec2,
        sidestep: f64,
    ) -> Option<ContactPlane> {
        let reach = 2.0 * sidestep;
        let mut plane = None;
        cspace.any_near(at, reach, |obstacle| {
            let (face, _) = obstacle.separating_face(at);
            let is_near =
                face.length > obstacle.error_bound && obstacle.nearest(at).length <= reach;
            if is_near && self.is_opposed_by(face.normal) {
                plane = Some(ContactPlane::of(obstacle, at, face.normal));
            }
            plane.is_some()
        });
        plane
    }

    /// Returns the translation at which to leave the mover, so that it can slide along `plane`.
    fn resting_place(&self, obstruction: &Obstruction, slop: &Slop, plane: ContactPlane) -> DVec2 {
        let &Obstruction { t, error_bound, .. } = obstruction;
        let ContactPlane { normal, height, .. } = plane;
        if slop.may_be_thin(0.0) {
            // A thin mover backs along its path, so that it is surely on this side of the plane.
            let sine = max(-normal.dot(self.heading), MIN_BACK_OFF_SINE);
            let back_off_time = CLEARANCE_ERROR_BOUNDS * error_bound / (sine * self.speed);
            return self.at(max(t - back_off_time, min(self.stepped_at, t)));
        }
        let at = self.at(t);
        let separation = normal.dot(at) - height;
        // Every part along the plane allows this much overlap, whichever the slide meets next.
        let allowed = slop.own_along(normal);
        if separation.abs() <= ON_PLANE_ERROR_BOUNDS * error_bound {
            // Put it on the plane. For a level or upright one this is exact.
            at - normal * separation
        } else if (-slop.upper_bound..-allowed).contains(&separation) {
            // It came past a corner whose slop is coarser than the plane's, and has sunk too far.
            // Lift it to the middle of the overlap that is allowed.
            at - normal * (separation + allowed / 2.0)
        } else {
            at
        }
    }
}

// -------------------------------------------------------------------------------------------------
// The separating axis test
//
// Whether an obstacle that a cast touches is really in its way.
//
// A mover that slides along a floor touches every tile of it, and none of them should stop it. An
// obstacle is *clear* if it has a separating axis for the rest of the cast: a direction along
// which the mover starts beyond the obstacle and stays beyond it.
//
//            ^ axis
//            |         +-------------------    The path goes below the top of B, but by less
//            * - - - - | - - - - - -> end      than a slop. So B is clear, and its left side is
//     -----------------+                       never reported.
//            A         :      B
//
// The path is a segment and the obstacle is convex, so only a few axes need be tried. What is hard
// is an axis along which the two come within a slop, and that depends on the mover:
//
// - A *thick* mover may overlap by a slop, so it glides over internal edges and fits a shaft of
//   its own width. But if it is really heading into the face, it hits.
// - A *thin* mover may not overlap, or it would lose track of which side of a line it is on. It
//   must stay strictly outside, or be leaving on the side that it is on.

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
            // A round corner has an axis in every direction. The best is the one through the mover.
            || obstacle.radius > 0.0 && self.separates(obstacle.nearest(at))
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
    /// A closing speed that is mere rounding counts as none, or a long cast would magnify it.
    #[inline]
    fn motion_along(&self, now: Separation) -> AxisMotion {
        let Separation { normal, length: before_sidestep } = now;
        let start = before_sidestep + self.sidestep * normal.dot(self.left);
        let closing_speed = -normal.dot(self.direction);
        let least = if closing_speed > self.speed_error() {
            start - closing_speed * self.time_left
        } else {
            start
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
