//! What is around one mover, gathered once for a whole move, and the casts among it.
//!
//! A move makes many small queries in one place. Each could walk the space's tree and build its
//! C-obstacles anew, and does if it must. [`Surroundings`] keeps two caches to spare them that:
//!
//! - [`focus`](Surroundings::focus) lists the shapes nearby. The list holds for any collider
//!   filter.
//! - [`gather`](Surroundings::gather) builds the C-obstacles nearby. These hold for one mover and
//!   one filter. The cache records which, and is not used for any other, so it is never stale.
//!
//! A query that reaches past a cache goes to the tree, so neither limits what a move can do.
//!
//! A filter's *cache key* names what it keeps at present, and changes when a collider is passed. A
//! filter that has none cannot have its C-obstacles reused. A mover's `base` is the position at
//! which its vertices were placed, and from which its translations are measured.

use super::Response;
use super::colliders::{ColliderFilter, Colliders, FilterKey, ListedShapes};
use super::responses::Responder;
use super::shape::Mover;
use crate::composite::PartId;
use crate::convex::Hit;
use crate::cspace::{CSpace, Cast, CastHit, ObstacleCache};
use crate::math::{Rect, pow2, to_f32};
use crate::shape::Bounds;
use crate::space::Scene;
use crate::work::Budget;
use glam::DVec2;

/// Each time that one cast has passed this many colliders, it is taken to be in a heap of them, and
/// passes those ahead in bulk. It is empirical.
const PASSES_BEFORE_BULK: usize = 8;

/// C-obstacles are gathered only for a region of up to this many times the mover's size. A longer
/// move meets too few of those within its reach to repay building them all. It is empirical.
const LONGEST_GATHERED: f64 = 4.0;

/// A search of a tree pads its box to allow for rounding. This fraction of the largest coordinate
/// covers that, so that the padded box is still within the listed region.
const SEARCH_PADDING: f64 = pow2(-15);

/// Makes the [`Hit`] that the game's closure gets for a cast hit.
pub type DescribeCastHit<'a> = &'a dyn Fn(&CastHit, Colliders<'_>) -> Hit;

/// A mover and a collider filter, which together decide what the C-obstacles are.
#[derive(Clone, Copy, PartialEq)]
struct CacheOwner {
    /// All the movers of one move have one shape, and differ only in this.
    base: DVec2,
    filter: FilterKey,
}

impl CacheOwner {
    /// Returns the owner to record when the cache is filled, and to compare before it is used. It
    /// is `None` for a filter with no cache key.
    fn of(mover: &Mover<'_>, filter: &dyn ColliderFilter) -> Option<Self> {
        Some(Self { base: mover.base, filter: filter.cache_key()? })
    }
}

/// The part of a space that one move of one shape happens in. Every mover that its methods are
/// given must be that shape, since the cache cannot tell two shapes apart.
pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    mask: u64,
    nearby: ListedShapes,
    cache: &'a mut ObstacleCache,
    /// Whose C-obstacles are in `cache`. With `None` they are of no further use.
    cache_owner: Option<CacheOwner>,
    /// The budget for measuring overlaps, and for getting out of those at the start.
    pub budget: &'a Budget,
}

impl<'a> Surroundings<'a> {
    /// Makes surroundings among the shapes whose layers share a bit with `mask`. Nothing is listed
    /// yet, so queries go to the tree. Whatever is in `cache` is cleared before its first use.
    #[inline]
    pub fn new(
        scene: &'a Scene,
        mask: u64,
        cache: &'a mut ObstacleCache,
        budget: &'a Budget,
    ) -> Self {
        Self { scene, mask, nearby: ListedShapes::NONE, cache, cache_owner: None, budget }
    }

    /// Lists the shapes that are within `reach` of a mover with these bounds, at translation `at`.
    /// Queries that keep within that are then quicker. It replaces the last list.
    ///
    /// The bounds are those at a translation of zero, and `reach` is a distance, not negative.
    pub fn focus(&mut self, mover: Bounds, at: DVec2, reach: f64) {
        let padding = (mover.extent(at).max_element() + reach) * SEARCH_PADDING;
        let reach = reach + f64::from(mover.radius) + padding;
        let region = Rect {
            min: to_f32(mover.core.min.as_dvec2() + at - reach),
            max: to_f32(mover.core.max.as_dvec2() + at + reach),
        };
        self.nearby.list(self.scene, self.mask, region);
    }

    /// Builds the C-obstacles for casts within `region`, which is the lowest and highest corner of
    /// a box of translations. Returns false if the region is too large, if they are too many, or if
    /// the mover's parts are edges. Each cast then builds those that it meets.
    pub fn gather(
        &mut self,
        mover: &Mover<'_>,
        region: [DVec2; 2],
        filter: &dyn ColliderFilter,
    ) -> bool {
        let (colliders, cache) = self.colliders_and_cache(mover, filter);
        let [low, high] = region;
        let is_small = (high - low).max_element() <= LONGEST_GATHERED * mover.bounds().diagonal();
        is_small && cache.gather(&mover.proxy(), &colliders.as_boundary(), region)
    }

    /// As [`Self::gather`], for a filter that is slow and most often leaves nothing out. A
    /// character's is such a filter, since it calls the game's closure about what it sees.
    ///
    /// It first gathers with `keeps_all`, a quick filter that keeps at least as much. `are_kept`
    /// says whether `filter` would keep all of that. Only if not does it gather again, and not
    /// even then if `filter` has no cache key, as no cast could use the result.
    pub fn gather_hopefully(
        &mut self,
        mover: &Mover<'_>,
        region: [DVec2; 2],
        filter: &dyn ColliderFilter,
        keeps_all: &dyn ColliderFilter,
        are_kept: impl FnOnce(&ObstacleCache) -> bool,
    ) {
        if self.gather(mover, region, keeps_all) && are_kept(self.cache) {
            self.cache_owner = CacheOwner::of(mover, filter);
        } else if filter.cache_key().is_some() {
            self.gather(mover, region, filter);
        }
    }

    /// Whether the last [`focus`](Self::focus) found at least two shapes. With fewer, a character
    /// need not choose which of them it stands on.
    pub fn has_several_shapes(&self) -> bool {
        self.nearby.has_several()
    }

    /// Returns the colliders that `filter` keeps, anywhere in the space. Their queries use the list
    /// from the last [`focus`](Self::focus) where they can, and no cached C-obstacles.
    pub fn colliders<'b>(&'b self, filter: &'b dyn ColliderFilter) -> Colliders<'b> {
        Colliders::new(self.scene, self.mask, filter).with_nearby(&self.nearby)
    }

    /// Returns the colliders that `filter` keeps, and with them the cache for a search to fill with
    /// their C-obstacles for `mover`. The cache is emptied first, unless it holds some of those.
    ///
    /// Later casts trust the cache, so it must be filled only for `mover`, and only from these
    /// colliders with their grids as boundary edges (`as_boundary`).
    pub fn colliders_and_cache<'b>(
        &'b mut self,
        mover: &Mover<'_>,
        filter: &'b dyn ColliderFilter,
    ) -> (Colliders<'b>, &'b mut ObstacleCache) {
        let owner = CacheOwner::of(mover, filter);
        if owner.is_none() || owner != self.cache_owner {
            self.cache.clear();
            self.cache_owner = owner;
        }
        (Colliders::new(self.scene, self.mask, filter).with_nearby(&self.nearby), self.cache)
    }

    /// Runs `work` on the configuration space of `mover` among the colliders that `filter` keeps.
    ///
    /// This is how a cast gets the gathered C-obstacles, if they are for this mover and filter. A
    /// grid gives only its boundary edges, so that a cast meets no internal edge between cells.
    pub fn with_cspace<T>(
        &self,
        mover: &Mover<'_>,
        filter: &dyn ColliderFilter,
        work: impl FnOnce(&CSpace<'_>) -> T,
    ) -> T {
        let level = &self.colliders(filter).as_boundary();
        let is_cached =
            self.cache_owner.is_some() && self.cache_owner == CacheOwner::of(mover, filter);
        work(&CSpace { shape: mover.proxy(), level, cache: is_cached.then_some(self.cache) })
    }

    /// Advances a cast of `mover` to the first collider that blocks, and asks about each one that
    /// it hits on the way. Returns that hit and the response to it, or `None` if nothing blocks.
    ///
    /// `cast` must have been made for `mover`. It keeps its place, and a collider that is passed
    /// drops out of the responder's filter, so each round of the loop goes on from the last.
    pub fn first_blocker(
        &self,
        mover: &Mover<'_>,
        cast: &mut Cast,
        responder: &mut dyn Responder,
        describe: DescribeCastHit<'_>,
    ) -> Option<(CastHit, Response)> {
        // A blocker that `pass_in_bulk` has just asked about, and that must not be asked twice.
        let mut asked_ahead: Option<(PartId, Response)> = None;
        let mut passes = 0;
        loop {
            let cast_hit = self.with_cspace(mover, responder, |cspace| cast.first_hit(cspace))?;
            let part = cast_hit.plane.part;
            let hit = describe(&cast_hit, self.colliders(responder));
            let response = match asked_ahead.take() {
                Some((asked, response)) if asked == part => Some(response),
                _ => responder.ask(part, &hit),
            };
            if let Some(response) = response {
                return Some((cast_hit, response));
            }
            passes += 1;
            if passes % PASSES_BEFORE_BULK == 0 {
                asked_ahead = self.pass_in_bulk(mover, cast, responder, describe);
            }
        }
    }

    /// Asks about the colliders some way ahead of a cast, in order, until one blocks. Returns that
    /// part and the response to it. The cast is not advanced, and `None` does not mean that the
    /// rest of its way is free.
    ///
    /// To search again after each collider that is passed would take quadratic time in a heap of
    /// coins or a lake of cells. This lists them with one search.
    fn pass_in_bulk(
        &self,
        mover: &Mover<'_>,
        cast: &Cast,
        responder: &mut dyn Responder,
        describe: DescribeCastHit<'_>,
    ) -> Option<(PartId, Response)> {
        // A grid gives its cells here and not its boundary, so that buried water is listed too.
        // The list reaches as far ahead as the cast has come, and `size` more. It ends before the
        // first hit that depends on a neighbour, so to pass one hit changes none of the others.
        let size = mover.bounds().diagonal();
        let ahead =
            cast.smooth_hits_ahead(&CSpace::new(mover.proxy(), &self.colliders(responder)), size);
        for cast_hit in &ahead {
            let part = cast_hit.plane.part;
            let colliders = self.colliders(responder);
            // It may have been passed since it was listed, with the rest of its shape. The
            // filter of a move or a probe is the same everywhere, so any box will do.
            if !colliders.keeps_collider_of(part, Rect::default()) {
                continue;
            }
            let hit = describe(cast_hit, colliders);
            if let Some(response) = responder.ask(part, &hit) {
                return Some((part, response));
            }
        }
        None
    }
}

/// Returns the lowest and highest corner of a box of translations that holds a move from `from` by
/// `by`, with `margin` to spare, even if the move slides once.
///
/// It is the region to [`gather`](Surroundings::gather) for. A move that leaves it is only slower.
///
/// A slide from the start ends on the circle that has the move for its diameter, by Thales's
/// theorem, and a later slide ends inside it. This is the box around that circle.
pub fn sliding_region(from: DVec2, by: DVec2, margin: f64) -> [DVec2; 2] {
    let middle = from + by / 2.0;
    let reach = by.length() / 2.0 + margin;
    [middle - reach, middle + reach]
}
