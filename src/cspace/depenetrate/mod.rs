//! The search for the minimum translation: the shortest move that ends every overlap.
//!
//! In configuration space the mover is a point, the *origin* of the search. The answer is the
//! nearest point to it that is outside every obstacle and every fill. That point is on a face of
//! some obstacle: either at the face's *foot*, its nearest point to the origin, or where the face
//! comes out of another obstacle.
//!
//! ```text
//!                        +-----------+
//!                        |     B     |        *  the origin
//!     +------------------x--f--------+--+     f  the foot of A's top, which B covers
//!     |                  :  :        :  |     x  where that face comes out of B: the answer
//!     |   A              :  *        :  |
//! ```
//!
//! So the search walks along each face, outwards from its foot, jumping over whatever covers it.
//! The first uncovered point is a *candidate*. It is offered to the caller, who tests what
//! obstacles cannot show, such as whether the shape is still free once it is rounded to `f32`. The
//! nearest candidate that is accepted wins.
//!
//! `push_out`, `contact` and the moves through a space all use this search, once they know that the
//! mover is not free where it is. Every candidate is on a face, so the search is no test of that.
//!
//! An *offset* is a translation less the origin. A *search of the level* is one query for the pairs
//! of parts near a translation, whose obstacles are built as they are visited. Where a length is
//! widened by one or two float steps or error bounds, that is a margin, so that rounding hides no
//! candidate.
//!
//! Walking every face of a level would be far too slow, so there are these departures:
//!
//! 1. The nearest point of the deepest obstacle is tried first. It is most often the answer.
//! 2. After that, faces are taken in *rounds*, each within a larger radius. A round that finds
//!    nothing proves a lower bound, inside which later rounds need not look.
//! 3. A search that proves hard learns boxes of translations that are surely blocked, and points of
//!    one shape that are buried in the other. It then looks for a straight move that frees the
//!    shape, as an upper bound.
//! 4. A search that has spent its [`Budget`] gives up. The caller may settle for the best so far.
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | the search as a whole: which obstacles to look at, and when to stop |
//! | `walk.rs` | the walk along one face |
//! | `boundary.rs` | an obstacle's faces as lines and arcs, and where they cross |
//! | `shortcuts.rs` | the inner disc, the blocked boxes and the straight moves |
//! | `witness.rs` | points that are buried in a fill, where no obstacle shows the overlap |

mod boundary;
mod shortcuts;
mod walk;
mod witness;

pub use boundary::{Curve, ObstacleFace};
use shortcuts::InnerDisc;
pub use shortcuts::stays_solid;

use super::gather::{CSpace, ObstacleCache, RecentObstacles, every_pair};
use super::internal_edges::may_be_uncovered;
use super::obstacle::CObstacle;
use super::tolerances::ROUNDING_MARGIN_ULPS;
use crate::composite::{Part, Parts, Proxy, SolidLevel};
use crate::convex::Depenetration;
use crate::math::{Both, max, min, offset, pow2, sqrt, taxicab, to_f32, ulp};
use crate::shape::{Bounds, Convex};
use crate::work::Budget;
use boundary::FaceCursor;
use core::cell::{Cell, RefCell};
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;
use shortcuts::{BlockedBoxes, shortest_straight_move};
use witness::Witness;

// How far the search looks. These are all empirical, and trade the number of rounds against the
// work that the last round wastes.

/// Each round, and each look for the deepest obstacle, goes this many times as far as the last.
const GROWTH: f64 = 3.0;

/// The first look for the deepest obstacle reaches this share of the mover's diagonal.
const FIRST_REACH_SHARE: f64 = 1.0 / 8.0;

/// The second reaches at least this share of the longest useful move. A point has no diagonal, and
/// its reach would otherwise never grow.
const LEAST_REACH_SHARE: f64 = pow2(-12);

/// The first round's radius is at least this many times the lower bound. For a buried mover that
/// bound is close to the answer, and for one that has only sunk in it seldom is.
const BURIED_FIRST_GROWTH: f64 = 1.01;
const SUNK_FIRST_GROWTH: f64 = 1.5;

/// For a buried mover that overlaps an edge, the first radius is also at least this many times the
/// mover's size less that overlap.
const BURIED_SIZE_FACTOR: f64 = 1.25;

/// For a mover that has only sunk in, it is at least this share of the mover's size.
const SUNK_SIZE_SHARE: f64 = 1.0 / 16.0;

// What things cost, in steps of the budget. These are all empirical too.

/// Building an obstacle and measuring a point against it, besides the step for finding its parts.
const OBSTACLE_STEPS: i32 = 3;

/// Testing whether a tile's neighbours enclose it.
const ENCLOSURE_STEPS: i32 = 8;

/// One search of the level, for a small convex mover, for one with an outline, and for a union.
const CONVEX_SEARCH_STEPS: i32 = 8;
const OUTLINE_SEARCH_STEPS: i32 = 24;
const UNION_SEARCH_STEPS: i32 = 64;

/// In such a search, this many edges whose boxes are near the mover add one step.
const EDGES_PER_STEP: usize = 4;

/// The count of those edges stops once it has seen more than this many shapes.
const MAX_COUNTED_SHAPES: u32 = 16;

/// A search that has taken this many steps is hard, and starts to learn blocked boxes. Each of
/// those takes about 100 steps.
const HARD_STEPS: i32 = 400;

/// After this many steps, it also repays finding a straight move as an upper bound.
const VERY_HARD_STEPS: i32 = 1500;

/// The obstacles of a solid convex mover cover much by themselves, so it is given this many times
/// as many steps before it counts as hard or very hard.
const SOLID_CONVEX_PATIENCE: i32 = 10;

/// While no search of the level has found more than this many pairs of parts, the budget may be
/// overdrawn by [`OVERDRAFT_STEPS`]. Only freakish shapes take long with so few, such as a tangle
/// with parts a million times smaller than the rest.
const FEW_PAIRS: u32 = 256;
const OVERDRAFT_STEPS: i32 = 2_000_000;

/// Is called with a candidate and the obstacle that it is on, and returns whether it will do.
pub type Accept<'a> = &'a mut dyn FnMut(&Depenetration, &CObstacle<'_>) -> bool;

/// Says why a caller has refused a candidate, if that caller also wants a point of the mover to
/// have a clear straight line to it.
///
/// It is called with the candidate's offset. It calls its second argument with a part that is in
/// the way, and with the point at which the line starts. That part casts a *shadow* of candidates
/// that would be refused too.
///
/// It returns true if the candidate is well inside that shadow, and all of the shadow is refused.
pub type FindOccluder<'a> = &'a dyn Fn(DVec2, &mut dyn FnMut(Convex<'_>, DVec2)) -> bool;

/// A caller's [`FindOccluder`], and the code that uses it.
#[derive(Clone, Copy)]
struct ShadowHooks<'a> {
    find_occluder: FindOccluder<'a>,
    /// Always [`FaceCursor::offer_shadow_edges`]. As a pointer, it is linked only into programs
    /// that use shadows.
    offer_edges: fn(&mut FaceCursor<'_>, Convex<'_>, DVec2),
}

/// One search for a minimum translation. Its candidates and results are offsets from its origin.
pub struct DepenetrationSearch<'a> {
    /// The mover, before any translation.
    shape: Proxy<'a>,
    /// The mover's bounds, before any translation.
    bounds: Bounds,
    /// The translation at which the mover starts.
    origin: DVec2,
    /// How far rounding may have moved the mover from `origin` in the caller's own test for an
    /// overlap. See [`Self::with_origin_error`].
    origin_error: f64,
    level: &'a dyn SolidLevel,
    /// A lower bound on the least width of a small convex mover. Zero for any other.
    thickness: f64,
    /// A disc inside the mover. For a mover of many parts, it is sought only before the rounds.
    inner_disc: Option<InnerDisc>,
    shadows: Option<ShadowHooks<'a>>,
    /// Whether a refused point has been well inside a shadow. Later points are then likely to be.
    has_met_shadow: bool,

    /// No offset that is shorter than this frees the mover.
    lower_bound: f64,
    /// How far the present round looks, unless a known answer is nearer. Zero before the rounds.
    radius: f64,
    /// The best candidate that has been accepted.
    best: Option<Depenetration>,
    has_tried_straight_moves: bool,
    /// Boxes of offsets that are surely blocked.
    blocked: BlockedBoxes,
    /// The last point of one shape that was found deep in a fill of the other.
    witness: Option<Witness>,

    budget: &'a Budget,
    /// The steps that the budget had left when this search began.
    steps_at_start: i32,
    /// The steps to charge for one search of the level. Zero before the rounds.
    level_search_steps: i32,
    /// Whether some search of the level has found more than [`FEW_PAIRS`].
    has_many_pairs: Cell<bool>,
}

/// What the search keeps of the obstacle that the origin is deepest in, or else nearest to.
#[derive(Clone, Copy)]
struct DeepestObstacle {
    /// The origin's signed distance from it.
    separation: f64,
    error_bound: f64,
    /// The width of the mover's part along a diagonal, as a rough measure of its size.
    own_size: f64,
    /// How far the look that found it reached. It is surely the nearest only if it is within that.
    reach: f64,
}

impl<'a> DepenetrationSearch<'a> {
    /// Prepares a search for a shape that is translated by `origin`, without rounding. The shape
    /// must be valid, and a grid in `level` must give its boundary edges in place of its cells (see
    /// `as_boundary`).
    #[inline(never)]
    pub fn new(
        shape: Proxy<'a>,
        origin: DVec2,
        level: &'a dyn SolidLevel,
        budget: &'a Budget,
    ) -> Self {
        Self {
            shape,
            bounds: shape.bounds(),
            origin,
            origin_error: 0.0,
            level,
            thickness: shape.small().map_or(0.0, Convex::thickness),
            inner_disc: shape.small().map(InnerDisc::of_convex),
            shadows: None,
            has_met_shadow: false,
            lower_bound: 0.0,
            radius: 0.0,
            best: None,
            has_tried_straight_moves: false,
            blocked: BlockedBoxes::default(),
            witness: None,
            budget,
            steps_at_start: budget.left(),
            level_search_steps: 0,
            has_many_pairs: Cell::new(false),
        }
    }

    /// Returns the same search, which also tries the points where a face comes out of a shadow.
    ///
    /// It is for a caller that will not push a mover through a wall. No obstacle need cross a face
    /// where a shadow ends, so a walk would otherwise jump past the nearest point that will do.
    pub fn with_occluders(self, find_occluder: FindOccluder<'a>) -> Self {
        let hooks = ShadowHooks {
            find_occluder,
            offer_edges: |cursor, part, from| cursor.offer_shadow_edges(part, from),
        };
        Self { shadows: Some(hooks), ..self }
    }

    /// Returns the same search, which counts a face as touching if the origin is up to
    /// `origin_error` outside it.
    ///
    /// A mover can be just clear of a floor at the unrounded origin, and in it at the nearest `f32`
    /// position. The search skips faces that the origin is clear of, so it would skip the top of
    /// that floor, and give the underside as the way out.
    pub fn with_origin_error(self, origin_error: f64) -> Self {
        Self { origin_error, ..self }
    }

    /// Returns the nearest candidate within `limit` that is accepted. `None` if there is none, or
    /// the budget is spent before one is proved to be the nearest. `limit` is a length, and may be
    /// infinite.
    ///
    /// `accept` may be called again after it has said yes, with a candidate that is no further. A
    /// search can be run only once. `cache` must be empty or belong to this mover and level, and is
    /// left with their obstacles.
    pub fn find(
        &mut self,
        cache: &mut ObstacleCache,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<Depenetration> {
        let deepest = self.find_deepest_obstacle(cache, limit)?;
        let depth = -deepest.separation;
        let float_step = self.float_step(DVec2::ZERO);
        let is_too_deep = depth > limit + float_step;
        let is_touching = deepest.separation <= float_step + self.origin_error;
        // The obstacles that have lately covered a point of a face. They are too large to be a
        // field of a search, which is passed by value.
        let covers = &mut RecentObstacles::default();
        if !is_too_deep && is_touching && !self.is_spent() {
            self.try_deepest_obstacle(cache, covers, deepest, accept);
        }
        // No move that frees the mover from everything is shorter than the one out of this
        // obstacle. The bound is set only now, as it turns on a test of the fills in each walk,
        // which the first try does without.
        self.lower_bound = max(depth, 0.0);
        if is_too_deep {
            return None;
        }
        if self.best.is_some() {
            return self.best;
        }
        self.prepare_rounds(deepest);
        self.search_in_rounds(cache, covers, limit, accept)
    }

    /// Does the same as [`Self::find`], but if the budget is spent it settles for the best
    /// candidate so far, or for a straight move. The result may then be longer than the minimum. It
    /// is for callers that must free the mover somehow, however hard the search.
    pub fn find_or_settle(
        &mut self,
        cache: &mut ObstacleCache,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<Depenetration> {
        let shortest = self.find(cache, limit, accept);
        if shortest.is_none() && self.is_spent() && self.lower_bound <= limit {
            self.try_straight_moves(limit, accept);
        }
        self.best
    }

    /// Returns a length that the minimum translation is proved to have at least. It is zero before
    /// the search is run. `contact` falls back on it when [`Self::find`] gives no answer.
    pub(super) fn lower_bound(&self) -> f64 {
        self.lower_bound
    }
}

/// The first try: the deepest obstacle alone.
impl DepenetrationSearch<'_> {
    /// Returns the obstacle that the origin is deepest in, or else the nearest. In a fill none may
    /// be near, so it looks further and further. `None` if there is none within `limit`.
    ///
    /// The origin's depth in it is the first lower bound, and helps to size the first round.
    fn find_deepest_obstacle(
        &self,
        cache: &mut ObstacleCache,
        limit: f64,
    ) -> Option<DeepestObstacle> {
        let mut reach = min(self.bounds.diagonal() * FIRST_REACH_SHARE, limit);
        let cspace = self.gather(cache, reach);
        loop {
            if let Some(deepest) = self.deepest_within(&cspace, reach) {
                return Some(deepest);
            }
            let farthest = self.longest_useful_move(limit);
            let can_look_further = reach < farthest;
            if !can_look_further {
                return None;
            }
            reach = min(max(reach * GROWTH, farthest * LEAST_REACH_SHARE), farthest);
        }
    }

    /// Returns the deepest or nearest of the obstacles that a search within `reach` of the origin
    /// finds. If the budget runs out, it settles for the deepest so far.
    fn deepest_within(&self, cspace: &CSpace<'_>, reach: f64) -> Option<DeepestObstacle> {
        let mut deepest: Option<DeepestObstacle> = None;
        let pairs = Cell::new(0);
        cspace.try_near(self.origin, reach, &mut every_pair, &mut |obstacle: &CObstacle<'_>| {
            self.count_pair(&pairs);
            self.budget.spend(OBSTACLE_STEPS);
            if self.is_spent() && deepest.is_some() {
                return Break(());
            }
            let separation = obstacle.nearest(self.origin).length;
            let is_deeper = separation < deepest.map_or(f64::INFINITY, |so_far| so_far.separation);
            if !is_deeper {
                return Continue(None);
            }
            let own_size = obstacle.own_width(DVec2::ONE.normalize());
            let error_bound = obstacle.error_bound;
            deepest = Some(DeepestObstacle { separation, error_bound, own_size, reach });
            // This is the new reach: only a nearer obstacle, or one that holds the origin, can win.
            Continue(Some(min(max(separation, 0.0), reach)))
        });
        deepest
    }

    /// Tries the nearest points on the boundary of the deepest obstacle, which the origin must be
    /// in or touching. One that is accepted is the minimum translation, and is left in `best`.
    fn try_deepest_obstacle(
        &mut self,
        cache: &mut ObstacleCache,
        covers: &mut RecentObstacles,
        DeepestObstacle { separation, error_bound, .. }: DeepestObstacle,
        accept: Accept<'_>,
    ) {
        debug_assert!(self.lower_bound == 0.0, "a search is run only once");
        let origin = self.origin;
        let cspace = &self.gather(cache, separation.abs());
        // An obstacle lasts only for a visit, so it has to be found again.
        cspace.any_near(origin, max(separation, 0.0), |obstacle| {
            let is_the_deepest = obstacle.nearest(origin).length <= separation;
            if is_the_deepest {
                let radius = separation.abs() + 2.0 * error_bound;
                self.walk_faces(cspace, covers, obstacle, radius, accept);
            }
            is_the_deepest
        });
    }
}

/// The rounds.
impl DepenetrationSearch<'_> {
    /// Works out what only the rounds need: their costs, a better lower bound for a buried mover,
    /// and the first radius. That radius is a guess, and a bad one only wastes steps.
    fn prepare_rounds(&mut self, deepest: DeepestObstacle) {
        self.level_search_steps = self.estimate_level_search_steps();
        self.inner_disc = self.inner_disc.or_else(|| InnerDisc::of(&self.shape, self.budget));
        let float_step = self.float_step(DVec2::ZERO);
        let is_buried = self.is_buried(DVec2::ZERO, float_step);
        if is_buried && let Some(disc) = self.inner_disc {
            // The disc's centre must get to the nearest edge of the fill, and a radius beyond it.
            let to_edge = self.least_distance_to_edge(disc, deepest);
            let bound = to_edge + disc.radius - ROUNDING_MARGIN_ULPS * float_step;
            self.lower_bound = max(bound, self.lower_bound);
        }

        let own_size =
            if self.shape.small().is_some() { deepest.own_size } else { self.bounds.diagonal() };
        // A level that is small enough may be the one that is buried, and soon comes out.
        let size = min(own_size, self.level.bounds().diagonal());
        // About how far the mover must go for all of the smaller shape to pass the nearest edge.
        let to_pass_edge = deepest.separation + size;
        let guess = if deepest.separation > float_step {
            to_pass_edge
        } else if is_buried {
            BURIED_SIZE_FACTOR * to_pass_edge
        } else {
            size * SUNK_SIZE_SHARE
        };
        let growth = if is_buried { BURIED_FIRST_GROWTH } else { SUNK_FIRST_GROWTH };
        self.radius = max(growth * self.lower_bound, guess) + float_step + deepest.error_bound;
    }

    /// Returns a lower bound on the distance from the centre of the inner disc, at the origin, to
    /// any part of the level.
    fn least_distance_to_edge(&self, disc: InnerDisc, deepest: DeepestObstacle) -> f64 {
        if deepest.separation <= 0.0 {
            return 0.0;
        }
        // The mover's parts touch nothing. So to reach a part that lies outside the mover, a line
        // from the centre must cross the disc, and then the gap around the mover.
        let to_outside = min(deepest.separation, deepest.reach) + disc.radius;
        if self.shape.small().is_some() {
            return to_outside;
        }
        // An outline's parts are only its edges, so a part of the level may lie inside it, nearer.
        disc.room_at(self.origin, self.level, to_outside, self.budget)
    }

    /// Runs rounds of growing radius, until the best candidate is within one. Nothing outside that
    /// round can then beat it. `None` if the rounds pass `limit`, or spend the budget.
    /// [`Self::prepare_rounds`] must have been called.
    fn search_in_rounds(
        &mut self,
        cache: &mut ObstacleCache,
        covers: &mut RecentObstacles,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<Depenetration> {
        let farthest = self.longest_useful_move(limit);
        while self.lower_bound <= farthest {
            // An upper bound keeps the last round from looking much too far.
            if self.is_harder_than(VERY_HARD_STEPS) {
                self.try_straight_moves(limit, accept);
            }
            let upper_bound =
                self.best.map_or(farthest, |best| best.length() + 2.0 * best.error_bound);
            let radius = min(self.radius, upper_bound);
            self.run_round(cache, covers, radius, accept);
            if self.is_spent() {
                return None;
            }
            if self.best.is_some_and(|best| best.length() <= radius + best.error_bound) {
                return self.best;
            }
            self.lower_bound = radius;
            let can_look_further = radius < upper_bound;
            if !can_look_further {
                return None;
            }
            self.radius = radius * GROWTH;
        }
        None
    }

    /// Runs one round: walks the faces that are within `radius` of the origin, until the budget is
    /// spent. An accepted candidate is left in `best`.
    fn run_round(
        &mut self,
        cache: &mut ObstacleCache,
        covers: &mut RecentObstacles,
        radius: f64,
        accept: Accept<'_>,
    ) {
        let cspace = &self.gather(cache, radius);
        let origin = self.origin;
        let float_step = self.float_step(DVec2::ZERO);
        // Returns how near an obstacle must be to have a candidate within some length. The side of
        // a round obstacle that faces the origin has none, and the rest of it is at least a
        // tangent's length away. Pythagoras turns that length into a distance.
        let own_radius = self.shape.radius();
        let reach_for = |length: f64| {
            let to_obstacle = sqrt(length * length + own_radius * own_radius) - own_radius;
            min(to_obstacle + 2.0 * float_step, length)
        };

        // Both closures need the search, and they are never run at once.
        let search = RefCell::new(self);
        let pairs = Cell::new(0);
        let is_worth_building = &mut |own: &Part<'_>, other: &Part<'_>| {
            let search = &*search.borrow();
            search.count_pair(&pairs);
            // Only a visit can end the search of the level, so a spent budget lets one through.
            search.is_spent() || search.may_have_candidate(own, other, radius, float_step)
        };
        let walk_obstacle = &mut |obstacle: &CObstacle<'_>| {
            let search = &mut *search.borrow_mut();
            search.budget.spend(OBSTACLE_STEPS);
            if search.is_spent() {
                return Break(());
            }
            search.walk_faces(cspace, covers, obstacle, radius, accept);
            let best = search.best;
            Continue(best.map(|best| reach_for(min(best.length(), radius)) + best.error_bound))
        };
        cspace.try_near(origin, reach_for(radius), is_worth_building, walk_obstacle);
    }

    /// Whether the obstacle of two parts could have a candidate within `radius`. The tests need no
    /// obstacle, and the cheapest come first.
    ///
    /// A false spares building it. It has none if it is all nearer than the lower bound, if all of
    /// it that is in reach lies in a blocked box, if the next edges of two outlines cover all its
    /// faces, or if the level's part is buried. `float_step` is the mover's, at the origin.
    fn may_have_candidate(
        &self,
        own: &Part<'_>,
        other: &Part<'_>,
        radius: f64,
        float_step: f64,
    ) -> bool {
        // The box around the obstacle's core, as offsets from the origin.
        let [own_rect, other_rect] = [own, other].both(|part| part.convex.core_rect());
        let low = offset(own_rect.max, other_rect.min) - self.origin;
        let high = offset(own_rect.min, other_rect.max) - self.origin;
        let radius_sum = f64::from(own.convex.radius) + f64::from(other.convex.radius);

        let farthest_point = high.max(-low).length() + radius_sum;
        let reach = DVec2::splat(radius + float_step);
        let within_reach = [(low - radius_sum).max(-reach), (high + radius_sum).min(reach)];
        farthest_point >= self.lower_bound - 2.0 * float_step
            && self.blocked.holding(within_reach, 2.0 * float_step).is_none()
            && may_be_uncovered(own, other, float_step)
            && !self.is_buried_tile(other)
    }

    /// Whether a part of the level has flush neighbours all round, so that every face is internal.
    /// A round can then skip it. Only sharp parts of three or more vertices that share whole edges
    /// are recognised, so a false proves nothing.
    fn is_buried_tile(&self, part: &Part<'_>) -> bool {
        self.budget.spend(if part.convex.vertices.len() > 2 { ENCLOSURE_STEPS } else { 0 });
        self.level.encloses(part.convex)
    }

    /// Looks for a straight move that frees the mover and is no longer than `best`, and makes that
    /// the best. Only the first call does anything.
    ///
    /// A straight move goes along an axis or a diagonal, and need not be the minimum. It is an
    /// upper bound for the rounds, and the last resort of a search that has spent its budget. The
    /// tries are always the same few directions, so they are not worth repeating.
    fn try_straight_moves(&mut self, limit: f64, accept: Accept<'_>) {
        if self.has_tried_straight_moves {
            return;
        }
        self.has_tried_straight_moves = true;
        let longest = self.best.map_or(self.longest_useful_move(limit), |best| best.length());
        let straight = shortest_straight_move(
            &self.shape,
            self.level,
            self.origin,
            self.lower_bound,
            longest,
            accept,
        );
        self.best = straight.or(self.best);
    }
}

/// Measures that every stage uses.
impl<'a> DepenetrationSearch<'a> {
    /// Caches the obstacles within `reach` of the origin, if they fit, and returns the
    /// configuration space that uses that cache. The cache only saves building them again: a
    /// question that it does not cover searches the level.
    #[inline(never)]
    fn gather<'b>(&self, cache: &'b mut ObstacleCache, reach: f64) -> CSpace<'b>
    where
        'a: 'b,
    {
        let reach = reach + ROUNDING_MARGIN_ULPS * self.float_step(DVec2::ZERO);
        cache.gather(&self.shape, self.level, [self.origin - reach, self.origin + reach]);
        CSpace { shape: self.shape, level: self.level, cache: Some(cache) }
    }

    /// Returns `limit`, or less if a shorter move would take the mover well out of the level's box.
    /// So a search with an infinite limit still ends. The sum below is enough to part the two boxes
    /// in any direction, and is doubled to leave room to spare.
    #[inline(never)]
    fn longest_useful_move(&self, limit: f64) -> f64 {
        let (own, other) = (self.bounds, self.level.bounds());
        let between_centers = offset(other.core.center(), own.core.center()) + self.origin;
        min(limit, 2.0 * (own.diagonal() + other.diagonal() + taxicab(between_centers)))
    }

    /// Returns the float step at the mover's largest coordinate, at an offset from the origin. A
    /// shallower overlap may be gone once the move is rounded, so it is left for the caller to
    /// test.
    #[inline(never)]
    fn float_step(&self, offset: DVec2) -> f64 {
        ulp(self.bounds.extent(self.origin + offset).max_element())
    }

    /// Whether, at an offset from the origin, the mover's middle is so deep in a fill that no
    /// rounding by `float_step` frees it. No obstacle need be near to show that. A false proves
    /// nothing, and is all that a mover with no inner disc gets.
    #[inline(never)]
    fn is_buried(&self, offset: DVec2, float_step: f64) -> bool {
        let at = self.origin + offset;
        self.inner_disc.is_some_and(|disc| disc.is_buried(at, float_step, self.level, self.budget))
    }
}

/// The budget.
impl DepenetrationSearch<'_> {
    /// Estimates the steps that one search of the level near the origin takes, besides those for
    /// the obstacles that it finds. Most go on edges whose boxes are near though the edges are not,
    /// and there may be thousands of those.
    ///
    /// A search of the level charges nothing itself, so a walk charges this for each one that it
    /// makes.
    fn estimate_level_search_steps(&self) -> i32 {
        let rect = self.bounds.rect().translated_outwards(to_f32(self.origin), 0.0);
        let mut shapes = 0;
        let mut edges = 0;
        self.level.any_shape(rect, &mut |shape: &Proxy<'_>| {
            edges += shape.index().map_or(0, |outline| outline.edges_near(rect).count());
            shapes += 1;
            shapes > MAX_COUNTED_SHAPES
        });
        let for_mover = match self.shape {
            Proxy::Union(_) => UNION_SEARCH_STEPS,
            _ if self.shape.small().is_some() => CONVEX_SEARCH_STEPS,
            _ => OUTLINE_SEARCH_STEPS,
        };
        for_mover + (edges / EDGES_PER_STEP) as i32
    }

    /// Charges for a pair of parts that a search of the level has found. `pairs` is the count of
    /// those that the same search has found so far. Once it passes [`FEW_PAIRS`], the overdraft is
    /// lost for good.
    fn count_pair(&self, pairs: &Cell<u32>) {
        self.budget.spend(1);
        pairs.set(pairs.get() + 1);
        self.has_many_pairs.set(self.has_many_pairs.get() || pairs.get() > FEW_PAIRS);
    }

    /// Whether the budget is spent, and any overdraft too.
    fn is_spent(&self) -> bool {
        let overdraft = if self.has_many_pairs.get() { 0 } else { OVERDRAFT_STEPS };
        self.budget.left() < -overdraft
    }

    /// Whether this search has taken more than `steps`, or more than [`SOLID_CONVEX_PATIENCE`]
    /// times that for a solid convex mover. It decides when the costly shortcuts start, so that an
    /// easy search never pays for them.
    fn is_harder_than(&self, steps: i32) -> bool {
        let patience = if self.thickness > 0.0 { SOLID_CONVEX_PATIENCE } else { 1 };
        self.steps_taken() > patience * steps
    }

    /// Returns the steps spent since this search was made, as a measure of how hard it is. They
    /// include any that the caller's tests have charged to the same budget.
    fn steps_taken(&self) -> i32 {
        self.steps_at_start.saturating_sub(self.budget.left())
    }
}
