//! Platforms that have moved: the one underfoot carries the character, and any may push it.
//!
//! A platform is already where it ended. So the character starts from where it would be if it had moved with the
//! platform, and goes back to where it is. If the platform is in the way of that, it has run into the character.

use super::super::rounding::way_out;
use super::body::{Body, MAX_SLIDES, Stop};
use super::filter::Scope;
use super::surface::Platform;
use crate::broad::{Handle, Scene};
use crate::float::{min, sqrt};
use crate::query::surface::Wall;
use crate::shape::{Parts, Pose};
use glam::DVec2;

/// A push slides along a wall only if at least this share of the slide is away from the platform.
const LEAST_ESCAPE: f64 = 0.25;

/// The platforms that are in the space and have finite poses, each with its slot.
pub fn valid<'a>(
    scene: &'a Scene,
    moved: &'a [Platform],
) -> impl Iterator<Item = (u32, &'a Platform)> {
    let is_finite = |pose: Pose| pose.translation().is_finite() && pose.angle().is_finite();
    let finite =
        moved.iter().filter(move |platform| is_finite(platform.from) && is_finite(platform.to));
    finite.filter_map(|platform| Some((scene.find(platform.handle)?, platform)))
}

/// How far a point goes if it is fixed to a frame that goes from one pose to another.
pub fn displacement(from: Pose, to: Pose, point: DVec2) -> DVec2 {
    let (arm, step) = (
        point - from.translation().as_dvec2(),
        to.translation().as_dvec2() - from.translation().as_dvec2(),
    );
    if from.angle() == to.angle() {
        return step;
    }
    let x_axis = from.turn(DVec2::X);
    step + to.turn(DVec2::new(x_axis.dot(arm), x_axis.perp_dot(arm))) - arm
}

/// `rider` is what the character stands on, and where from its position. Returns whether it is crushed.
pub fn platforms<'a>(
    body: &mut Body<'a, '_>,
    moved: &'a [Platform],
    rider: Option<(Handle, DVec2)>,
) -> bool {
    let (start, base, scene, bounds) =
        (body.at, body.mover.base, body.context.around.scene, body.mover.source.bounds());
    let step_of = |platform: &Platform| {
        let anchor = rider
            .filter(|rider| rider.0 == platform.handle)
            .map_or(bounds.core.center().as_dvec2(), |rider| rider.1);
        displacement(platform.from, platform.to, base + start + anchor)
    };
    let carrier = valid(scene, moved)
        .find(|(_, platform)| rider.is_some_and(|rider| rider.0 == platform.handle));
    if let Some((_, platform)) = carrier {
        let step = step_of(platform);
        body.scope = Scope::Still(moved);
        body.focus([-step.abs(), step.abs()], step.length());
        body.slide(step, &mut |body, wall| body.report(Some(wall)));
    }

    // One that is pushed into another platform pushes back on the second round, and a third shows a squeeze.
    let (mut is_crushed, mut is_pushed) = (false, true);
    for round in 0..4 {
        if !core::mem::take(&mut is_pushed) || is_crushed {
            break;
        }
        for (slot, platform) in valid(scene, moved) {
            // The character does not turn with it, so its corners may dip in by this much.
            let dip =
                min((f64::from(platform.to.angle()) - f64::from(platform.from.angle())).abs(), 1.0)
                    * bounds.diagonal();
            let Some((push, wall, is_solid)) = push_of(body, slot, start + step_of(platform), dip)
            else {
                continue;
            };
            body.scope = Scope::Still(moved);
            let has_yielded = shove(body, push);
            body.report(Some(wall));
            is_pushed |= is_solid && moved.len() > 1;
            is_crushed |= is_solid && (!has_yielded || round == 3);
        }
    }
    body.scope = Scope::All;
    body.context.around.gathered.clear();
    is_crushed
}

/// How far a platform pushes the character, which would be at `carried` if it had moved with it. With that come
/// the face that pushes, and whether it is solid.
fn push_of(
    body: &mut Body<'_, '_>,
    slot: u32,
    carried: DVec2,
    dip: f64,
) -> Option<(DVec2, Wall, bool)> {
    let (at, slop) = (body.at, body.slop());
    let reach = sqrt(carried.distance_squared(at)) + dip;
    body.scope = Scope::Only(slot);
    (body.at, body.allowance) = (carried, dip);
    body.focus([DVec2::splat(-reach), DVec2::splat(reach)], reach);
    let (mover, surfaces) = (*body.mover, body.surfaces());
    let (obstacles, gathered) = body.context.around.split(&surfaces);
    let is_free = |position| mover.is_free(position, obstacles);
    if dip > 0.0
        && !is_free(crate::float::narrow(mover.base + carried))
        && let Some(free) = way_out(mover, carried, dip + slop, obstacles, gathered, &is_free, None)
    {
        body.at = free.as_dvec2() - mover.base;
    }
    body.allowance = 0.0;
    let mut first = None;
    body.slide(at - body.at, &mut |body, wall| {
        first = first.or(Some((wall, !body.is_one_way(wall))));
    });
    let push = core::mem::replace(&mut body.at, at) - at;
    first
        .filter(|_| push.abs().max_element() > slop / 8.0)
        .map(|(wall, is_solid)| (push, wall, is_solid))
}

/// Moves the character as far along a push as that asks, sliding aside if it must. False if it cannot.
fn shove(body: &mut Body<'_, '_>, push: DVec2) -> bool {
    let (length, start) = (sqrt(push.dot(push)), body.at);
    let (away, mut by) = (push / length, push);
    body.focus([-push.abs(), push.abs()], length / LEAST_ESCAPE);
    for _ in 0..MAX_SLIDES {
        let Some(Stop { wall, .. }) = body.go(by) else { return true };
        body.report(Some(wall));
        let (left, along) = (length - (body.at - start).dot(away), wall.normal.perp());
        if left <= body.slop() || along.dot(away).abs() < LEAST_ESCAPE {
            return left <= body.slop();
        }
        by = along * (left / along.dot(away));
    }
    false
}
