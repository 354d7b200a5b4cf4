//! Finds the obstacles near a point or along a ray of configuration space.
//!
//! Obstacles are not stored with the level, since they depend on the mover. The simple way is to
//! search the level's tree for pairs of parts, and build each pair's obstacle just for one visit.
//! [`CSpace`] does that, so there is no limit on how many there are.
//!
//! But one move asks many questions about the same few obstacles. So an [`ObstacleCache`] holds, on
//! the stack, all those that meet one box of translations, and serves each search that stays in it.
//!
//! ```text
//!        + - - - - - - - - - - +
//!        :  cached box         :
//!        :     *--> a          :            a  is served from the cache, which holds A and B
//!        :            *--------:---> b      b  leaves the box, so it searches the level
//!     +--:-------+----------+--:-----+-----+
//!     |  + - A - | - - - - -|- + B   |  C  |
//!     +----------+          +--------+-----+
//! ```
//!
//! If the obstacles in the box are too many for the cache, every question searches the level.
//!
//! Points, rays and reaches are all in translations of the mover. A search may visit obstacles in
//! any order, and one obstacle more than once. It sees only parts, so a mover that is buried in a
//! fill may have no obstacle near it.

use super::obstacle::{CObstacle, Corner, ObstacleInfo, PartEdge, build};
use super::tolerances::CACHE_MARGIN_ERROR_BOUNDS;
use crate::bvh::{Flow, Metric, break_if};
use crate::composite::{PairTest, Part, Parts, Proxy, try_search_parts};
use crate::math::{insertion_sort, max, round_up};
use crate::shape::Convex;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// The most obstacles in a cache. It is empirical: enough for a body among tiles, and small enough
/// for the stack.
const MAX_CACHED_OBSTACLES: usize = 24;

/// The most corners of all of them together. It allows four each, as a box on a tile has.
const MAX_CACHED_CORNERS: usize = 4 * MAX_CACHED_OBSTACLES;

/// The low and high corners of a box of translations.
pub type TranslationBox = [DVec2; 2];

/// A box that holds no translation.
const EMPTY_BOX: TranslationBox = [DVec2::INFINITY, DVec2::NEG_INFINITY];

callback_traits! {
    /// Is called with each obstacle of a search. It breaks off the search, or goes on with a new
    /// limit, which is a distance or a time, or with `None` to keep the limit.
    pub trait ObstacleVisit(obstacle: &CObstacle<'_>) -> Flow<Option<f64>>;

    /// A test of an obstacle.
    pub trait ObstacleTest(obstacle: &CObstacle<'_>) -> bool;
}

/// The configuration space of one mover in one level: the source of all their obstacles.
#[derive(Clone, Copy)]
pub struct CSpace<'a> {
    /// The mover, before any translation.
    pub shape: Proxy<'a>,
    pub level: &'a dyn Parts,
    /// Obstacles that were gathered for this same mover and level.
    pub cache: Option<&'a ObstacleCache>,
}

impl<'a> CSpace<'a> {
    /// Returns a configuration space with no cache, in which every question searches the level.
    pub fn new(shape: Proxy<'a>, level: &'a dyn Parts) -> Self {
        Self { shape, level, cache: None }
    }

    /// Whether the cache holds every obstacle that is within `reach` of a point.
    #[inline]
    pub fn is_cached(&self, at: DVec2, reach: f64) -> bool {
        self.cache.is_some_and(|cache| cache.covers([at - reach, at + reach]))
    }

    /// Visits every obstacle that is within `reach` of a point, and maybe more. `visit` returns a
    /// lower reach for the rest of the search, or `None` to keep it. The reach may be infinite.
    #[inline]
    pub fn near(
        &self,
        at: DVec2,
        reach: f64,
        mut visit: impl FnMut(&CObstacle<'_>) -> Option<f64>,
    ) {
        self.try_near(at, reach, &mut every_pair, &mut |obstacle: &CObstacle<'_>| {
            Continue(visit(obstacle))
        });
    }

    /// Whether `test` holds for some obstacle, of those that may be within `reach` of a point.
    /// It stops at the first. Further ones may be tested too, so `test` must check any distance.
    #[inline]
    pub fn any_near(
        &self,
        at: DVec2,
        reach: f64,
        mut test: impl FnMut(&CObstacle<'_>) -> bool,
    ) -> bool {
        self.try_near(at, reach, &mut every_pair, &mut |obstacle: &CObstacle<'_>| {
            break_if(test(obstacle))
        })
    }

    /// As [`Self::near`], for a visit that may break off the search. Returns whether it did.
    ///
    /// It builds no obstacle for a pair of parts that fails `is_worth_building`. Cached obstacles
    /// are built already, and are visited without that test.
    pub(super) fn try_near(
        &self,
        at: DVec2,
        reach: f64,
        is_worth_building: &mut dyn PairTest,
        visit: &mut dyn ObstacleVisit,
    ) -> bool {
        match self.cache {
            Some(cache) if cache.covers([at - reach, at + reach]) => {
                cache.near(at, reach, visit).is_break()
            }
            _ => {
                let metric = Metric::distance(self.shape.radius()).translated_by(at);
                self.search_level(&metric, reach, is_worth_building, visit).is_break()
            }
        }
    }

    /// Visits every obstacle that the ray `from + direction * t` meets by `max_t`, and maybe more.
    /// `visit` returns a lower `max_t`, or `None` to keep it. This is the search behind a cast.
    /// `direction` need not be a unit vector, and `max_t` may be infinite.
    #[inline]
    pub(super) fn along_ray(
        &self,
        from: DVec2,
        direction: DVec2,
        max_t: f64,
        mut visit: impl FnMut(&CObstacle<'_>) -> Option<f64>,
    ) {
        self.try_along_ray(from, direction, max_t, &mut |obstacle: &CObstacle<'_>| {
            Continue(visit(obstacle))
        });
    }

    /// Whether `test` holds for some obstacle that [`Self::along_ray`] would visit. It stops at the
    /// first. The ray may miss an obstacle that is tested, so `test` must check that.
    #[inline]
    pub(super) fn any_along_ray(
        &self,
        from: DVec2,
        direction: DVec2,
        max_t: f64,
        mut test: impl FnMut(&CObstacle<'_>) -> bool,
    ) -> bool {
        self.try_along_ray(from, direction, max_t, &mut |obstacle: &CObstacle<'_>| {
            break_if(test(obstacle))
        })
    }

    /// As [`Self::along_ray`], for a visit that may break off the search. Returns whether it did.
    fn try_along_ray(
        &self,
        from: DVec2,
        direction: DVec2,
        max_t: f64,
        visit: &mut dyn ObstacleVisit,
    ) -> bool {
        let to = from + direction * max_t;
        match self.cache {
            Some(cache) if cache.covers([from; 2]) && cache.covers([to; 2]) => {
                cache.along_ray(from, direction, max_t, visit).is_break()
            }
            _ => self.search_along_ray(from, direction, max_t, visit),
        }
    }

    /// As [`Self::try_along_ray`], without a look in the cache. A caller that has none uses this,
    /// and so does not link the code that reads one.
    #[inline(never)]
    pub(super) fn search_along_ray(
        &self,
        from: DVec2,
        direction: DVec2,
        max_t: f64,
        visit: &mut dyn ObstacleVisit,
    ) -> bool {
        let metric = Metric::cast(direction, self.shape.radius()).translated_by(from);
        self.search_level(&metric, max_t, &mut every_pair, visit).is_break()
    }

    /// Searches the level's tree for the pairs of parts within `limit`, and builds the obstacle of
    /// each for the length of its visit. It serves whatever the cache does not cover.
    ///
    /// `limit` is a distance or a time, as `metric` measures. The tree's limits are `f32`, so each
    /// is rounded up, to leave nothing out.
    #[inline(never)]
    fn search_level(
        &self,
        metric: &Metric,
        limit: f64,
        is_worth_building: &mut dyn PairTest,
        visit: &mut dyn ObstacleVisit,
    ) -> Flow<f32> {
        let mut buffer = ObstacleBuffer::default();
        let visit_pair = &mut |own: &Part<'_>, other: &Part<'_>| {
            if !is_worth_building.call(own, other) {
                return Continue(None);
            }
            Continue(visit.call(&buffer.obstacle(own, other))?.map(round_up))
        };
        try_search_parts(&self.shape, self.level, metric, round_up(limit), visit_pair)
    }
}

/// The [`PairTest`] that every pair passes, for a search that wants all the obstacles in reach.
pub fn every_pair(_: &Part<'_>, _: &Part<'_>) -> bool {
    true
}

/// The obstacles that meet one box of translations.
///
/// It does not know which mover and level they came from, so its owner must [clear](Self::clear)
/// it when either changes.
pub struct ObstacleCache {
    /// The box that was last gathered.
    region: TranslationBox,
    /// Whether every obstacle that meets `region` is held. If not, the cache is not used.
    is_complete: bool,
    /// The first `len` are in use. They are `Option`s so that a new cache need not fill them in.
    entries: [Option<CachedObstacle>; MAX_CACHED_OBSTACLES],
    len: usize,
    /// The corners of all the entries, one obstacle after another.
    corners: [Corner; MAX_CACHED_CORNERS],
}

#[derive(Clone, Copy, Default)]
struct CachedObstacle {
    info: ObstacleInfo,
    /// Where its corners start and end in those of the cache.
    corners: [usize; 2],
}

impl Default for ObstacleCache {
    /// Returns a cache that covers no translation, and so is not used until a [`Self::gather`].
    // Inlined, so that this large value is made in place and not copied. A debug build copies it
    // anyway, and inlining would then keep both copies on the caller's stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self {
            region: EMPTY_BOX,
            is_complete: true,
            entries: [None; MAX_CACHED_OBSTACLES],
            len: 0,
            corners: [Corner::default(); MAX_CACHED_CORNERS],
        }
    }
}

impl ObstacleCache {
    /// Forgets the box that was gathered, so that the cache is not used until the next.
    pub fn clear(&mut self) {
        self.region = EMPTY_BOX;
        self.is_complete = true;
        self.len = 0;
    }

    /// Builds the obstacles that meet a box of translations, unless it holds them already. Returns
    /// whether it holds them all.
    ///
    /// It fails if they are too many. It also fails if the mover's parts are edges, since an entry
    /// has no room for [`CObstacle::own_edge`]. A failure only costs time, since a [`CSpace`] then
    /// searches the level.
    pub fn gather(&mut self, shape: &Proxy<'_>, level: &dyn Parts, region: TranslationBox) -> bool {
        if self.covers(region) {
            return true;
        }
        // A box that holds one that failed would fail too.
        if !self.is_complete && box_holds(region, self.region) {
            return false;
        }
        let metric = Metric::distance(shape.radius()).translated_within(region);
        let mut corners_used = 0;
        self.len = 0;
        let add_obstacle = &mut |own: &Part<'_>, other: &Part<'_>| {
            let most_corners = own.convex.vertices.len() + other.convex.vertices.len();
            let is_full = self.len == MAX_CACHED_OBSTACLES
                || corners_used + most_corners > MAX_CACHED_CORNERS;
            let is_own_an_edge = own.outline.is_some() || own.run.is_some();
            if is_full || is_own_an_edge {
                return Break(());
            }
            let entry = self.entries[self.len].get_or_insert_default();
            let room = &mut self.corners[corners_used..];
            let count = build(own.convex, other, room, &mut entry.info);
            entry.corners = [corners_used, corners_used + count];
            corners_used += count;
            self.len += 1;
            Continue(None)
        };
        let flow = try_search_parts(shape, level, &metric, 0.0, add_obstacle);
        self.region = region;
        self.is_complete = flow.is_continue();
        self.is_complete
    }

    /// Returns the obstacles that the last [`Self::gather`] built. They are all of those in its box
    /// only if it returned true. A character reads them to learn whether all around it is solid.
    pub fn obstacles(&self) -> impl Iterator<Item = CObstacle<'_>> {
        self.entries[..self.len].iter().flatten().map(|entry| self.view(entry))
    }

    /// Returns one of this cache's own entries as an obstacle, which borrows its corners. It has no
    /// `own_edge`, since [`Self::gather`] keeps no obstacle that has one.
    #[inline]
    fn view<'a>(&'a self, entry: &'a CachedObstacle) -> CObstacle<'a> {
        let [start, end] = entry.corners;
        CObstacle { corners: &self.corners[start..end], info: &entry.info, own_edge: None }
    }

    /// Whether the cache is known to hold every obstacle that meets a box, so that a search in that
    /// box can do without the level.
    #[inline]
    fn covers(&self, region: TranslationBox) -> bool {
        self.is_complete && box_holds(self.region, region)
    }

    /// Does the work of [`CSpace::near`], for a reach that the cache covers.
    fn near(&self, at: DVec2, mut reach: f64, visit: &mut dyn ObstacleVisit) -> Flow<()> {
        for entry in self.entries.iter().take(self.len).flatten() {
            if is_near_box(&entry.info, [at, at], reach) {
                reach = visit.call(&self.view(entry))?.unwrap_or(reach);
            }
        }
        Continue(())
    }

    /// Does the work of [`CSpace::along_ray`], for a ray that the cache covers. Obstacles are
    /// visited in the order in which their boxes start along the ray, as an early hit rules out the
    /// rest.
    fn along_ray(
        &self,
        from: DVec2,
        direction: DVec2,
        mut max_t: f64,
        visit: &mut dyn ObstacleVisit,
    ) -> Flow<()> {
        /// An entry's index, and how far along the ray its box starts.
        #[derive(Clone, Copy, Default)]
        struct Queued {
            start: f32,
            index: u8,
        }
        let may_be_met = |info: &ObstacleInfo, max_t: f64| {
            let to = from + direction * max_t;
            is_near_box(info, [from.min(to), from.max(to)], 0.0)
        };

        let mut queue = [Queued::default(); MAX_CACHED_OBSTACLES];
        let mut len = 0;
        for (index, entry) in self.entries[..self.len].iter().enumerate() {
            if let Some(CachedObstacle { info, .. }) = entry
                && may_be_met(info, max_t)
            {
                // The least dot product of the direction with any corner of the box. It only orders
                // the visits, so neither its scale nor its rounding matters.
                let [low, high] = [(info.min - from) * direction, (info.max - from) * direction];
                let start = low.min(high).element_sum() as f32;
                queue[len] = Queued { start, index: index as u8 };
                len += 1;
            }
        }
        insertion_sort(&mut queue[..len], |a, b| a.start < b.start);

        for queued in &queue[..len] {
            if let Some(entry) = &self.entries[usize::from(queued.index)]
                && may_be_met(&entry.info, max_t)
            {
                max_t = visit.call(&self.view(entry))?.unwrap_or(max_t);
            }
        }
        Continue(())
    }
}

/// Whether the first box holds all of the second, edges included. [`EMPTY_BOX`] holds no real box.
#[inline]
fn box_holds([outer_low, outer_high]: TranslationBox, [low, high]: TranslationBox) -> bool {
    (outer_low.cmple(low) & high.cmple(outer_high)).all()
}

/// Whether an obstacle's box is within `reach` of another box on both axes, give or take rounding.
/// It is a cheap way to rule out a stored obstacle, and true does not prove that it is that near.
#[inline]
fn is_near_box(obstacle: &ObstacleInfo, [low, high]: TranslationBox, reach: f64) -> bool {
    let apart = (obstacle.min - high).max(low - obstacle.max);
    max(apart.x, apart.y) <= reach + CACHE_MARGIN_ERROR_BOUNDS * obstacle.error_bound
}

/// Room for one obstacle at a time. A [`CObstacle`] only borrows its corners, so one that is not in
/// a cache is built here. For small parts that allocates nothing.
#[derive(Default)]
pub struct ObstacleBuffer {
    /// Enough for any two small convex parts.
    corners: [Corner; 2 * Convex::SMALL],
    /// Used in place of `corners` for a large convex mover that is taken as one part.
    heap_corners: Vec<Corner>,
    info: ObstacleInfo,
    own_edge: Option<PartEdge>,
}

impl ObstacleBuffer {
    /// Builds the obstacle of a part of the mover and a part of the level, in place of the last.
    #[inline(never)]
    pub fn obstacle(&mut self, own: &Part<'_>, other: &Part<'_>) -> CObstacle<'_> {
        let most_corners = own.convex.vertices.len() + other.convex.vertices.len();
        let corners = self.corners.get_mut(..most_corners).unwrap_or_else(|| {
            self.heap_corners.resize(most_corners, Corner::default());
            &mut self.heap_corners
        });
        let len = build(own.convex, other, corners, &mut self.info);
        self.own_edge = PartEdge::of(own);
        CObstacle { corners: &corners[..len], info: &self.info, own_edge: self.own_edge.as_ref() }
    }
}

/// How many obstacles [`RecentObstacles`] keeps, and the most corners of each. Both are empirical.
/// Two boxes at an angle make eight corners, and such large obstacles are the ones that cover most.
const MAX_RECENT_OBSTACLES: usize = 16;
const MAX_RECENT_CORNERS: usize = 12;

/// Copies of the obstacles that have last covered a point of the depenetration search.
///
/// That search walks along the faces of obstacles, to find a point that is inside no other. A few
/// large obstacles cover most of its points, so trying those first spares a search of the level.
pub struct RecentObstacles {
    entries: [Option<RecentObstacle>; MAX_RECENT_OBSTACLES],
    /// The index of the entry that is next in turn to be replaced.
    next: usize,
}

struct RecentObstacle {
    info: ObstacleInfo,
    /// The first `len` are in use.
    corners: [Corner; MAX_RECENT_CORNERS],
    len: usize,
    /// Whether it has been found since its last turn to be replaced.
    was_used: bool,
}

impl Default for RecentObstacles {
    /// Returns a list with no obstacles. A derived default would copy it once more on the stack.
    #[inline]
    fn default() -> Self {
        Self { entries: [const { None }; _], next: 0 }
    }
}

impl RecentObstacles {
    /// Keeps a copy of an obstacle, without its `own_edge`, unless it has too many corners.
    ///
    /// Entries are replaced in turn, but one that has been used since its last turn gets a second
    /// chance. An obstacle that is not kept is just searched for again.
    #[inline]
    pub fn keep(&mut self, obstacle: &CObstacle<'_>) {
        let len = obstacle.corners.len();
        let mut corners = [Corner::default(); MAX_RECENT_CORNERS];
        let Some(room) = corners.get_mut(..len) else { return };
        room.copy_from_slice(obstacle.corners);
        loop {
            self.next %= MAX_RECENT_OBSTACLES;
            let slot = &mut self.entries[self.next];
            self.next += 1;
            match slot {
                Some(RecentObstacle { was_used: was_used @ true, .. }) => *was_used = false,
                _ => {
                    *slot = Some(RecentObstacle {
                        info: *obstacle.info,
                        corners,
                        len,
                        was_used: false,
                    });
                    return;
                }
            }
        }
    }

    /// Returns the kept obstacle that a point is deepest in, with the point's separation from it,
    /// which is negative. That counts as a use of it. `None` if the point is inside none of them,
    /// though it may still be inside one that was not kept.
    #[inline]
    pub fn deepest(&mut self, at: DVec2) -> Option<(CObstacle<'_>, f64)> {
        let mut deepest = None;
        let mut least = 0.0;
        for RecentObstacle { info, corners, len, was_used } in self.entries.iter_mut().flatten() {
            if !is_near_box(info, [at, at], 0.0) {
                continue;
            }
            let obstacle = CObstacle { corners: &corners[..*len], info, own_edge: None };
            let separation = obstacle.nearest(at).length;
            if separation < least {
                deepest = Some((obstacle, was_used));
                least = separation;
            }
        }
        let (obstacle, was_used) = deepest?;
        *was_used = true;
        Some((obstacle, least))
    }
}
