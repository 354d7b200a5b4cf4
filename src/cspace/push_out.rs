//! The `push_out` query for shapes of many parts: the shortest `f32` move that frees a shape.
//!
//! Pushing out of each part in turn can lead into the next, or through an internal edge. So the
//! depenetration search finds the nearest point that is outside all the obstacles at once.
//!
//! ```text
//!                 o  the push: a free `f32` translation next to x
//!     +--------+--x--+--------+
//!     |        :  |  :        |    x  the nearest point of the surface, in `f64`
//!     |   A    :  *  :   B    |    *  the mover, which is nearer to the dotted internal faces
//!     +--------+-----+--------+
//! ```
//!
//! The user will add the push to each vertex in `f32`, which may round the shape back into the
//! level. So each point that the search offers is snapped to a push that passes an exact test, and
//! if there is none nearby, the search goes on.

use super::depenetrate::DepenetrationSearch;
use super::gather::ObstacleCache;
use super::shallow::{Level, Neighbourhood, Shallow};
use crate::composite::{self, HullPair, Parts, Proxy, SolidLevel};
use crate::convex::{Depenetration, ShortestPush};
use crate::math::ulp;
use crate::proof;
use crate::shape::{Convex, Point, ShapeRef, with_translated_hull};
use crate::work::Budget;
use glam::DVec2;

/// Returns the shortest move that frees `a` from `b`, or `None` if that is longer than `max`. The
/// move is zero if `a` is free, or either shape is invalid.
///
/// It serves the public `push_out` when the shapes are not both small and convex. `max` may be
/// infinite. If the search spends its budget, it settles for a move that may be longer.
#[inline(never)]
pub fn push_out(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Point> {
    let mut corners = Default::default();
    let Some(b) = b.valid_proxy(&mut corners) else { return Some(Point::ZERO) };
    push_out_of_level(a, &b.as_boundary(), Some(b), max)
}

/// Does the same as [`push_out`] for any level, so that `Space::push_out` can share it.
///
/// A grid in `level` must give its boundary edges in place of its full cells, as `as_boundary`
/// makes it do. `sole_shape` is the level itself, if that is one shape, and lets two convex shapes
/// skip the search.
pub fn push_out_of_level(
    shape: &ShapeRef<'_>,
    level: &dyn SolidLevel,
    sole_shape: Option<Proxy<'_>>,
    max: f32,
) -> Option<Point> {
    let mut corners = Default::default();
    let Some(mover) = shape.valid_proxy(&mut corners) else { return Some(Point::ZERO) };
    if let Some(push) = proof::attempt(|| shallow_push(shape, &mover, level, sole_shape, max)) {
        return Some(push);
    }
    if !level.is_penetrated_by(&mover) {
        return Some(Point::ZERO);
    }
    let budget = &Budget::default();
    // A push is tested by translating the original vertices, as the user will.
    let original = shape.before_translation(mover);
    let is_free = &mut |push| {
        budget.spend_on_test(
            original.test_translated(push, &mut |moved: &Proxy<'_>| !level.is_penetrated_by(moved)),
        )
    };

    // This snaps each candidate that it is offered and keeps the shortest push. `offer` returns
    // whether the search may end.
    let mut shortest = ShortestPush::new(mover.bounds(), max);
    if let Some(hulls) = sole_shape.and_then(|other| HullPair::of(mover, other)) {
        // Two convex shapes, however large, need only their separating axis.
        let axis = composite::hulls_axis(&hulls);
        shortest.offer(&Depenetration::along(&hulls.pair, axis, hulls.pair.error_bound()), is_free);
    } else if max >= 0.0 {
        // Rounding can free a shape a little short of the surface, so look a little past `max`.
        // Rounding the push, and then its sum with a vertex, comes to under two float steps.
        let float_step = ulp(mover.bounds().extent(DVec2::ZERO).max_element() + f64::from(max));
        let limit = f64::from(max) + 2.0 * float_step;
        let mut search = DepenetrationSearch::new(mover.as_boundary(), DVec2::ZERO, level, budget);
        search.find_or_settle(&mut ObstacleCache::default(), limit, &mut |candidate, _| {
            shortest.offer(candidate, is_free)
        });
    }
    shortest.push
}

/// Returns the push, if the proof for a shallow overlap holds and gives one of at most `max`.
/// `mover` is the proxy of `shape`, and the other arguments are as for [`push_out_of_level`].
#[inline(never)]
fn shallow_push(
    shape: &ShapeRef<'_>,
    mover: &Proxy<'_>,
    level: &dyn Parts,
    sole_shape: Option<Proxy<'_>>,
    max: f32,
) -> Option<Point> {
    let small = mover.small()?;
    if sole_shape.is_some_and(|other| other.convex().is_some()) {
        return None;
    }
    let near = &mut Neighbourhood::of(small);
    let Shallow::Overlap(overlap) =
        near.prove(sole_shape.as_ref().map_or(Level::Any(level), Level::Shape))?
    else {
        return Some(Point::ZERO);
    };
    let is_free = &mut |push: Point| {
        let is_free_at = |moved: &[Point]| near.is_free(Convex::new(moved, small.radius));
        with_translated_hull(shape.given_vertices(small), push, is_free_at) == Some(true)
    };
    let mut shortest = ShortestPush::new(small.bounds(), max);
    let is_tight = shortest.offer(&near.depenetration(&overlap), is_free);
    shortest.push.filter(|_| is_tight)
}
