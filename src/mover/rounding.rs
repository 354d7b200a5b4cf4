//! From where a move ends in `f64` to the nearest `f32` position at which the mover penetrates no blocker.

use super::answers::Rules;
use super::colliders::{Colliders, Filter};
use super::overlap::ask_at;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts};
use crate::convex::{Depenetration, Hit};
use crate::cspace::{CSpace, Cast, ContactPlane, DepenetrationSearch, ObstacleCache};
use crate::math::to_f32;
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// Rounds a move that overlaps blockers by a slop at most.
pub fn round_position(
    mover: &Mover<'_>,
    translation: DVec2,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> Option<Point> {
    let is_sound = |position: Point, colliders: Colliders<'_>| {
        mover.is_free(position, colliders) && mover.keeps_its_side(translation, position, colliders)
    };
    let nearest = to_f32(mover.base + translation);
    if is_sound(nearest, around.colliders(rules)) {
        return Some(nearest);
    }
    // A step that small can go round anything, so only what it is in at the end needs asking about.
    if rules.blockers().is_some() {
        let describe = &|part: PartId, hit: Hit, colliders: Colliders<'_>| {
            let plane = touched_wall(mover, translation, part, colliders);
            let on_surface = plane.map_or(hit, |plane| plane.hit(1.0).on(part));
            Hit { t: 1.0, depth: 0.0, ..on_surface }
        };
        ask_at(mover, nearest, describe, around, rules);
        // A corner that a thin mover only brushes is no hit.
        while let Some(crossed) = mover.plane_crossed(translation, nearest, around.colliders(rules))
            && let Some(plane) =
                touched_wall(mover, translation, crossed.part, around.colliders(rules))
            && around.ask(rules, crossed.part, &plane.hit(1.0).on(crossed.part)).is_none()
        {}
        if is_sound(nearest, around.colliders(rules)) {
            return Some(nearest);
        }
    }
    let limit = mover.rounding_way(translation) + mover.slop_at(translation).most;
    let (colliders, cache) = around.split(rules as &dyn Filter);
    let is_better = &|position| position != nearest && is_sound(position, colliders);
    nudge(mover, translation, limit, colliders, cache, is_better)
}

/// The wall of the level's surface where a mover is within rounding of a part. The part alone may offer only a corner,
/// or a face that its neighbours hide, so this casts the mover at it.
fn touched_wall(
    mover: &Mover<'_>,
    translation: DVec2,
    part: PartId,
    colliders: Colliders<'_>,
) -> Option<ContactPlane> {
    let slop = mover.slop_at(translation);
    let mut towards = None;
    CSpace::new(mover.proxy(), &colliders).near(translation, slop.most, &mut |obstacle| {
        towards = (obstacle.id == part).then(|| -obstacle.nearest(translation).normal);
        towards.map(|_| -1.0)
    });
    let mut cast = Cast::new(slop, translation, towards? * (4.0 * slop.most), 1.0);
    cast.first_hit(&CSpace::new(mover.proxy(), &colliders.as_boundary())).map(|block| block.plane)
}

/// The nearest position on the surface, within `limit` of a shift, that `is_sound`.
pub fn nudge(
    mover: &Mover<'_>,
    translation: DVec2,
    limit: f64,
    colliders: Colliders<'_>,
    cache: &mut ObstacleCache,
    is_sound: &dyn Fn(Point) -> bool,
) -> Option<Point> {
    let (surface, budget) = (colliders.as_boundary(), Budget::default());
    let mut search = DepenetrationSearch::new(mover.proxy(), translation, &surface, &budget);
    position_found_by(&mut search, limit, cache, &|exit| {
        let (bounds, origin) = (mover.source.bounds(), mover.base + translation);
        exit.snapped(mover.base, bounds, origin, &mut |at| budget.tested(is_sound(at)))
    })
}

/// Runs a search for a way out, which accepts an exit if `position_at` gives a position for it. Returns that position.
pub fn position_found_by(
    search: &mut DepenetrationSearch<'_>,
    limit: f64,
    cache: &mut ObstacleCache,
    position_at: &dyn Fn(&Depenetration) -> Option<Point>,
) -> Option<Point> {
    let mut found = None;
    search.find_or_settle(cache, limit, &mut |exit, _| {
        let position = position_at(exit);
        found = position.or(found);
        position.is_some()
    });
    found
}
