//! From where a move ends in `f64` to the nearest `f32` position at which the mover penetrates no blocker.

use super::answers::Rules;
use super::colliders::{Filter, Obstacles};
use super::overlap::ask_at;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts};
use crate::convex::{Exit, Hit};
use crate::cspace::{Cast, Gathered, Rings, Wall, WayOut};
use crate::math::narrow;
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// Rounds a move that overlaps blockers by a slop at most.
pub fn round_position(
    mover: &Mover<'_>,
    shift: DVec2,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> Option<Point> {
    let is_sound = |position: Point, obstacles: Obstacles<'_>| {
        mover.is_free(position, obstacles) && mover.keeps_its_side(shift, position, obstacles)
    };
    let nearest = narrow(mover.base + shift);
    if is_sound(nearest, around.obstacles(rules)) {
        return Some(nearest);
    }
    // A step that small can go round anything, so only what it is in at the end needs asking about.
    if rules.blockers().is_some() {
        let describe = &|part: PartId, hit: Hit, obstacles: Obstacles<'_>| {
            let wall = touched_wall(mover, shift, part, obstacles);
            let on_surface = wall.map_or(hit, |wall| wall.hit(1.0).on(part));
            Hit { t: 1.0, depth: 0.0, ..on_surface }
        };
        ask_at(mover, nearest, describe, around, rules);
        // A corner that a thin mover only brushes is no hit.
        while let Some(crossed) = mover.wall_crossed(shift, nearest, around.obstacles(rules))
            && let Some(wall) = touched_wall(mover, shift, crossed.part, around.obstacles(rules))
            && around.ask(rules, crossed.part, &wall.hit(1.0).on(crossed.part)).is_none()
        {}
        if is_sound(nearest, around.obstacles(rules)) {
            return Some(nearest);
        }
    }
    let limit = mover.rounding_way(shift) + mover.slop_at(shift).most;
    let (obstacles, gathered) = around.split(rules as &dyn Filter);
    let is_better = &|position| position != nearest && is_sound(position, obstacles);
    nudge(mover, shift, limit, obstacles, gathered, is_better)
}

/// The wall of the level's surface where a mover is within rounding of a part. The part alone may offer only a corner,
/// or a face that its neighbours hide, so this casts the mover at it.
fn touched_wall(
    mover: &Mover<'_>,
    shift: DVec2,
    part: PartId,
    obstacles: Obstacles<'_>,
) -> Option<Wall> {
    let slop = mover.slop_at(shift);
    let mut towards = None;
    Rings::new(mover.proxy(), &obstacles).near(shift, slop.most, &mut |ring| {
        towards = (ring.id == part).then(|| -ring.nearest(shift).normal);
        towards.map(|_| -1.0)
    });
    let mut cast = Cast::new(slop, shift, towards? * (4.0 * slop.most), 1.0);
    cast.first_block(&Rings::new(mover.proxy(), &obstacles.surface())).map(|block| block.wall)
}

/// The nearest position on the surface, within `limit` of a shift, that `is_sound`.
pub fn nudge(
    mover: &Mover<'_>,
    shift: DVec2,
    limit: f64,
    obstacles: Obstacles<'_>,
    gathered: &mut Gathered,
    is_sound: &dyn Fn(Point) -> bool,
) -> Option<Point> {
    let (surface, budget) = (obstacles.surface(), Budget::default());
    let mut search = WayOut::new(mover.proxy(), shift, &surface, &budget);
    position_found_by(&mut search, limit, gathered, &|exit| {
        let (bounds, origin) = (mover.source.bounds(), mover.base + shift);
        exit.snapped(mover.base, bounds, origin, &mut |at| budget.tested(is_sound(at)))
    })
}

/// Runs a search for a way out, which accepts an exit if `position_at` gives a position for it. Returns that position.
pub fn position_found_by(
    search: &mut WayOut<'_>,
    limit: f64,
    gathered: &mut Gathered,
    position_at: &dyn Fn(&Exit) -> Option<Point>,
) -> Option<Point> {
    let mut found = None;
    search.find_or_settle(gathered, limit, &mut |exit, _| {
        let position = position_at(exit);
        found = position.or(found);
        position.is_some()
    });
    found
}
