//! Platforms that have moved: the one underfoot carries the character, and any may push it.
//!
//! A platform is already where it ended. So the character has a ghost for each, which is where it would be if it had
//! moved with that platform. The ghost slides back to the character, and if the platform stops it short, the character
//! must come to the ghost. The platforms take turns, and each is solid to the pushes of those after it.
//!
//! Which of the platforms that moved can matter to a character.
//!
//! Which point of a character keeps its place on ground that turns.
//!
//! On a seesaw the character stays upright, so only one point of it can keep its place. That is its foot or, if the foot
//! is round, the centre of that, so that it does not roll. On a planet the game turns the character's shape with the
//! ground, about its origin. Then the origin must keep its place, and the rest follows.
//!
//! The shape that it had in the last step is not stored, but where that touched the ground is. So the two cases are told
//! apart by whether the shape's foot is still there, or has turned as the ground has.

use super::body::{Body, Stop};
use super::filter::Scope;
use super::{Platform, ground};
use crate::composite::{Parts, Proxy, search_near};
use crate::cspace::ContactPlane;
use crate::math::{Rect, heap_sort, max, min, round_up, taxicab, to_f32};
use crate::mover::{Progress, nudge};
use crate::shape::{AsShape, Point, Pose};
use crate::space::{Scene, ShortList};
use glam::DVec2;

/// A character that a platform has pushed this many times, without getting clear of it, is squeezed.
const MAX_PUSHES: usize = 8;

/// What may carry a character.
#[derive(Clone, Copy)]
pub enum Footing {
    /// The shape in a slot.
    On(u32, Foothold),
    /// Whatever is under it.
    Unknown,
    Nothing,
}

pub struct Ride<'a> {
    /// In the order of their slots.
    pub platforms: &'a [Moving],
    /// The character's shift before they moved.
    pub start: DVec2,
    pub footing: Footing,
    pub is_rising: bool,
}

impl<'a> Ride<'a> {
    /// Moves the character with its ground, and says whether that is one of the platforms.
    pub fn carry(&self, body: &mut Body<'a, '_>) -> bool {
        let carrier = match self.footing {
            Footing::On(slot, _) => self.platforms.iter().find(|platform| platform.slot == slot),
            Footing::Unknown => self.underfoot(body),
            Footing::Nothing => None,
        };
        carrier.inspect(|platform| self.drag(body, self.step_of(body, platform))).is_some()
    }

    fn drag(&self, body: &mut Body<'a, '_>, step: DVec2) {
        body.scope = Scope::Without(self.platforms);
        body.focus([-step.abs(), step.abs()], step.length());
        body.slide(step, &mut |body, stop, _| body.report(Some(stop)));
        body.report(None);
    }

    /// The platform that is nearest to the middle of the foot, unless still ground is.
    fn underfoot(&self, body: &mut Body<'a, '_>) -> Option<&'a Moving> {
        let (at, mut best) = (body.at, None::<(&Moving, ground::Rank)>);
        for platform in self.platforms {
            let dip = self.place_ghost(body, platform);
            let rank = dip.and_then(|dip| ground::rank_below(body, dip));
            if let Some(rank) = rank.filter(|rank| best.is_none_or(|best| rank.beats(best.1))) {
                best = Some((platform, rank));
            }
        }
        (body.at, body.scope) = (at, Scope::Without(self.platforms));
        let (platform, rank) = best?;
        body.focus([DVec2::ZERO; 2], 0.0);
        ground::rank_below(body, 0.0).is_none_or(|still| rank.beats(still)).then_some(platform)
    }

    fn step_of(&self, body: &Body<'_, '_>, platform: &Moving) -> DVec2 {
        let anchor = match self.footing {
            // All points of one that does not turn go the same way.
            _ if platform.turn() == 0.0 => DVec2::ZERO,
            Footing::On(slot, foothold) if slot == platform.slot => {
                foothold.anchor(body.mover.source, platform.rotation())
            }
            _ => body.mover.source.bounds().core.center().as_dvec2(),
        };
        platform.carries(body.mover.base + self.start + anchor)
    }

    /// Puts the body at its ghost, alone with the platform and out of it. The character does not turn, so its corners may
    /// have dipped in. Returns by how much, or `None` if it is buried there.
    fn place_ghost(&self, body: &mut Body<'a, '_>, platform: &Moving) -> Option<f64> {
        let (mover, size) = (body.mover, body.mover.source.bounds().diagonal());
        let (dip, step) = (min(platform.turn(), 1.0) * size, self.step_of(body, platform));
        (body.at, body.scope, body.allowance) =
            (self.start + step, Scope::Only(platform.slot), dip);
        let reach = step.abs() + dip;
        body.focus([-reach, reach], reach.length());
        let (surfaces, limit) = (body.surfaces(), size + mover.rounding_way(body.at));
        let (colliders, cache) = body.context.around.split(&surfaces);
        let is_free = |position| mover.is_free(position, colliders);
        body.allowance = 0.0;
        if !is_free(to_f32(mover.base + body.at)) {
            let free = nudge(mover, body.at, limit, colliders, cache, &is_free)?;
            body.at = free.as_dvec2() - mover.base;
        }
        Some(dip)
    }

    /// Lets each platform push. False if the character is crushed.
    pub fn push(&self, body: &mut Body<'a, '_>) -> bool {
        let is_whole = (0..self.platforms.len()).all(|turn| self.push_by(body, turn));
        for platform in self.platforms {
            body.scope = Scope::Only(platform.slot);
            body.report_from(self.start + self.step_of(body, platform));
        }
        body.scope = Scope::All;
        body.context.around.cache.clear();
        is_whole
    }

    fn push_by(&self, body: &mut Body<'a, '_>, turn: usize) -> bool {
        let (platform, at) = (&self.platforms[turn], body.at);
        let is_placed = self.place_ghost(body, platform).is_some();
        let was_passing = body.surfaces().is_passing;
        let mut ghost = core::mem::replace(&mut body.at, at);
        if !is_placed {
            return true;
        }
        // A one-way platform that sinks does not catch again what is dropping through it.
        let up = body.context.gait.up;
        let sinks = min(self.step_of(body, platform).dot(up), 0.0);
        if was_passing && !self.is_rising && sinks < 0.0 && !body.surfaces().is_passing {
            self.drag(body, up * sinks);
            return true;
        }
        for _ in 0..MAX_PUSHES {
            body.scope = Scope::Only(platform.slot);
            let Some((wall, is_solid)) = slide_ghost(body, &mut ghost) else { return true };
            body.scope = Scope::Without(&self.platforms[turn..]);
            let has_yielded = shove(body, ghost - body.at);
            body.report(Some(wall));
            if !has_yielded || taxicab(ghost - body.at) <= body.slop() {
                return has_yielded || !is_solid;
            }
        }
        body.scope = Scope::Only(platform.slot);
        slide_ghost(body, &mut ghost).is_none_or(|(_, is_solid)| !is_solid)
    }
}

/// Slides a ghost towards the body. If that falls short, returns the first wall in the way, and whether it is solid.
fn slide_ghost(body: &mut Body<'_, '_>, ghost: &mut DVec2) -> Option<(ContactPlane, bool)> {
    let (at, mut first) = (core::mem::replace(&mut body.at, *ghost), None);
    let by = at - *ghost;
    body.focus([-by.abs(), by.abs()], by.length());
    body.slide(by, &mut |body, wall, _| first = first.or(Some((wall, !body.is_one_way(wall)))));
    *ghost = core::mem::replace(&mut body.at, at);
    first.filter(|_| (*ghost - at).abs().max_element() > body.slop() / 8.0)
}

/// Moves the character as far along a push as that asks, sliding aside if it must. False if it cannot.
fn shove(body: &mut Body<'_, '_>, push: DVec2) -> bool {
    let (length, start) = (push.length(), body.at);
    let (away, mut by) = (push / length, push);
    body.focus([-push.abs(), push.abs()], length / LEAST_ESCAPE);
    let mut progress = Progress::from(start);
    loop {
        let Some(Stop { wall, .. }) = body.go(by) else { return true };
        body.report(Some(wall));
        let (left, along) = (length - (body.at - start).dot(away), wall.normal.perp());
        let can_escape = along.dot(away).abs() >= LEAST_ESCAPE && body.gets_on(&mut progress, wall);
        if left <= body.slop() || !can_escape {
            return left <= body.slop();
        }
        by = along * (left / along.dot(away));
    }
}

/// A push slides along a wall only if at least this share of the slide is away from the platform.
pub const LEAST_ESCAPE: f64 = 0.25;

/// A platform that is in the space and has finite poses.
#[derive(Clone, Copy, Default)]
pub struct Moving {
    pub slot: u32,
    from: Pose,
    to: Pose,
    /// The box around where it was and where it is.
    pub swept: Rect,
    /// At least how far any point of it went.
    reach: f64,
}

/// Gives the platforms whose boxes overlap one, and maybe more.
pub type Source<'a> = &'a dyn Fn(Rect, &mut dyn FnMut(Moving));

impl Moving {
    #[inline]
    pub fn new(scene: &Scene, &Platform { handle, from, to }: &Platform) -> Option<Self> {
        let is_finite = |pose: Pose| pose.translation().is_finite() && pose.angle().is_finite();
        let slot = scene.find(handle).filter(|_| is_finite(from) && is_finite(to))?;
        let now @ Rect { min, max: high } = scene.slot(slot).shape.as_shape().outer_rect()?;
        let (mut swept, mut reach) = (now, 0.0);
        let corners = [min, high, min.with_x(high.x), min.with_y(high.y)];
        for corner in &corners[..if from.angle() == to.angle() { 2 } else { 4 }] {
            let back = displacement(to, from, corner.as_dvec2());
            swept = swept.union(Rect::around(&[to_f32(corner.as_dvec2() + back)]));
            reach = max(taxicab(back), reach);
        }
        Some(Self { slot, from, to, swept, reach })
    }

    /// How far a point goes if it is fixed to the platform.
    pub fn carries(&self, point: DVec2) -> DVec2 {
        displacement(self.from, self.to, point)
    }

    /// How far the point of it that is now at a place has come.
    pub fn brought(&self, point: Point) -> DVec2 {
        -displacement(self.to, self.from, point.as_dvec2())
    }

    /// Its turn, as a unit complex number.
    pub fn rotation(&self) -> DVec2 {
        self.to.turn(self.from.turn(DVec2::X) * DVec2::new(1.0, -1.0))
    }

    pub fn turn(&self) -> f64 {
        (f64::from(self.to.angle()) - f64::from(self.from.angle())).abs()
    }
}

fn displacement(from: Pose, to: Pose, point: DVec2) -> DVec2 {
    let step = to.translation().as_dvec2() - from.translation().as_dvec2();
    if from.angle() == to.angle() {
        return step;
    }
    let (arm, x_axis) = (point - from.translation().as_dvec2(), from.turn(DVec2::X));
    step + to.turn(DVec2::new(x_axis.dot(arm), x_axis.perp_dot(arm))) - arm
}

/// The platforms that a body can meet on its ride, in the order of their slots.
pub fn near(body: Rect, source: Source<'_>) -> ShortList<Moving> {
    let mut margin =
        taxicab(body.max.as_dvec2() - body.min.as_dvec2()) + body.rounding(Point::ZERO);
    loop {
        let (mut list, mut reach) = (ShortList::default(), 0.0);
        let region = body.inflated(round_up(margin));
        source(region, &mut |moving| {
            if moving.swept.overlaps(region) {
                list.push(moving);
                reach = max(moving.reach / LEAST_ESCAPE, reach);
            }
        });
        if reach <= margin {
            heap_sort(list.as_mut_slice(), |a, b| a.slot < b.slot);
            return list;
        }
        // A fast one may take it to others.
        margin = 2.0 * reach;
    }
}

/// Where a character touched the ground in its last step.
#[derive(Clone, Copy)]
pub struct Foothold {
    /// From the character's position.
    pub foot: DVec2,
    /// The ground's, there.
    pub normal: DVec2,
}

/// How a foothold suits a shape.
struct Fit {
    /// Zero if the shape's surface passes through the foot, facing the ground.
    error: f64,
    /// The radius of the shape's part there.
    radius: f64,
}

impl Foothold {
    /// The point of a shape, from its position, that ground carries when it turns by a `rotation`, as a unit complex number.
    pub fn anchor(self, shape: Proxy<'_>, rotation: DVec2) -> DVec2 {
        let turned =
            Self { foot: rotation.rotate(self.foot), normal: rotation.rotate(self.normal) };
        let upright = self.fit(shape);
        if turned.fit(shape).error < upright.error {
            DVec2::ZERO
        } else {
            self.foot + self.normal * upright.radius
        }
    }

    fn fit(self, shape: Proxy<'_>) -> Fit {
        let mut best = Fit { error: f64::INFINITY, radius: 0.0 };
        let foot = [to_f32(self.foot)];
        search_near(Proxy::sharp(&foot), DVec2::ZERO, &shape, f64::INFINITY, &mut |pair, _| {
            let radius = pair.radius_sum();
            // Moved in by the radius, the foot should be on the part's core, and as low as any of that.
            let core = pair.translated_by(self.normal * radius);
            let error = core.axis().separation.abs() + core.along(-self.normal).separation.abs();
            (error < best.error).then(|| {
                best = Fit { error, radius };
                error
            })
        });
        best
    }
}
