//! Moves a mover in a straight line until the level stops it, with no ghost collisions.
//!
//! In configuration space this is a ray against obstacles, and the simple algorithm takes the first
//! that the ray enters. That would stop a mover at every tile that it slides along, and could
//! report the normal of an internal edge. So [`Cast::first_hit`] takes four steps:
//!
//! 1. It finds the first obstacle that the ray enters and that is not *clear*. One is clear if the
//!    mover only grazes it or leaves it, as a [`SeparatingAxisTest`] decides.
//! 2. If the mover is thin, it tries a sidestep, and on success goes back to step 1. If it has no
//!    room for one, but only runs along a face that it lies on, it ignores that face and goes back.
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

use super::cone::{Cone, ContactPlane, TouchSite};
use super::gather::CSpace;
use super::obstacle::CObstacle;
use super::separating_axis::SeparatingAxisTest;
use super::tolerances::{
    BEHIND_FACE_SLOPS, CLEARANCE_ERROR_BOUNDS, MIN_BACK_OFF_SINE, ON_PLANE_ERROR_BOUNDS,
    SAME_ANGLE, SHALLOW_CORNER_RATIO, SIDESTEP_RUN_UP_SLOPS, SIDESTEP_TRIAL_SHARE, Slop,
    TIE_ERROR_BOUNDS,
};
use crate::composite::PartId;
use crate::convex::{RELATIVE_ERROR, RayEntry};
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
    /// Whether a thin mover has found no room to step off a face that it lies along.
    stays_flush: bool,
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
            stays_flush: false,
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
            if has_stepped_round {
                continue;
            }
            if !self.runs_along(obstruction) {
                return Some(self.hit_on(obstruction, Some(cspace)));
            }
            self.stays_flush = true;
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
            let obstruction = self.obstruction(cspace, obstacle, entry);
            if self.stays_flush && self.runs_along(&obstruction) {
                return None;
            }
            first = Some(obstruction);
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

    /// Whether an obstruction is a face that a thin mover lies on already, and only runs along.
    ///
    /// The mover steps off such a face if it can, so as to pass the next part's corner. If it has
    /// no room for that, it stays on the face, which is not in its way.
    fn runs_along(&self, obstruction: &Obstruction) -> bool {
        let is_parallel = |cone: Cone| {
            let normal = cone.low.plane.normal;
            cone.is_smooth() && !self.is_closing_on(normal) && !self.is_closing_on(-normal)
        };
        obstruction.sidestep.is_some()
            && obstruction.t == self.t
            && obstruction.cone.is_some_and(is_parallel)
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
        let union = site.join_neighbours(cone);
        // In a dead end the union's sides run back along the path, and neither opposes the cast.
        let plane = union
            .and_then(|union| self.opposing_plane(&union, site.slop))
            .or_else(|| site.dead_end_plane())
            // A face can stop a mover that meets it at under `SAME_ANGLE`, which both of those
            // take for parallel.
            .or_else(|| union?.least_deflecting(|normal| self.is_closing_on(normal)))?;
        if union.is_some_and(|union| union.is_smooth()) {
            return Some(plane);
        }
        Some(self.face_that_covers(site, plane).unwrap_or(plane))
    }

    /// Returns the deepest face that opposes the cast, and that covers `plane` around the mover.
    ///
    /// A mover, `*`, may be sunk in a face by up to a slop. It can then touch a second face that is
    /// buried just under the first. If the two are nearly parallel, the second reaches the surface
    /// only far away, at `+`, and is no true contact plane where the mover is.
    ///
    /// ```text
    ///                               _.--''
    ///     ---------------------+-''--------   the face that covers
    ///              *  _.. - ''
    ///        _.. - ''    `plane`
    /// ```
    fn face_that_covers(&self, site: &TouchSite<'_>, plane: ContactPlane) -> Option<ContactPlane> {
        let TouchSite { cspace, at, slop, .. } = *site;
        let separation = plane.normal.dot(at) - plane.height;
        let reach = BEHIND_FACE_SLOPS * slop.own_along(plane.normal);
        let mut least = min(separation, 0.0);
        let mut covering = None;
        cspace.near(at, 0.0, |obstacle| {
            let (face, _) = obstacle.separating_face(at);
            let sine = face.normal.perp_dot(plane.normal).abs();
            let crosses_out_of_reach = separation - face.length > sine * reach;
            let is_shallow = face.normal.dot(plane.normal) > 0.0
                && (SAME_ANGLE..1.0 / SHALLOW_CORNER_RATIO).contains(&sine);
            let covers = obstacle.radius == 0.0 && is_shallow && crosses_out_of_reach;
            if covers && face.length < least && self.is_opposed_by(face.normal) {
                least = face.length;
                covering = Some(ContactPlane::of(obstacle, at, face.normal));
            }
            None
        });
        covering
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

    /// Whether the mover closes on a plane with this unit normal by more than the rounding of
    /// `f64`. That takes a far smaller angle than [`Self::is_opposed_by`] does.
    fn is_closing_on(&self, normal: DVec2) -> bool {
        normal.dot(self.heading) < -RELATIVE_ERROR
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
