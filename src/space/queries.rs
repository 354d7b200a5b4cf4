//! The queries on a space that treat each shape by itself: overlaps, pairs, casts and nearest
//! shapes.
//!
//! Each has a broad phase, in which the scene's trees give the *candidates* whose boxes are near
//! enough, and a narrow phase, in which the one-pair function tests each candidate.
//!
//! The order of the results must not depend on the layout of the trees, which follows the history
//! of the space. There are two ways to fix it:
//!
//! - Overlaps and pairs are gathered first, and sorted by slot, which is the order of the handles.
//!   Each is packed into a `u64` for that, so that one sort serves both.
//! - Casts and nearest shapes come from a lazy best-first search, as in Hjaltason and Samet,
//!   "Distance Browsing in Spatial Databases" (1999). A queue holds boxes under a lower bound on
//!   their distance or time. When a shape's box comes to the front, the shape is measured and
//!   queued again under its true value. When it comes to the front a second time, nothing can beat
//!   it.
//!
//! A level is often made mostly of boxes. If [`Scene::is_box`] holds for a slot, the tree's box is
//! the shape itself, so the narrow phase uses that box and does not read the slot.

use super::scene::Scene;
use super::short_list::ShortList;
use super::{Handle, Space};
use crate::bvh::{Entry, Metric, NearestFirst, NearestItem};
use crate::composite::{TurningSweep, turning_search_bounds};
use crate::convex::{Hit, Turn};
use crate::math::Rect;
use crate::math::exact::Path;
use crate::query::{Ray, cast, distance, near_pair_intersects};
use crate::shape::{Aabb, AsShape, Kind, Pose, Shape, ShapeRef, point};

/// A list of results that are packed for sorting. The public docs promise that up to 32 of them
/// need no allocation.
type SortKeys = ShortList<u64, 32>;

/// A mask that matches no shape. A query on invalid input searches with this and finds nothing,
/// which lets it return the same type of iterator as for valid input.
const NO_LAYERS: u64 = 0;

impl<T> Space<T> {
    /// Returns each shape that [`intersects`](crate::intersects) `shape`, in the order of the
    /// handles. With more than 32 shapes near it, this allocates.
    #[doc(alias = "overlap", alias = "query")]
    pub fn intersecting(
        &self,
        shape: &(impl AsShape + ?Sized),
        mask: u64,
    ) -> impl Iterator<Item = Handle> {
        let scene = &self.scene;
        let rect = shape.as_shape().bounding_rect();
        let query_box = if matches!(shape.as_shape().kind, Kind::Aabb) { rect } else { None };

        let mut candidates = SortKeys::default();
        // The slots that are tried without the trees' help: none, unless memory runs out.
        let mut fallback_slots = 0..0;
        for Entry { rect, id: slot, .. } in scene.entries_near(shape, rect, mask) {
            // Settle now what the tree's box can settle. The rest is tested when its turn comes.
            let is_settled = if scene.is_box(slot) {
                // Two boxes intersect if the tree finds that they overlap.
                if query_box.is_none() && !near_pair_intersects(shape, &aabb_of(rect)) {
                    continue;
                }
                true
            } else {
                query_box.is_some_and(|query_box| query_box.contains(rect))
            };
            if !candidates.try_push(OverlapCandidate { slot, is_settled }.to_key()) {
                // There is no memory to sort the candidates, so try every slot in order.
                candidates = SortKeys::default();
                fallback_slots = 0..scene.slot_count();
                break;
            }
        }

        let fallback = fallback_slots
            .filter(move |&slot| scene.is_on_layers(slot, mask))
            .map(|slot| OverlapCandidate { slot, is_settled: false }.to_key());
        candidates.into_sorted().chain(fallback).filter_map(move |key| {
            let OverlapCandidate { slot, is_settled } = OverlapCandidate::from_key(key);
            let intersects = if is_settled {
                scene.is_box(slot) || !scene.slot(slot).shape.as_shape().is_empty()
            } else {
                near_pair_intersects(shape, &scene.slot(slot).shape)
            };
            intersects.then(|| scene.handle(slot))
        })
    }

    /// Returns each pair of shapes that [`intersects`](crate::intersects), in the order of their
    /// handles. The first of a pair has a layer in `mask_a`, and the second has one in `mask_b`.
    /// With more than 32 pairs, this allocates.
    ///
    /// Each pair comes once, and with the lesser handle first if it fits the masks either way
    /// round. The time taken follows the mask that has fewer shapes.
    pub fn pairs(&self, mask_a: u64, mask_b: u64) -> impl Iterator<Item = (Handle, Handle)> {
        self.scene.pairs(mask_a, mask_b)
    }

    /// Returns the shapes that a ray hits, nearest first, and among equals by handle.
    ///
    /// The search is lazy, so `next`, `find` and `take` pay only for what they use.
    pub fn raycast(
        &self,
        ray: &Ray,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> + use<'_, T> {
        self.scene.cast(ray.origin, ray.path, mask)
    }

    /// Returns the shapes that `shape` would touch in moving by `motion`, ordered as
    /// [`raycast`](Self::raycast) orders them. Each hit is that of [`sweep`](crate::sweep).
    pub fn sweep(
        &self,
        shape: &(impl AsShape + ?Sized),
        motion: impl Into<[f32; 2]>,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        self.scene.cast(shape, Path::by(point(motion)), mask)
    }

    /// Returns the shapes that `local` would touch in moving and turning from one pose to another,
    /// ordered as [`raycast`](Self::raycast) orders them. Each hit is that of
    /// [`sweep_turning`](crate::sweep_turning).
    ///
    /// ```
    /// use graze2d::{Circle, Pose, Segment, Space};
    ///
    /// const FOES: u64 = 1;
    ///
    /// let mut space = Space::new();
    /// space.insert(Circle::new([-5.0, 0.0], 1.0), FOES, "behind");
    /// space.insert(Circle::new([0.0, 5.0], 1.0), FOES, "above");
    ///
    /// let sword = Segment::new([1.0, 0.0], [9.0, 0.0]);
    /// let (hand, angle) = ([0.0, 0.0], 4.0);
    /// let hits = space.sweep_turning(&sword, Pose::IDENTITY, Pose::new(hand, angle), FOES);
    /// let cut: Vec<_> = hits.map(|(foe, _)| space[foe]).collect();
    /// assert_eq!(cut, ["above", "behind"]);
    /// ```
    pub fn sweep_turning(
        &self,
        local: &(impl AsShape + ?Sized),
        from: Pose,
        to: Pose,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        /// The time at which the shape reaches the pose `to`.
        const END_TIME: f32 = 1.0;

        let swing =
            Turn::between(from, to).and_then(|turn| TurningSweep::new(&local.as_shape(), turn));
        // This is `None` if a pose or the shape is invalid, and then there are no hits.
        let swing_and_bounds = swing.zip(local.as_shape().bounds());
        swing_and_bounds.into_iter().flat_map(move |(swing, bounds)| {
            let (rect, metric) = turning_search_bounds(&swing.turn, bounds);
            let search = self.scene.nearest_first(rect, &metric, END_TIME, mask);
            self.scene.measure_in_order(
                search,
                move |other| swing.hit(&local.as_shape(), other),
                |hit| hit.t,
            )
        })
    }

    /// Returns every valid shape that has a solid part, with its [`distance`] from `shape`, ordered
    /// as [`raycast`](Self::raycast) orders them.
    pub fn nearest(
        &self,
        shape: &(impl AsShape + ?Sized),
        mask: u64,
    ) -> impl Iterator<Item = (Handle, f32)> {
        let search = self.scene.search_from(shape.as_shape(), Metric::distance, f32::MAX, mask);
        self.scene.measure_in_order(
            search,
            // The distance is infinite if either shape has no solid part.
            move |other| Some(distance(shape, other)).filter(|distance| distance.is_finite()),
            |&distance| distance,
        )
    }
}

/// A shape whose box overlaps that of the shape given to [`Space::intersecting`].
struct OverlapCandidate {
    slot: u32,
    /// Whether the exact test can be skipped. Either the candidate is a box that has passed it
    /// already, or it lies wholly inside a query that is a box. In the second case it intersects
    /// the query unless it is a union with no solid part.
    is_settled: bool,
}

impl OverlapCandidate {
    /// Packs the candidate into a number that sorts by slot.
    #[inline(always)]
    fn to_key(&self) -> u64 {
        u64::from(self.slot) << 1 | u64::from(self.is_settled)
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        Self { slot: (key >> 1) as u32, is_settled: key & 1 == 1 }
    }
}

/// Overlaps and pairs.
impl Scene {
    /// Returns the entries with a layer in `mask` that `shape` may intersect, in no fixed order.
    /// `rect` is the box around `shape`, or `None` if the shape is invalid.
    ///
    /// A slanted or hollow shape meets far less than its box does, so it is itself tested against
    /// the branches of the trees. Only those with at most half the perimeter of `rect` are tested,
    /// since a larger one is seldom missed. That fraction is empirical.
    #[inline(always)]
    fn entries_near(
        &self,
        shape: &(impl AsShape + ?Sized),
        rect: Option<Rect>,
        mask: u64,
    ) -> impl Iterator<Item = Entry> {
        let largest_tested = rect.map_or(0.0, |rect| rect.perimeter() / 2.0);
        let may_intersect = move |branch: Rect| {
            branch.perimeter() > largest_tested || near_pair_intersects(shape, &aabb_of(branch))
        };
        let mostly_fills_its_box =
            matches!(shape.as_shape().kind, Kind::Point | Kind::Circle | Kind::Aabb);
        let accept = if mostly_fills_its_box { None } else { Some(may_intersect) };
        let mask = if rect.is_some() { mask } else { NO_LAYERS };
        self.overlapping_where(rect.unwrap_or_default(), mask, accept)
    }

    /// The body of [`Space::pairs`]. Like the other queries, it is compiled only where it is used.
    #[inline]
    fn pairs(&self, mask_a: u64, mask_b: u64) -> impl Iterator<Item = (Handle, Handle)> {
        // The shapes of the outer mask are looked up among those of the inner one, so the mask with
        // fewer shapes is made the outer.
        let is_swapped = self.count_on_layers(mask_b) < self.count_on_layers(mask_a);
        let (outer_mask, inner_mask) = if is_swapped { (mask_b, mask_a) } else { (mask_a, mask_b) };
        let trees = self.trees();
        let mut keys = SortKeys::default();
        // Each of the two trees is paired with itself and with the other.
        for combination in 0..4 {
            let (outer_tree, inner_tree) = (&trees[combination / 2], &trees[combination % 2]);
            let Some(candidates) = outer_tree.pairs(outer_mask, inner_tree, inner_mask) else {
                continue;
            };
            for [outer, inner] in candidates {
                let (a, b) = if is_swapped { (inner, outer) } else { (outer, inner) };
                // A pair that fits the masks either way round is found twice, and is kept the time
                // that its lesser slot is first. `&` and `|` save unpredictable branches.
                let is_found_twice = (a.layers & mask_b != 0) & (b.layers & mask_a != 0);
                let is_kept = (a.id < b.id) | !is_found_twice;
                if is_kept && self.entries_intersect(a, b) {
                    keys.push(u64::from(a.id) << 32 | u64::from(b.id));
                }
            }
        }
        keys.into_sorted().map(|key| (self.handle((key >> 32) as u32), self.handle(key as u32)))
    }

    /// Whether the shapes of two entries intersect. Their boxes must overlap.
    #[inline(always)]
    fn entries_intersect(&self, a: Entry, b: Entry) -> bool {
        debug_assert!(a.rect.overlaps(b.rect));
        // If only one of them is a box, make it `b`.
        let (a, b) = if self.is_box(a.id) { (b, a) } else { (a, b) };
        match (self.is_box(a.id), self.is_box(b.id)) {
            (true, true) => true,
            // These arms look alike, but each is compiled for the types that it knows. A circle on
            // a box is common enough to have its own.
            (false, true) => match &self.slot(a.id).shape {
                Shape::Circle(circle) => near_pair_intersects(circle, &aabb_of(b.rect)),
                shape => near_pair_intersects(shape, &aabb_of(b.rect)),
            },
            _ => near_pair_intersects(&self.slot(a.id).shape, &self.slot(b.id).shape),
        }
    }
}

/// Casts and nearest shapes.
impl Scene {
    /// Returns the hits of a shape that moves along a path, earliest first. A ray is the cast of a
    /// point.
    #[inline]
    pub fn cast(
        &self,
        shape: impl AsShape,
        path: Path,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        let mask = if path.is_valid() { mask } else { NO_LAYERS };
        let metric_for_radius = |radius| Metric::cast(path.direction(), radius);
        let search = self.search_from(shape.as_shape(), metric_for_radius, path.max_t, mask);
        self.measure_in_order(search, move |other| cast(&shape, &path, other), |hit| hit.t)
    }

    /// Starts a best-first search from the box around a shape's core. `metric_for_radius` makes the
    /// metric, given the shape's radius. From an invalid shape, the search finds nothing.
    #[inline(always)]
    fn search_from(
        &self,
        shape: ShapeRef<'_>,
        metric_for_radius: impl Fn(f64) -> Metric,
        limit: f32,
        mask: u64,
    ) -> NearestFirst<'_> {
        let bounds = shape.bounds();
        let mask = if bounds.is_some() { mask } else { NO_LAYERS };
        let bounds = bounds.unwrap_or_default();
        self.nearest_first(bounds.core, &metric_for_radius(bounds.radius.into()), limit, mask)
    }

    /// Measures the candidates of a search as they are needed, and returns the results in the order
    /// of `key`, and among equals by slot.
    ///
    /// `measure` returns a shape's result, or `None` to leave the shape out. `key` returns a
    /// result's distance or time, which must be no less than the search's bound for that shape.
    ///
    /// The search's queue has room for a key but not for a result. To avoid allocating, only the
    /// best result that is waiting is cached, since most callers want only the first. Any other is
    /// measured again if its turn comes, so `measure` must give the same result each time.
    #[inline]
    fn measure_in_order<R: Copy>(
        &self,
        mut search: NearestFirst<'_>,
        measure: impl Fn(&ShapeRef<'_>) -> Option<R>,
        key: impl Fn(&R) -> f32,
    ) -> impl Iterator<Item = (Handle, R)> {
        let mut best: Option<SlotResult<R>> = None;
        core::iter::from_fn(move || {
            loop {
                let next = search.next()?;
                let (NearestItem::Candidate { id: slot } | NearestItem::Measured { id: slot }) =
                    next;
                let result = match best.take_if(|best| best.slot == slot) {
                    Some(cached) => Some(cached.result),
                    None => measure(&self.view_at(slot, search.rect_in_last_leaf(slot))),
                };
                let Some(result) = result else { continue };
                // A shape that comes up under its true key is ahead of all that are left.
                if let NearestItem::Measured { .. } = next {
                    return Some((self.handle(slot), result));
                }
                search.requeue(slot, key(&result));
                if best.is_none_or(|best| key(&result) < key(&best.result)) {
                    best = Some(SlotResult { slot, result });
                }
            }
        })
    }
}

/// The hit or the distance that was measured for the shape in a slot.
#[derive(Clone, Copy)]
struct SlotResult<R> {
    slot: u32,
    result: R,
}

/// Returns a box of a tree as a shape.
#[inline(always)]
fn aabb_of(Rect { min, max }: Rect) -> Aabb {
    Aabb { min, max }
}
