//! Finds the nearest `f32` position at which the mover penetrates no blocker: out of an overlap at the
//! start of a move, and out of the rounding at its end.

use super::answers::ObstacleSet;
use super::encounter::Encounter;
use super::leg::Block;
use super::mover::Mover;
use super::obstacles::{Known, Obstacles};
use super::overlap::{Overlap, Overlaps};
use super::response::Response;
use super::slop::SLOP_ULPS;
use crate::exact::Path;
use crate::float::{max, narrow, taxicab};
use crate::query::Hit;
use crate::query::composite::{
    Limits, MAX_PAIRS, NARROWEST_WEDGE, Shadow, Tolerance, WayOut, first_impact, proxies_intersect,
    round_exit,
};
use crate::shape::{PartId, Parts, Point, Proxy, StoredPart};
use glam::DVec2;

/// A way out is short if it is within this many times the deepest overlap. A longer one would take
/// a crushed mover through what crushes it.
const SHORT_WAY: f64 = 3.0;

/// How a move begins.
pub enum Start {
    Free(Point),
    Stuck,
    /// The mover is outside the range of `f32`.
    Invalid,
}

/// Told of each overlap at the start that blocks, and of the answer to it.
pub type Overlapped<'a> = &'a mut dyn FnMut(&Hit, Response);

/// `center` is the mover's, about the origin.
pub fn start(
    mover: Mover<'_>,
    position: Point,
    center: &dyn Fn() -> Point,
    encounter: &mut Encounter<'_>,
    overlapped: Overlapped<'_>,
) -> Start {
    let (origin, mut deepest) = (position.as_dvec2(), None);
    let rounding = mover.slop_at(origin).ulps().max_element() * SLOP_ULPS;
    // The blockers that it is really in, and not only by rounding.
    let mut entered = ObstacleSet::default();
    let is_valid = mover.if_placed(position, &mut |placed| {
        ask_about_overlaps(placed, encounter, &|hit| hit, &mut |overlap, response| {
            deepest = Some(max(overlap.hit.depth.into(), deepest.unwrap_or(0.0)));
            if f64::from(overlap.hit.depth) > 2.0 * rounding {
                entered.insert(overlap.part);
            }
            overlapped(&overlap.hit, response);
        });
        true
    });
    let Some(deepest) = deepest.filter(|_| !mover.is_free(position, encounter.blockers())) else {
        return if is_valid { Start::Free(position) } else { Start::Invalid };
    };

    let center = center().as_dvec2();
    let from = narrow(center + origin);
    let way_to = |position: Point| [from, narrow(center + position.as_dvec2())];
    let is_a_way = |position: Point, blockers: Obstacles<'_>| {
        in_the_way(way_to(position), blockers, &|shape| entered.contains(shape)).is_none()
    };
    let shadow = |offset: DVec2, blockers: Obstacles<'_>| {
        let (.., part) = in_the_way(way_to(narrow(origin + offset)), blockers, &|shape| {
            entered.contains(shape)
        })?;
        Some((part?, from.as_dvec2()))
    };
    let limit = SHORT_WAY * deepest + rounding_way(mover, origin);
    encounter.focus(mover.proxy().bounds(), origin, limit / 2.0);
    // Only known blockers are gone round, so the user hears of nothing but what is on a way out.
    loop {
        let Some(found) = nearest_free(
            mover,
            origin,
            limit,
            encounter.blockers(),
            &is_a_way,
            Some(&|offset| shadow(offset, encounter.blockers())),
        ) else {
            return Start::Stuck;
        };
        if ask_at(mover, found, 0.0, encounter) {
            continue;
        }
        let unknown = Obstacles { known: Known::Unasked, ..encounter.obstacles() };
        let Some((part, hit, _)) = in_the_way(way_to(found), unknown, &|_| false) else {
            return Start::Free(found);
        };
        encounter.ask(part, &hit);
    }
}

/// The first thing found that the mover's centre may not go through: a line, or a shape that it is not
/// in. From inside a blocker, it may go on into one that the mover `has_entered`.
fn in_the_way(
    way: [Point; 2],
    obstacles: Obstacles<'_>,
    has_entered: &dyn Fn(PartId) -> bool,
) -> Option<(PartId, Hit, Option<StoredPart>)> {
    let (path, from, mut found) = (Proxy::sharp(&way), Proxy::sharp(&way[..1]), None);
    let is_buried = || {
        obstacles.any_shape(from.bounds().core, &mut |shape| {
            shape.is_solid() && proxies_intersect(from, shape)
        })
    };
    obstacles.any_obstacle(path.bounds().core, &mut |id, shape| {
        let is_met = proxies_intersect(path, shape) && !proxies_intersect(from, shape);
        if is_met
            && !(has_entered(id)
                && (shape.is_solid() || matches!(shape, Proxy::Union(_)))
                && is_buried())
        {
            let hit = first_impact(from, Path { heading: way, max_t: 1.0 }, shape);
            found = hit.map(|hit| {
                let part = shape
                    .part(hit.edge.unwrap_or(0) as u32, &mut Default::default())
                    .map(StoredPart::of);
                (id.with_edge(hit.edge), hit, part)
            });
        }
        found.is_some()
    });
    found.map(|(id, hit, part)| (id, Hit { t: 0.0, ..hit }.on(id), part))
}

/// Asks about the shapes that the mover would be in at a position. Returns whether there were any.
fn ask_at(mover: Mover<'_>, position: Point, t: f32, encounter: &mut Encounter<'_>) -> bool {
    mover.if_placed(position, &mut |placed| {
        ask_about_overlaps(placed, encounter, &|hit| Hit { t, depth: 0.0, ..hit }, &mut |_, _| {})
    })
}

/// How far rounding alone may push the mover, as it does out of a narrow wedge.
fn rounding_way(mover: Mover<'_>, shift: DVec2) -> f64 {
    NARROWEST_WEDGE * taxicab(mover.slop_at(shift).ulps())
}

/// Asks about every shape that `shape` is in and that is not known to block, and reports those that do.
/// `describe` makes the user's hit from the overlap's. Returns whether there was any to ask about.
pub fn ask_about_overlaps(
    shape: Proxy<'_>,
    encounter: &mut Encounter<'_>,
    describe: &dyn Fn(Hit) -> Hit,
    report: &mut dyn FnMut(&Overlap, Response),
) -> bool {
    let mut has_asked = false;
    loop {
        let overlaps =
            Overlaps::of(shape, encounter.obstacles(), &|id| !encounter.answers.blocks(id));
        let mut has_passed_an_edge = false;
        for index in 0..overlaps.len() {
            let Some(overlap) = overlaps.measure(index, shape, encounter.obstacles()) else {
                continue;
            };
            has_asked = true;
            match encounter.ask(overlap.part, &describe(overlap.hit)) {
                Some(response) => report(&overlap, response),
                None => {
                    has_passed_an_edge |= overlap.part.is_numbered && overlap.part.child.is_none()
                }
            }
        }
        // The other edges of that shape are now obstacles of their own.
        if !has_passed_an_edge {
            return has_asked;
        }
    }
}

/// Rounds a move that overlaps blockers by a slop at most.
pub fn round_position(
    mover: Mover<'_>,
    shift: DVec2,
    encounter: &mut Encounter<'_>,
) -> Option<Point> {
    let keeps_its_side = |position: Point, obstacles: Obstacles<'_>| {
        mover.keeps_its_side(shift, position, obstacles)
    };
    let nearest = narrow(mover.base + shift);
    if mover.is_free(nearest, encounter.obstacles())
        && keeps_its_side(nearest, encounter.obstacles())
    {
        return Some(nearest);
    }
    // A step that small can go round anything, so only what it is in at the end needs asking about.
    ask_at(mover, nearest, 1.0, encounter);
    while let Some(wall) = mover.wall_crossed(shift, nearest, encounter.obstacles())
        && encounter.ask(wall.part, &Block { t: 1.0, at: shift, wall }.hit(1.0)).is_none()
    {}
    let limit = rounding_way(mover, shift) + mover.slop_at(shift).most();
    nearest_free(mover, shift, limit, encounter.obstacles(), &keeps_its_side, None)
}

/// The nearest free position within `limit` that `is_allowed`.
pub fn nearest_free(
    mover: Mover<'_>,
    shift: DVec2,
    limit: f64,
    obstacles: Obstacles<'_>,
    is_allowed: &dyn Fn(Point, Obstacles<'_>) -> bool,
    shadow: Option<Shadow<'_>>,
) -> Option<Point> {
    let is_free = &mut |position: Point| {
        mover.is_free(position, obstacles) && is_allowed(position, obstacles)
    };
    let nearest = narrow(mover.base + shift);
    if is_free(nearest) {
        return Some(nearest);
    }
    let (bounds, mut found) = (mover.source.bounds(), None);
    WayOut::new(mover.proxy(), shift, &obstacles).with_shadow(shadow).find(
        Limits { distance: limit, pairs: MAX_PAIRS },
        &mut |exit, _| {
            let position = round_exit(bounds, mover.base + shift, exit, is_free);
            found = position.or(found);
            position.is_some()
        },
    );
    found
}
