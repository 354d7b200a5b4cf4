//! The moving shape, the exact tests of a position for it, and the rounding of a move's end.
//!
//! During a move the shape is never rounded. It keeps its vertices, and has an `f64` *translation*.
//! The game, though, stores an `f32` *position* and calls `shape.translated(position)`, which
//! rounds every vertex. So before a position is handed back, the shape is *placed* there in the
//! same way, and must pass two tests:
//!
//! - It is free ([`Mover::is_free`]).
//! - The rounding has not taken it across a line ([`Mover::keeps_its_side`]). Only a thin mover can
//!   fail this test and pass the first, since it is free on both sides of the line.
//!
//! A [`Slop`] value holds the mover's tolerances at one place, on a move `towards` another. `ulps`
//! is its float step on each axis, and `upper_bound` is the most that its slop can be in any
//! direction. `may_be_thin(margin)` is false only if it is thick even with `margin` off each side.

use super::colliders::{ColliderFilter, Colliders};
use super::overlap::ask_at;
use super::responses::Responder;
use super::surroundings::Surroundings;
use super::touching::{Arrival, TouchingParts};
use crate::composite::{PartId, Parts, Proxy, ShapeTest, penetrates_union};
use crate::convex::{Depenetration, Hit, NARROWEST_WEDGE, Separation};
use crate::cspace::{
    CObstacle, CSpace, Cast, ContactPlane, DepenetrationSearch, ObstacleCache, Slop,
};
use crate::math::{Both, Rect, min, sqrt, taxicab, to_f32};
use crate::proof;
use crate::shape::{Bounds, Convex, Point, ShapeRef, is_convex_ring};
use crate::work::Budget;
use glam::DVec2;

/// The shape that moves. At a translation, its position is `base + translation`.
pub struct Mover<'a> {
    /// The shape at position `base`, as casts take it. A convex shape is one part, however many
    /// vertices it has. A grid is its boundary edges.
    shape: Proxy<'a>,
    /// The position at a translation of zero. It is zero, except for a thin mover: see
    /// [`Self::starting_at`].
    pub base: DVec2,
    /// The original vertices, in local space. A position is checked by translating these, as the
    /// game will.
    pub local: Proxy<'a>,
    /// The slop at a translation of zero. [`Self::slop_at`] gives it elsewhere.
    pub slop: Slop,
}

impl<'a> Mover<'a> {
    /// Makes a mover from `shape`, which must be `local` as it is when placed at `base`.
    ///
    /// It is for a caller that has a proxy already. [`Self::with`] starts from the game's shape.
    #[inline(never)]
    pub fn new(shape: Proxy<'a>, base: DVec2, local: Proxy<'a>) -> Self {
        Self { shape: shape.as_boundary(), base, local, slop: Slop::new(&shape, DVec2::ZERO) }
    }

    /// Runs `work` on the mover for a shape in local space. Returns `None` if the shape is invalid
    /// or empty. The mover's `base` is zero. Each move and each step of a character begins here.
    ///
    /// It takes a closure because the mover borrows vertices that live on this function's stack.
    pub fn with<T>(
        shape: &ShapeRef<'_>,
        work: &mut dyn FnMut(&Mover<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut corners = Default::default();
        let proxy = shape.valid_proxy(&mut corners)?;
        // The proxy of a flat shape may lack vertices that become corners again when it is placed.
        let local = shape.before_translation(proxy);
        if proxy.small().is_some_and(Convex::has_area) || !is_convex(&proxy) {
            return work(&Mover::new(proxy, DVec2::ZERO, local));
        }
        // The shape is convex, but flat, large or stored as a polygon. It moves as the hull of its
        // vertices, which is one part and so much quicker than edge by edge.
        let local = Proxy::from(Convex::new(local.vertices(), shape.radius));
        let mut result = None;
        local.test_translated_without_tree(Point::ZERO, &mut |hull: &Proxy<'_>| {
            result = work(&Mover::new(*hull, DVec2::ZERO, local));
            true
        });
        result
    }

    /// Runs `work` on the mover that starts at `position` to go up to `reach`, and on its
    /// translation there. Returns `None` if a thin mover is outside the range of `f32` there.
    ///
    /// Most movers start as they are, with `position` for a translation. A thin one starts from its
    /// placed vertices, with a translation of zero, because only those are known to be on the right
    /// side of a line. `self.base` must be zero.
    ///
    /// `reach` is a distance, not negative. It matters because float steps grow away from the
    /// origin, so a mover that is thick here may be thin by the end of its move.
    pub fn starting_at<T>(
        &self,
        position: Point,
        reach: f64,
        work: &mut dyn FnMut(&Mover<'_>, DVec2) -> T,
    ) -> Option<T> {
        debug_assert!(self.base == DVec2::ZERO);
        let at = position.as_dvec2();
        let slop_on_the_move = self.slop.towards(at.abs() + reach).at(at);
        if !slop_on_the_move.may_be_thin(0.0) {
            return Some(work(self, at));
        }
        let mut result = None;
        self.if_placed(position, &mut |placed: &Proxy<'_>| {
            result = Some(work(&Mover::new(*placed, at, self.local), DVec2::ZERO));
            true
        });
        result
    }

    /// The shape at a translation of zero, from which C-obstacles are built. A grid in it gives its
    /// boundary edges. To test a position, use [`Self::if_placed`], which rounds as the game will.
    pub fn proxy(&self) -> Proxy<'a> {
        self.shape
    }

    /// The box around the mover's core, and its radius, at a translation of zero. They size the
    /// regions that a move searches, and are stored so as not to go through the vertices each time.
    pub fn bounds(&self) -> Bounds {
        self.slop.bounds
    }

    /// The box around the mover at a translation, to the nearest `f32`. It is for choosing which
    /// colliders to look at, and is no strict bound, since it may have been rounded inwards.
    pub fn rect_at(&self, translation: DVec2) -> Rect {
        let Rect { min, max } = self.bounds().rect();
        Rect {
            min: to_f32(min.as_dvec2() + translation),
            max: to_f32(max.as_dvec2() + translation),
        }
    }

    /// The height of the mover's lowest point along the unit vector `up`, at a translation of zero.
    ///
    /// It tells where a character's feet are, as against a step or a one-way collider. The height
    /// is a dot product with `up`, so add `translation.dot(up)` for it elsewhere.
    #[inline(never)]
    pub fn lowest_along(&self, up: DVec2) -> f64 {
        let mut lowest = f64::INFINITY;
        self.shape.for_each_shape(&mut |shape| {
            shape.any_edge(Rect::EVERYTHING, &mut |ends: [Point; 2]| {
                let [from, to] = ends.both(|end| end.as_dvec2().dot(up));
                lowest = min(lowest, min(from, to) - shape.radius());
                false
            });
        });
        lowest
    }

    /// The tolerances at `translation`, for a move that ends there. They differ from place to
    /// place, since float steps grow away from the origin.
    #[inline(never)]
    pub fn slop_at(&self, translation: DVec2) -> Slop {
        self.slop.towards(translation).at(translation)
    }

    /// The furthest that the mover may have to go from `translation` to undo an overlap that is
    /// only rounding. That is many float steps, since it may have to back out of a narrow wedge.
    ///
    /// A search for a free position adds it to its limit. It allows for a wedge of about 1°.
    pub fn rounding_reach(&self, translation: DVec2) -> f64 {
        NARROWEST_WEDGE * taxicab(self.slop_at(translation).ulps())
    }

    /// Whether the shape, as `translated(position)` would round it, is valid and passes `test`.
    ///
    /// `position` is the game's, and is not measured from `base`. If the placed shape is invalid,
    /// as when a vertex overflows, `test` is not called. That shape lasts only for the call, so
    /// some callers do their work in `test` and return true.
    pub fn if_placed(&self, position: Point, test: &mut dyn ShapeTest) -> bool {
        self.local.test_translated_without_tree(position, test)
    }

    /// Whether the mover, placed at `position`, is valid and penetrates no collider. It is exact.
    /// It asks no responder, so a collider that is only assumed to block counts too.
    pub fn is_free(&self, position: Point, colliders: Colliders<'_>) -> bool {
        self.if_placed(position, &mut |placed: &Proxy<'_>| !penetrates_union(placed, &colliders))
    }

    /// Whether going from `translation` to a `position` within a few float steps of it leaves the
    /// mover on the same side of every collider.
    ///
    /// Where the mover is thin it must also stay strictly clear, or the next move could not tell
    /// which side it is on.
    pub fn keeps_its_side(
        &self,
        translation: DVec2,
        position: Point,
        colliders: Colliders<'_>,
    ) -> bool {
        self.plane_crossed(translation, position, colliders).is_none()
    }

    /// Returns a contact plane for which [`Self::keeps_its_side`] fails, if there is one. Its
    /// `part` tells which collider to ask the game about.
    ///
    /// `position` must be within a few float steps of `base + translation`. It is also `None` if
    /// the mover is invalid there, which [`Self::is_free`] catches.
    pub fn plane_crossed(
        &self,
        translation: DVec2,
        position: Point,
        colliders: Colliders<'_>,
    ) -> Option<ContactPlane> {
        let slop = self.slop_at(translation);
        let by = position.as_dvec2() - self.base - translation;
        // No vertex moves further than the position does, plus its own rounding. Two float steps on
        // each axis are a generous bound on that.
        let reach = sqrt(by.dot(by)) + 2.0 * slop.ulps().element_sum();
        // A thick mover cannot get across a line in so short a step without being left on it.
        if !slop.may_be_thin(reach) {
            return None;
        }
        let mut plane = None;
        self.if_placed(position, &mut |placed: &Proxy<'_>| {
            let level = colliders.as_boundary();
            CSpace::new(self.shape, &level).any_near(translation, reach, |obstacle| {
                let before = obstacle.nearest(translation);
                let is_within_reach = before.length <= reach;
                if !is_within_reach {
                    return false;
                }
                let after = placed_separation(placed, obstacle, translation + by, before.normal);
                let crosses = has_crossed(&slop, obstacle, before, after);
                plane = crosses.then(|| ContactPlane::of(obstacle, translation, before.normal));
                crosses
            });
            true
        });
        plane
    }
}

/// Whether a shape is convex. A polygon counts if it has no holes and its ring is convex.
///
/// It tells whether a valid shape may move as its hull. A union never counts, even a convex one,
/// which costs only speed.
fn is_convex(shape: &Proxy<'_>) -> bool {
    match shape {
        Proxy::Convex(..) => true,
        Proxy::Outline(placed) => {
            placed.is_filled()
                && placed.outline.rings().len() == 1
                && is_convex_ring(shape.vertices())
        }
        Proxy::Union(_) => false,
    }
}

/// Whether the mover has left its side of a C-obstacle, given its separation `before` it was
/// placed, and its separation `after` along the same normal.
///
/// `slop` is the mover's where `before` was measured. The rule depends on whether the mover is thin
/// along that normal, since only a thick one can show its side while it touches.
fn has_crossed(slop: &Slop, obstacle: &CObstacle<'_>, before: Separation, after: f64) -> bool {
    let (_, is_thin) = slop.along(obstacle, before.normal);
    if is_thin {
        // It was clear, and now touches or is beyond. Half an error bound or less is a touch, whose
        // side was in doubt already. Two allow for the error of both measures.
        before.length > obstacle.error_bound / 2.0 && after <= 2.0 * obstacle.error_bound
    } else {
        // More than half of its width has gone through.
        after < -slop.width(obstacle, before.normal) / 2.0
    }
}

/// Returns the separation along `normal` between the two parts of a C-obstacle, once the mover's
/// vertices are rounded. `placed` is the mover at `translation`, with that rounding.
///
/// The obstacle was built from the unrounded vertices, so it cannot show where rounding puts them.
/// But each of its corners records the mover's vertex (`own`) and the level's (`other`) that made
/// it. `normal` is a unit vector that leads out of the obstacle.
fn placed_separation(
    placed: &Proxy<'_>,
    obstacle: &CObstacle<'_>,
    translation: DVec2,
    normal: DVec2,
) -> f64 {
    let mut least = f64::INFINITY;
    for corner in obstacle.corners {
        let own = rounded_vertex(placed, corner.own.as_dvec2() + translation);
        least = min((own - corner.other.as_dvec2()).dot(normal), least);
    }
    least - obstacle.radius
}

/// Returns the vertex of `placed` that is nearest to `unrounded`, which is where one of them would
/// be without rounding. A shape of many parts cannot look a vertex up by its number.
///
/// It looks only a few float steps away. For a point with no vertex that near, the result is
/// meaningless.
fn rounded_vertex(placed: &Proxy<'_>, unrounded: DVec2) -> DVec2 {
    /// How far the search looks, in roundings of two float steps each. It is a generous bound on
    /// how far a vertex moves.
    const ROUNDINGS: f32 = 8.0;

    let spot = Rect::around(&[to_f32(unrounded)]);
    let region = spot.inflated(ROUNDINGS * spot.rounding(Point::ZERO) as f32);
    let mut nearest = DVec2::ZERO;
    let mut least_distance = f64::INFINITY;
    placed.any_edge(region, &mut |edge: [Point; 2]| {
        for vertex in edge.both(|vertex| vertex.as_dvec2()) {
            let distance = taxicab(vertex - unrounded);
            if distance < least_distance {
                nearest = vertex;
                least_distance = distance;
            }
        }
        false
    });
    nearest
}

// -------------------------------------------------------------------------------------------------
// Rounding
//
// Rounds the `f64` translation at which a move ends to an `f32` position at which the mover is
// free.
//
// The simple algorithm takes the nearest `f32` position, and most often that will do. But a mover
// that rests on a slope is as likely to round into it as away, and a cast may have left it up to a
// slop inside. So the position is tested exactly. If it fails, a depenetration search finds the
// nearest place on the level's boundary, and tries the `f32` positions around that.
//
// Before that search, the game is asked about any new collider that the nearest position is in. It
// may be a trigger, which must not push the mover away.

/// The length of the cast in [`touched_plane`], in slops. It must cross a separation of up to one
/// slop, and then go deeper than the one slop that a cast ignores.
const TOUCHING_CAST: f64 = 4.0;

/// Returns the nearest position to `translation` at which the mover is free and has crossed no
/// line, or `None` if there is none within rounding.
///
/// At `translation` the mover should overlap blockers by a slop at most, as it does after a cast.
/// `surroundings` gives the colliders that `responder` keeps, and the move's cache of C-obstacles.
pub fn round_position(
    mover: &Mover<'_>,
    translation: DVec2,
    arrival: Arrival,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
) -> Option<Point> {
    let touching =
        proof::attempt(|| TouchingParts::of(mover, translation, arrival, surroundings, responder));
    let cache_key = responder.cache_key();
    let is_acceptable = |position: Point, colliders: Colliders<'_>| {
        // The list is out of date once the game has passed something.
        let touching = touching.as_ref().filter(|_| colliders.cache_key() == cache_key);
        let is_free = touching.and_then(|touching| touching.is_free(mover, position));
        is_free.unwrap_or_else(|| mover.is_free(position, colliders))
            && mover.keeps_its_side(translation, position, colliders)
    };
    let nearest = to_f32(mover.base + translation);
    if is_acceptable(nearest, surroundings.colliders(responder)) {
        return Some(nearest);
    }
    // Only if the game is asked, and passes something, can that position be acceptable after all.
    // A responder keeps a set of known blockers only if it also assumes some.
    let has_assumed_blockers = responder.known_blockers().is_some();
    if has_assumed_blockers {
        ask_about_rounding(mover, translation, nearest, surroundings, responder);
    }
    let (colliders, cache) = surroundings.colliders_and_cache(mover, responder);
    let accept = &|position| {
        (has_assumed_blockers || position != nearest) && is_acceptable(position, colliders)
    };
    snap(mover, translation, rounding_limit(mover, translation), colliders, Some(cache), accept)
}

/// As [`round_position`], but it asks the game nothing, so all that `filter` keeps blocks. It is
/// for trying many places, most of which the mover will never be at.
pub fn round_without_asking(
    mover: &Mover<'_>,
    translation: DVec2,
    surroundings: &mut Surroundings<'_>,
    filter: &dyn ColliderFilter,
) -> Option<Point> {
    let (colliders, cache) = surroundings.colliders_and_cache(mover, filter);
    let accept = &|position| {
        mover.is_free(position, colliders) && mover.keeps_its_side(translation, position, colliders)
    };
    snap(mover, translation, rounding_limit(mover, translation), colliders, Some(cache), accept)
}

/// The furthest that rounding may take a mover which is up to a slop inside a blocker.
fn rounding_limit(mover: &Mover<'_>, translation: DVec2) -> f64 {
    mover.rounding_reach(translation) + mover.slop_at(translation).upper_bound
}

/// Asks about the colliders that rounding from `translation` to `position` takes the mover into or
/// across. Each is reported as a hit at the end of the move, with no depth.
///
/// The step is too short to need a cast: only what the mover is in or beyond at its end matters.
///
/// A corner that the mover only brushes has no contact plane. It is not reported, and the mover is
/// rounded away from it.
///
/// What the game passes drops out of the responder's filter, and so no longer bars `position`.
fn ask_about_rounding(
    mover: &Mover<'_>,
    translation: DVec2,
    position: Point,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) {
    let describe = &|part: PartId, _: Hit, colliders: Colliders<'_>| {
        Some(touched_plane(mover, translation, part, colliders)?.hit(1.0).on(part))
    };
    ask_at(mover, position, describe, surroundings, responder);

    // A thin mover can cross a line and penetrate nothing. Ask about each line until one blocks.
    loop {
        let colliders = surroundings.colliders(responder);
        let Some(crossed) = mover.plane_crossed(translation, position, colliders) else { return };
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
///
/// Returns `None` if the part is not that near, or if the cast hits nothing. The plane may be a
/// neighbour's.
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
/// `accept` is the caller's exact test, such as [`Mover::is_free`]. The search has a budget, and
/// tries only a few positions around each candidate, so `None` does not prove that none would do.
///
/// A `cache` of C-obstacles saves building them again. It must be clear, or have been gathered for
/// this mover and these colliders.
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
    // The search uses the shape as it was rounded at `mover.base`, while `accept` rounds it at the
    // new position. So the two can differ by a float step of each place.
    let rounding = taxicab(mover.slop.ulps()) + taxicab(mover.slop_at(translation).ulps());
    let mut search = DepenetrationSearch::new(mover.proxy(), translation, &level, &budget)
        .with_origin_error(rounding);
    search_for_position(&mut search, limit, cache, &|candidate| {
        let origin = mover.base + translation;
        let accept = &mut |position| budget.spend_on_test(position != nearest && accept(position));
        // Try the `f32` positions around the candidate, which is an offset from `origin`.
        candidate.snapped(mover.base, mover.local.bounds(), origin, accept)
    })
}

/// Runs a depenetration search that accepts a candidate only if `snap` gives an `f32` position for
/// it. Returns the position of the best candidate, which is the last that was accepted.
///
/// The search itself gives only an `f64` offset, so this keeps the position that passed the test.
/// `limit` is the longest offset, and `cache` must be clear or be for the search's mover and level.
/// If the budget runs out, the result may not be the nearest, and `None` proves nothing.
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
