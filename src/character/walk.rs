//! The character's own motion: along the ground, up steps, and through the air.

use super::body::{Body, Stop};
use super::ground;
use super::ground::Gait;
use crate::cspace::ContactPlane;
use crate::math::{max, min, sqrt, taxicab};
use crate::mover::Progress;
use glam::DVec2;

/// How many times a run is put right after it has left the ground at a crest.
const MAX_CRESTS: usize = 4;

/// The slot of each of the first few shapes that stopped a run, and the move that was lost to it.
pub type Bumps = [Option<(u32, DVec2)>; 4];

/// The most parts of a ceiling that a nudge gets past.
const MAX_CORNERS: usize = 8;

pub struct Walk {
    pub velocity: DVec2,
    pub ground: Option<ContactPlane>,
    pub wall: Option<ContactPlane>,
    pub ceiling: Option<ContactPlane>,
    /// Whether it was asked to move across `up`.
    pub has_run: bool,
    pub bumps: Bumps,
    gait: Gait,
    /// What is left of the run, which is signed, and of the rise, which is negative in a fall.
    run: f64,
    rise: f64,
}

impl Walk {
    /// `stood` is the slot and the normal of what it stood on after its last step.
    pub fn take(
        body: &mut Body<'_, '_>,
        gait: Gait,
        velocity: DVec2,
        dt: f64,
        stood: Option<(u32, DVec2)>,
    ) -> Self {
        let (last_ground, ground) = stood.unzip();
        // A part that is only the rounding of the other is none, or a run on a planet would be a jump.
        let part = |axis: DVec2| {
            Some(velocity.dot(axis))
                .filter(|part| part.abs() > Gait::LEEWAY * taxicab(velocity))
                .unwrap_or(0.0)
        };
        let (run, rise) = (part(gait.side()) * dt, part(gait.up) * dt);
        let mut walk = Self {
            velocity,
            ground: None,
            wall: None,
            ceiling: None,
            has_run: run != 0.0,
            bumps: Bumps::default(),
            gait,
            run,
            rise,
        };
        if gait.up == DVec2::ZERO {
            body.slide(velocity * dt, &mut |body, wall, lost| {
                walk.bump(wall, lost);
                body.report(Some(wall));
                walk.velocity -= wall.normal * min(wall.normal.dot(walk.velocity), 0.0);
                walk.wall = Some(wall);
            });
        } else {
            walk.go(
                body,
                ground.filter(|normal| {
                    part(gait.up) <= 0.0 && normal.dot(gait.up) > Gait::LEAST_EDGE_RISE
                }),
            );
        }
        if body.context.around.has_several(body.context.classifier.own) {
            walk.ground = walk.ground.map(|wall| ground::under_middle(body, wall, last_ground).0);
        }
        body.report(walk.ground);
        walk
    }

    fn go(&mut self, body: &mut Body<'_, '_>, mut ground: Option<DVec2>) {
        let is_rising = self.rise > 0.0;
        for _ in 0..2 {
            if let Some(normal) = ground {
                self.ground = self.on_ground(body, normal);
            }
            if self.ground.is_some() {
                break;
            }
            self.ground = self.through_air(body);
            ground = self.ground.map(|wall| wall.normal).filter(|_| self.run != 0.0);
            if ground.is_none() {
                break;
            }
        }
        if self.ground.is_none() && !is_rising && self.rise == 0.0 && ground.is_none() {
            self.ground = ground::drop_to(body, 0.0);
        }
        if self.ground.is_some() {
            self.velocity -= self.gait.up * self.velocity.dot(self.gait.up);
        }
    }

    fn bump(&mut self, wall: ContactPlane, lost: DVec2) {
        if let Some(free) = self.bumps.iter_mut().find(|bump| bump.is_none()) {
            *free = Some((wall.part.shape, lost));
        }
    }

    /// Ends the run, of which some is `left`, if it is into a wall.
    fn stop_at(&mut self, body: &mut Body<'_, '_>, wall: ContactPlane, left: f64) {
        let side = self.gait.side();
        if wall.normal.dot(side) * self.velocity.dot(side) < 0.0 {
            self.bump(wall, side * left);
            self.velocity -= side * self.velocity.dot(side);
        }
        if self.gait.is_ground(-wall.normal) {
            self.ceiling = Some(wall)
        } else {
            self.wall = Some(wall)
        }
        body.report(Some(wall));
    }

    /// The unit vector along a surface that goes the way of `sign` across `up`.
    fn along(&self, normal: DVec2, sign: f64) -> DVec2 {
        -normal.perp() * 1_f64.copysign(sign * normal.dot(self.gait.up))
    }

    /// Runs along the ground, and returns that if it is still on it.
    fn on_ground(&mut self, body: &mut Body<'_, '_>, mut normal: DVec2) -> Option<ContactPlane> {
        let (sign, mut crests) = (self.run, 0);
        let (mut left, mut is_stopped) = (core::mem::take(&mut self.run).abs(), false);
        // Where it last touched the ground, and how far it has been asked to go from there.
        let (mut from, mut asked) = (body.at, left);
        let mut progress = Progress::from(from);
        loop {
            if let Some(Stop { wall, left: share }) = body.go(self.along(normal, sign) * left) {
                if !body.gets_on(&mut progress, wall) {
                    return self.settle(body, from);
                }
                left *= share;
                if ground::holds_up(body, wall) && wall.normal != normal {
                    body.report(Some(wall));
                    (normal, from, asked) = (wall.normal, body.at, left);
                    continue;
                }
                // It may have left the ground at a crest, and a step is measured from there.
                let stopped = body.at;
                let below = self.settle(body, from);
                if below.is_some_and(|below| below.normal.distance_squared(normal) > Gait::LEEWAY)
                    && taxicab(body.at - stopped) > 4.0 * body.slop()
                {
                    (normal, from, asked) =
                        (below.map_or(normal, |below| below.normal), body.at, left);
                    continue;
                }
                if left > 0.0
                    && below.is_some()
                    && let Some((top, gone)) = self.step_up(body, left.copysign(sign))
                {
                    body.report(Some(top));
                    left = max(left - gone, 0.0);
                    (normal, from, asked) = (top.normal, body.at, left);
                    continue;
                }
                self.stop_at(body, wall, left.copysign(sign));
                if below.is_none() || taxicab(body.at - stopped) <= 4.0 * body.slop() {
                    return below;
                }
                is_stopped = true;
            }
            let ground = self.settle(body, from)?;
            // Over a crest it has come down short or long. It goes on or back until it is as far as was asked.
            let (chord, along) = (body.at - from, self.along(ground.normal, sign));
            let ahead = chord.dot(along);
            let more = sqrt(ahead * ahead - chord.dot(chord) + asked * asked) - ahead;
            let has_turned = ground.normal.distance_squared(normal) > Gait::LEEWAY * Gait::LEEWAY;
            if is_stopped
                || !has_turned
                || crests == MAX_CRESTS
                || more.is_nan()
                || more.abs() <= max(4.0 * body.slop(), asked / 256.0)
            {
                return Some(ground);
            }
            (normal, left, crests) = (ground.normal, max(more, -asked / 2.0), crests + 1);
        }
    }

    /// Goes down to the ground, as far as that can have fallen away since the body was on it at `from`.
    fn settle(&self, body: &mut Body<'_, '_>, from: DVec2) -> Option<ContactPlane> {
        let (Gait { up, gradient, step_height, .. }, side, start) =
            (self.gait, self.gait.side(), body.at);
        let gone = start - from;
        let depth = max(gone.dot(up) + gone.dot(side).abs() * gradient, 0.0) + step_height;
        let ground = ground::drop_to(body, depth)?;
        // A slide off a corner on the way down adds nothing to the run. If it cannot be taken back, this is a fall.
        let sign = if gone.dot(side).abs() > body.slop() { gone.dot(side).signum() } else { 0.0 };
        let lurch = |body: &Body<'_, '_>| (body.at - start).dot(side) * sign;
        let allowed =
            step_height * Gait::LEAST_EDGE_RISE * Gait::LEAST_EDGE_RISE + 4.0 * body.slop();
        if lurch(body) > allowed {
            body.go(self.along(ground.normal, -sign) * lurch(body));
            if lurch(body) > allowed {
                body.at = start;
                return None;
            }
            return ground::drop_to(body, depth);
        }
        Some(ground)
    }

    /// Climbs the step in front, if there is one. Returns its top, and how much of the run that took.
    fn step_up(&self, body: &mut Body<'_, '_>, run: f64) -> Option<(ContactPlane, f64)> {
        let (Gait { up, step_height, .. }, slop) = (self.gait, body.slop());
        if step_height == 0.0 {
            return None;
        }
        let (start, highest) = (body.at, body.feet() + step_height + slop);
        // Far enough to get a foot on it, however slow the run, and past a face that is all but upright.
        let stride = max(min(run.abs(), step_height / 4.0), step_height * Gait::LEAST_EDGE_RISE)
            + 4.0 * slop;
        body.go(up * (step_height + slop));
        let lifted = body.at;
        body.go(self.gait.side() * stride.copysign(run));
        let gone = taxicab(body.at - lifted);
        let top = (gone > 2.0 * slop)
            .then(|| body.go(up * ((start - lifted).dot(up) - 4.0 * slop)))
            .flatten()
            .map(|stop| stop.wall);
        let top = top.filter(|&top| top.point.dot(up) <= highest && ground::holds_up(body, top));
        if top.is_none() {
            body.at = start;
        }
        Some((top?, stride))
    }

    /// Flies until the motion is spent, or until it lands on the ground that it returns.
    fn through_air(&mut self, body: &mut Body<'_, '_>) -> Option<ContactPlane> {
        let (up, side, mut last) = (self.gait.up, self.gait.side(), None);
        let (mut by, mut can_nudge) = (side * self.run + up * self.rise, self.gait.nudge > 0.0);
        let is_rising = self.rise > 0.0;
        let mut progress = Progress::from(body.at);
        loop {
            let Stop { wall, left } = body.go(by)?;
            body.gets_on(&mut progress, wall).then_some(())?;
            (self.run, self.rise) = (self.run * left, self.rise * left);
            let is_ceiling = self.gait.is_ground(-wall.normal);
            if !is_rising && let Some(ground) = ground::support(body, wall, last) {
                body.report(Some(ground));
                return Some(ground);
            } else if self.gait.is_ground(wall.normal) {
                // A slope that climbs faster than the jump is run up, and the jump goes on.
                body.report(Some(wall));
                by = self.along(wall.normal, self.run) * self.run.abs();
            } else if is_ceiling && self.rise > 0.0 {
                if core::mem::take(&mut can_nudge) && self.nudge(body) {
                    by = up * self.rise;
                    continue;
                }
                body.report(Some(wall));
                self.velocity -= up * self.velocity.dot(up);
                (self.ceiling, self.rise, by) = (Some(wall), 0.0, side * self.run);
            } else {
                self.stop_at(body, wall, self.run);
                if ground::is_wedge(body, wall, last) {
                    // Two walls that close in above are a ceiling.
                    self.velocity -= up * max(self.velocity.dot(up), 0.0);
                    self.ceiling = Some(ContactPlane { normal: -up, ..wall });
                    return None;
                }
                (self.run, by) = (0.0, self.gait.along_wall(wall.normal, self.rise));
            }
            last = Some((wall, body.at));
        }
    }

    /// Moves sideways by the least that lets it rise past a ceiling, and not against its run.
    fn nudge(&self, body: &mut Body<'_, '_>) -> bool {
        let (start, Gait { up, nudge, .. }, side) = (body.at, self.gait, self.gait.side());
        let offset = |body: &mut Body<'_, '_>, sign: f64| {
            let mut out = 0.0;
            for _ in 0..MAX_CORNERS {
                body.at = start;
                (out <= nudge && body.go(side * (sign * out)).is_none()).then_some(())?;
                if body.go(up * max(self.rise, nudge)).is_none() {
                    return Some(sign * out);
                }
                // On to the end of all that it has met.
                let mut more = 0.0;
                body.for_each_touched(&mut |obstacle, _| {
                    more = max(-obstacle.gap(body.at, side * sign).length, more)
                });
                out += more;
            }
            None
        };
        let signs = [1.0, -1.0].into_iter().filter(|sign| sign * self.run >= 0.0);
        let least = signs
            .filter_map(|sign| offset(body, sign))
            .reduce(|a, b| if b.abs() < a.abs() { b } else { a });
        body.at = start;
        least.is_some_and(|least| body.go(side * least).is_none())
    }
}
