//! Finds what first stands in the way of a straight move: a ray against rings.
//!
//! A ring is clear if some axis keeps it from the mover all along the cast. A shape with width may overlap by a slop
//! along that axis, so it glides over seams and fits a shaft of its own width. One that is thin in any direction may
//! not, or it would lose track of which side of a line it is on. It passes what it only touches by a sidestep: it goes
//! on a slop to the left or the right of its path. That step is itself cast, so it crosses nothing.

use super::cone::{Cone, ContactPlane, SAME_ANGLE, Touch};
use super::gather::CSpace;
use super::obstacle::{CObstacle, Separation};
use super::tolerances::{CLEARANCE, MAX_SLOP_ERROR_BOUNDS, SLOP_ULPS, Slop};
use crate::composite::PartId;
use crate::convex::RELATIVE_ERROR;
use crate::math::{heap_sort, is_greater, max, min, pow2, sqrt};
use alloc::vec::Vec;
use glam::DVec2;

/// Far less than this is no motion in any `f32`, and its square would underflow.
pub const LEAST_STEP: f64 = pow2(-200);

/// How many slops before a touch a thin shape steps aside.
const RUN_UP: f64 = 8.0;

/// At a shallower angle than this, a thin shape does not back off by all of its clearance.
const SHALLOWEST: f64 = 1.0 / 64.0;

/// A mover that is shifted by `from + direction * t`, for `t` from `t` to `max_t`.
#[derive(Clone, Copy)]
pub struct Cast {
    from: DVec2,
    direction: DVec2,
    speed: f64,
    heading: DVec2,
    /// How far it has come.
    t: f64,
    max_t: f64,
    /// How far it has stepped to its left, and when.
    aside: f64,
    stepped_at: f64,
    may_sidestep: bool,
    slop: Slop,
}

#[derive(Clone, Copy)]
pub struct CastHit {
    pub t: f64,
    /// How far the mover is shifted then.
    pub at: DVec2,
    pub plane: ContactPlane,
}

/// Where the cast meets a ring that is not clear.
#[derive(Clone, Copy)]
struct Meeting {
    t: f64,
    id: PartId,
    cone: Option<Cone>,
    /// The ring's own, for a cone that is too small to tell.
    plane: ContactPlane,
    error_bound: f64,
    /// The length of a sidestep, if this ring alone leaves one open.
    sidestep: Option<f64>,
}

impl Cast {
    /// The direction is not zero.
    pub fn new(slop: Slop, from: DVec2, direction: DVec2, max_t: f64) -> Self {
        let speed = sqrt(direction.dot(direction));
        let slop =
            slop.towards(from + direction * min(max_t, f64::from(f32::MAX) / speed)).at(from);
        let heading = direction / speed;
        Self {
            from,
            direction,
            speed,
            heading,
            t: 0.0,
            max_t,
            aside: 0.0,
            stepped_at: 0.0,
            may_sidestep: true,
            slop,
        }
    }

    /// The same, for a shape that may not step round anything.
    pub fn without_sidesteps(self) -> Self {
        Self { may_sidestep: false, ..self }
    }

    fn at(&self, t: f64) -> DVec2 {
        let on_path = self.from + self.direction * t;
        if self.aside == 0.0 { on_path } else { on_path + self.heading.perp() * self.aside }
    }

    /// Goes on to the first thing that blocks. Its wall is one of the surface of all the rings.
    pub fn first_hit(&mut self, cspace: &CSpace<'_>) -> Option<CastHit> {
        // A third sidestep with no headway would be back to where the first was.
        let (mut steps, mut farthest) = (0, -1.0);
        loop {
            let mut first: Option<Meeting> = None;
            cspace.along(self.at(self.t), self.direction, self.max_t - self.t, &mut |obstacle| {
                let best = first.as_ref().map(|first| (first.t, first.id));
                let (t, normal) = self.entry(obstacle, best.map_or(self.max_t, |best| best.0))?;
                (best.is_none_or(|best| (t, obstacle.id) < best)
                    && self.blocks(cspace, obstacle, t))
                .then(|| {
                    first = Some(self.meeting(cspace, obstacle, t, normal));
                    t - self.t
                })
            });
            let first = first.as_ref()?;
            steps = if first.t > farthest { 1 } else { steps + 1 };
            (self.t, farthest) = (first.t, max(farthest, first.t));
            self.slop = self.slop.at(self.at(self.t));
            if !first.sidestep.is_some_and(|length| steps <= 2 && self.sidestep(cspace, length)) {
                return Some(self.block(first, Some(cspace)));
            }
        }
    }

    /// The blocks from here on, the soonest first, for as long as each is a smooth face of a whole part. Such a face
    /// is on the surface whatever is beside it, so passing one changes none of the others. A grid must give cells.
    ///
    /// It looks as far ahead as it has come, and the mover's `size` more, so the work follows what is really passed.
    pub fn plain_hits(&self, cspace: &CSpace<'_>, size: f64) -> Vec<CastHit> {
        let (mut blocks, mut latest) =
            (Vec::new(), min(2.0 * self.t + size / self.speed, self.max_t));
        cspace.along(self.at(self.t), self.direction, latest - self.t, &mut |obstacle| {
            let (t, normal) =
                self.entry(obstacle, latest).filter(|&(t, _)| self.blocks(cspace, obstacle, t))?;
            let meeting = self.meeting(cspace, obstacle, t, normal);
            if meeting.sidestep.is_none() && meeting.cone.is_some_and(|cone| cone.is_face()) {
                blocks.push(self.block(&meeting, None));
                return None;
            }
            latest = min(t, latest);
            Some(latest - self.t)
        });
        blocks.retain(|block| block.t < latest);
        heap_sort(&mut blocks, |a, b| (a.t, a.plane.part) < (b.t, b.plane.part));
        blocks
    }

    /// When the cast meets a ring, if that is by about `latest`, and with what normal.
    fn entry(&self, obstacle: &CObstacle<'_>, latest: f64) -> Option<(f64, DVec2)> {
        let tie = 4.0 * obstacle.error_bound / self.speed;
        let (time, normal) =
            obstacle.entry(self.at(self.t), self.direction, latest - self.t + tie)?;
        Some((min(self.t + time, self.max_t), normal))
    }

    /// Whether a ring that it meets at `t` is in the way, as seen both from here and from there.
    fn blocks(&self, cspace: &CSpace<'_>, obstacle: &CObstacle<'_>, t: f64) -> bool {
        !(self.is_clear(cspace, obstacle, &self.slop, self.t, 0.0)
            || t > self.t && self.is_clear(cspace, obstacle, &self.slop.at(self.at(t)), t, 0.0))
    }

    fn meeting(
        &self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        t: f64,
        normal: DVec2,
    ) -> Meeting {
        let (at, heading) = (self.at(t), self.heading);
        let slop = &self.slop.at(at);
        let sidestep = (self.may_sidestep && slop.may_be_thin(0.0))
            .then(|| slop.along(obstacle, heading.perp()).0);
        // With some to spare, since an earlier sidestep can leave the path just that far from a corner.
        let opens = |aside: f64| {
            aside != self.aside
                && self.is_clear(cspace, obstacle, slop, t, aside * 0.875 - self.aside)
        };
        Meeting {
            t,
            id: obstacle.id,
            cone: Touch { cspace, at, heading, slop }.cone(obstacle),
            plane: ContactPlane::of(obstacle, at, normal),
            error_bound: obstacle.error_bound,
            sidestep: sidestep.filter(|&length| opens(length) || opens(-length)),
        }
    }

    /// Whether a ring keeps apart from the mover from time `t` on, if that first steps `aside` to its left.
    fn is_clear(
        &self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        slop: &Slop,
        t: f64,
        aside: f64,
    ) -> bool {
        let (at, left, error_bound) = (self.at(t), self.heading.perp(), obstacle.error_bound);
        let most = max(slop.most, MAX_SLOP_ERROR_BOUNDS * error_bound);
        // For an axis along which it comes within a slop.
        let grazes = |axis: Separation, gap: f64, least_gap: f64| {
            let closing = -axis.normal.dot(self.direction);
            let is_closing = closing > RELATIVE_ERROR * self.speed;
            let (slop, is_thin) = slop.allowed(obstacle, axis.normal);
            let opposite_gap = || obstacle.gap(at, -axis.normal).length;
            let is_open = || {
                cspace.is_open(
                    obstacle,
                    at,
                    axis.normal,
                    obstacle.point(at, obstacle.nearest(at).normal),
                )
            };
            if is_thin {
                // It leaves, or has stepped clear, on the side that it was on.
                // Only what touches now gets the benefit of the doubt, or it could leave through an end.
                let touches = || obstacle.nearest(at).length <= error_bound / 2.0;
                let leaves = closing < -RELATIVE_ERROR * self.speed
                    && gap >= -error_bound
                    && (aside != 0.0 || touches());
                // A sidestep is no way round if it gets clear only by going through the part.
                let is_on_this_side = match aside {
                    0.0 => opposite_gap() <= error_bound / 2.0,
                    _ => closing >= -RELATIVE_ERROR * self.speed || axis.length > 0.0 || touches(),
                };
                // The sidestep is itself cast, so only a touch can lead into a fill.
                (leaves || least_gap > error_bound / 2.0)
                    && is_on_this_side
                    && (gap > error_bound / 2.0 || is_open())
            } else {
                // It leaves, or slides along: all that the cast ever closes is rounding.
                let slides = closing * self.max_t <= slop * axis.normal.dot(left).abs();
                least_gap >= -slop
                    && (!is_closing || slides || least_gap > error_bound / 2.0)
                    && (obstacle.own_edge.is_none() || opposite_gap() < -slop || is_open())
                    && !cspace.is_at_own_seam(obstacle, at, axis.normal, slop)
            }
        };
        let keeps_apart = |axis: Separation| {
            let (gap, closing) =
                (axis.length + aside * axis.normal.dot(left), -axis.normal.dot(self.direction));
            let least_gap = if closing > RELATIVE_ERROR * self.speed {
                gap - closing * (self.max_t - t)
            } else {
                gap
            };
            least_gap >= -most
                && (least_gap > error_bound / 2.0 && aside == 0.0 || grazes(axis, gap, least_gap))
        };
        // The end of a line is no face, and nor is a round corner.
        let along = obstacle.corners[0].normal.perp();
        let others =
            &[left, -left, along, -along][..if obstacle.corners.len() == 2 { 4 } else { 2 }];
        obstacle.faces().iter().any(|face| keeps_apart(obstacle.face_gap(face, at)))
            || others.iter().any(|&normal| keeps_apart(obstacle.gap(at, normal)))
            || obstacle.radius > 0.0 && keeps_apart(obstacle.nearest(at))
    }

    /// Steps to a side on which every ring that is near is clear, if the way there is free. The upper is
    /// preferred, as it is in a mirror.
    fn sidestep(&mut self, cspace: &CSpace<'_>, length: f64) -> bool {
        let (left, at) = (self.heading.perp(), self.at(self.t));
        let upper = if is_greater([left.y, left.x], [0.0; 2], 0.0) { length } else { -length };
        for aside in [upper, -upper] {
            let (step, mut is_open) = (aside - self.aside, aside != self.aside);
            let reach = step.abs() + length;
            cspace.near(at, reach, &mut |obstacle| {
                is_open = is_open
                    && (obstacle.nearest(at).length > reach
                        || self.is_clear(cspace, obstacle, &self.slop, self.t, step));
                (!is_open).then_some(-1.0)
            });
            // Step early enough to go round a corner. With a wall at its back, it steps forwards as well.
            let early = max(self.t - RUN_UP * length / self.speed, self.stepped_at);
            for t in [early, min(early + length / self.speed, self.max_t)] {
                let stepped = Self { aside, t, stepped_at: t, ..*self };
                let passed = min(self.t + length / self.speed, self.max_t);
                if is_open
                    && self.is_free(cspace, self.at(early), stepped.at(t))
                    && (passed <= t || self.is_free(cspace, stepped.at(t), stepped.at(passed)))
                {
                    *self = stepped;
                    return true;
                }
            }
        }
        false
    }

    /// Whether nothing is met on a short straight way.
    fn is_free(&self, cspace: &CSpace<'_>, from: DVec2, to: DVec2) -> bool {
        let (cast, mut is_free) = (Self::new(self.slop, from, to - from, 1.0), true);
        cspace.along(from, to - from, 1.0, &mut |obstacle| {
            cast.entry(obstacle, 1.0).filter(|&(t, _)| cast.blocks(cspace, obstacle, t))?;
            is_free = false;
            Some(-1.0)
        });
        is_free
    }

    /// Where the cast ends if nothing blocks it.
    pub fn end(&self) -> DVec2 {
        self.at(self.max_t)
    }

    /// The straight step from there back onto its path, if it has stepped aside.
    pub fn step_back(&self) -> Option<Self> {
        let step = self.end_of_path() - self.end();
        (step != DVec2::ZERO)
            .then(|| Self::new(self.slop, self.end(), step, 1.0).without_sidesteps())
    }

    pub fn end_of_path(&self) -> DVec2 {
        self.from + self.direction * self.max_t
    }

    /// The block at a meeting, with a wall that none of the `neighbours` hides.
    fn block(&self, meeting: &Meeting, neighbours: Option<&CSpace<'_>>) -> CastHit {
        let (at, heading) = (self.at(meeting.t), self.heading);
        let slop = &self.slop.at(at);
        let hinders = |normal: DVec2| {
            let (closing, rounding) =
                (-normal.dot(heading), normal.abs().dot(slop.ulps()) * SLOP_ULPS);
            closing > SAME_ANGLE
                && closing * self.speed * self.max_t > rounding * normal.perp_dot(heading).abs()
        };
        let gentlest = |cone: Cone| {
            cone.gentlest(&hinders)
                .or_else(|| cone.gentlest(&|normal| normal.dot(heading) < -SAME_ANGLE))
        };
        let on_surface = meeting.cone.as_ref().zip(neighbours).and_then(|(cone, cspace)| {
            let touch = Touch { cspace, at, heading, slop };
            let (whole, squarest) = touch.with_neighbours(cone);
            // In a dead end neither side is in the way. The parts at one point of it still have a surface.
            whole.and_then(gentlest).or_else(|| {
                touch
                    .with_those_at_its_point(squarest)
                    .and_then(gentlest)
                    .or_else(|| gentlest(squarest))
            })
        });
        let plane = on_surface
            .or_else(|| gentlest(meeting.cone?))
            .or_else(|| self.wall_within(meeting.sidestep?, at, neighbours?))
            .unwrap_or(meeting.plane);
        CastHit { t: meeting.t, at: self.resting_place(meeting, slop, plane), plane }
    }

    /// A wall that opposes the cast from within a sidestep of a place. Where a thin mover only brushes a part and cannot
    /// step round it, this is what leaves it no room.
    fn wall_within(&self, sidestep: f64, at: DVec2, cspace: &CSpace<'_>) -> Option<ContactPlane> {
        let mut plane = None;
        cspace.near(at, 2.0 * sidestep, &mut |obstacle| {
            let (face, _) = obstacle.face_of(at);
            let is_near =
                face.length > obstacle.error_bound && obstacle.nearest(at).length <= 2.0 * sidestep;
            (is_near && face.normal.dot(self.heading) < -SAME_ANGLE).then(|| {
                plane = Some(ContactPlane::of(obstacle, at, face.normal));
                -1.0
            })
        });
        plane
    }

    /// Where to leave the mover at a meeting, so that it can slide along the wall.
    fn resting_place(
        &self,
        meeting: &Meeting,
        slop: &Slop,
        ContactPlane { normal, height, .. }: ContactPlane,
    ) -> DVec2 {
        let &Meeting { t, error_bound, .. } = meeting;
        if slop.may_be_thin(0.0) {
            let back =
                CLEARANCE * error_bound / (max(-normal.dot(self.heading), SHALLOWEST) * self.speed);
            return self.at(max(t - back, min(self.stepped_at, t)));
        }
        let at = self.at(t);
        // Every part of the wall allows this much overlap, whichever of them the slide meets next.
        let allowed = normal.abs().dot(slop.ulps()) * SLOP_ULPS;
        match normal.dot(at) - height {
            // On the face itself. Against a level or upright one this is exact.
            gap if gap.abs() <= 4.0 * error_bound => at - normal * gap,
            // Past a corner whose slop is coarser than the wall's, it may have sunk in too far.
            gap if (-slop.most..-allowed).contains(&gap) => at - normal * (gap + allowed / 2.0),
            _ => at,
        }
    }
}
