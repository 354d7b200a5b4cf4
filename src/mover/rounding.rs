//! Rounds the `f64` translation at which a move ends to an `f32` position at which the mover is
//! free.
//!
//! The simple algorithm takes the nearest `f32` position, and most often that will do. But a mover
//! that rests on a slope is as likely to round into it as away, and a cast may have left it up to a
//! slop inside. So the position is tested exactly. If it fails, a depenetration search finds the
//! nearest place on the level's boundary, and tries the `f32` positions around that.
//!
//! Before that search, the game is asked about any new collider that the nearest position is in. It
//! may be a trigger, which must not push the mover away.

use super::colliders::Colliders;
use super::overlap::ask_at;
use super::responses::Responder;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts};
use crate::convex::{Depenetration, Hit};
use crate::cspace::{CSpace, Cast, ContactPlane, DepenetrationSearch, ObstacleCache};
use crate::math::to_f32;
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// The length of the cast in [`touched_plane`], in slops. It must cross a separation of up to one
/// slop, and then go deeper than the one slop that a cast ignores.
const TOUCHING_CAST: f64 = 4.0;

/// Returns the nearest position to `translation` at which the mover is free and has crossed no
/// line, or `None` if there is none within rounding.
///
/// At `translation` the mover should overlap blockers by a slop at most, as it does after a cast.
pub fn round_position(
    mover: &Mover<'_>,
    translation: DVec2,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
) -> Option<Point> {
    let is_acceptable = |position: Point, colliders: Colliders<'_>| {
        mover.is_free(position, colliders) && mover.keeps_its_side(translation, position, colliders)
    };
    let nearest = to_f32(mover.base + translation);
    if is_acceptable(nearest, surroundings.colliders(responder)) {
        return Some(nearest);
    }
    // Only if the game is asked, and passes something, can that position be acceptable after all.
    let has_assumed_blockers = responder.known_blockers().is_some();
    if has_assumed_blockers {
        ask_about_rounding(mover, translation, nearest, surroundings, responder);
    }
    let limit = mover.rounding_reach(translation) + mover.slop_at(translation).upper_bound;
    let (colliders, cache) = surroundings.colliders_and_cache(mover, responder);
    let accept = &|position| {
        (has_assumed_blockers || position != nearest) && is_acceptable(position, colliders)
    };
    snap(mover, translation, limit, colliders, Some(cache), accept)
}

/// Asks about the colliders that rounding from `translation` to `position` takes the mover into or
/// across. Each is reported as a hit at the end of the move, with no depth.
///
/// The step is too short to need a cast: only what the mover is in or beyond at its end matters.
fn ask_about_rounding(
    mover: &Mover<'_>,
    translation: DVec2,
    position: Point,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) {
    let describe = &|part: PartId, overlap: Hit, colliders: Colliders<'_>| {
        let hit = match touched_plane(mover, translation, part, colliders) {
            Some(plane) => plane.hit(1.0).on(part),
            None => overlap,
        };
        Hit { t: 1.0, depth: 0.0, ..hit }
    };
    ask_at(mover, position, describe, surroundings, responder);

    // A thin mover can cross a line and penetrate nothing. Ask about each line until one blocks.
    loop {
        let colliders = surroundings.colliders(responder);
        let Some(crossed) = mover.plane_crossed(translation, position, colliders) else { return };
        // A corner that the mover only brushes has no plane, and is no hit.
        let Some(plane) = touched_plane(mover, translation, crossed.part, colliders) else {
            return;
        };
        let hit = plane.hit(1.0).on(crossed.part);
        if responder.ask(crossed.part, &hit).is_some() {
            return;
        }
    }
}

/// Returns the contact plane of the level's boundary where the mover is within a slop of `part`.
///
/// The part alone may offer only a corner or an internal edge, whose normal the game must not see.
/// So this makes a tiny cast towards the part, since a cast takes the neighbours into account.
fn touched_plane(
    mover: &Mover<'_>,
    translation: DVec2,
    part: PartId,
    colliders: Colliders<'_>,
) -> Option<ContactPlane> {
    let slop = mover.slop_at(translation);
    let mut towards_part = None;
    CSpace::new(mover.proxy(), &colliders).any_near(translation, slop.upper_bound, |obstacle| {
        let is_the_part = obstacle.id == part;
        towards_part = is_the_part.then(|| -obstacle.nearest(translation).normal);
        is_the_part
    });
    let mut cast =
        Cast::new(slop, translation, towards_part? * (TOUCHING_CAST * slop.upper_bound), 1.0);
    let hit = cast.first_hit(&CSpace::new(mover.proxy(), &colliders.as_boundary()))?;
    Some(hit.plane)
}

/// Returns a position near `translation` for which `accept` holds. It is the nearest of all or,
/// failing that, the nearest on the boundary of `colliders`, up to `limit` away.
///
/// A `cache` must be clear, or have been gathered for this mover and these colliders.
pub fn snap(
    mover: &Mover<'_>,
    translation: DVec2,
    limit: f64,
    colliders: Colliders<'_>,
    cache: Option<&mut ObstacleCache>,
    accept: &dyn Fn(Point) -> bool,
) -> Option<Point> {
    let nearest = to_f32(mover.base + translation);
    if accept(nearest) {
        return Some(nearest);
    }
    let cache = match cache {
        Some(cache) => cache,
        None => &mut ObstacleCache::default(),
    };
    let level = colliders.as_boundary();
    let budget = Budget::default();
    let mut search = DepenetrationSearch::new(mover.proxy(), translation, &level, &budget);
    search_for_position(&mut search, limit, cache, &|candidate| {
        let origin = mover.base + translation;
        let accept = &mut |position| budget.spend_on_test(position != nearest && accept(position));
        candidate.snapped(mover.base, mover.local.bounds(), origin, accept)
    })
}

/// Runs a depenetration search that accepts a candidate only if `snap` gives an `f32` position for
/// it. Returns the position of the best candidate, which is the last that was accepted.
pub fn search_for_position(
    search: &mut DepenetrationSearch<'_>,
    limit: f64,
    cache: &mut ObstacleCache,
    snap: &dyn Fn(&Depenetration) -> Option<Point>,
) -> Option<Point> {
    let mut best = None;
    search.find_or_settle(cache, limit, &mut |candidate, _| {
        let position = snap(candidate);
        best = position.or(best);
        position.is_some()
    });
    best
}
