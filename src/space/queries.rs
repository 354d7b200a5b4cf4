//! What a space can be asked.

use super::scene::Scene;
use super::short_list::ShortList;
use super::{Handle, Space};
use crate::bvh::{Entry, Metric, NearestFirst, Next};
use crate::composite::{Swing, swept};
use crate::convex::{Hit, Turn};
use crate::math::Rect;
use crate::math::exact::Path;
use crate::query::{Ray, cast, distance, near_pair_intersects as intersects};
use crate::shape::{Aabb, AsShape, Kind, Pose, Shape, ShapeRef, point};

impl<T> Space<T> {
    /// The shapes that [`intersects`](crate::intersects) `shape`, by handle. With more than 32 near it, this allocates.
    #[doc(alias = "overlap", alias = "query")]
    pub fn intersecting(&self, shape: &impl AsShape, mask: u64) -> impl Iterator<Item = Handle> {
        let rect = shape.as_shape().outer_rect();
        // A slanted or hollow shape meets far less than its box does, so it is tested against the branches
        // that are small enough for that to matter.
        let largest_tested = rect.map_or(0.0, |rect| rect.perimeter() / 2.0);
        let may_touch = move |rect: Rect| {
            rect.perimeter() > largest_tested
                || intersects(shape, &Aabb { min: rect.min, max: rect.max })
        };
        let candidates = self.scene.overlapping_where(
            rect.unwrap_or_default(),
            rect.map_or(0, |_| mask),
            (!matches!(shape.as_shape().kind, Kind::Point | Kind::Circle | Kind::Aabb))
                .then_some(may_touch),
        );
        // A box touches any box that overlaps it, and anything that lies wholly in it.
        let query_box = rect.filter(|_| matches!(shape.as_shape().kind, Kind::Aabb));
        // Each slot, with a last bit for whether it is known to touch. The others are tested when their turn comes.
        let (mut found, mut slots) = (ShortList::<u64, 32>::default(), 0..0);
        for Entry { rect, id, .. } in candidates {
            let is_sure = match self.scene.is_box(id) {
                true if query_box.is_some()
                    || intersects(shape, &Aabb { min: rect.min, max: rect.max }) =>
                {
                    true
                }
                true => continue,
                false => query_box.is_some_and(|query| query.contains(rect)),
            };
            if !found.try_push(u64::from(id) << 1 | u64::from(is_sure)) {
                // With no memory to sort them, every slot is tried in turn.
                (found, slots) = (ShortList::default(), 0..self.scene.slot_count());
                break;
            }
        }
        let slots =
            slots.filter(move |&id| self.scene.is_on_layers(id, mask)).map(|id| u64::from(id) << 1);
        found.into_sorted().chain(slots).filter_map(move |bits| {
            let (id, other) = ((bits >> 1) as u32, || &self.scene.slot((bits >> 1) as u32).shape);
            let touches = match bits & 1 {
                1 => self.scene.is_box(id) || !other().as_shape().is_empty(),
                _ => intersects(shape, other()),
            };
            touches.then(|| self.scene.handle(id))
        })
    }

    /// The pairs of shapes that [`intersects`](crate::intersects), the first with a layer in `mask_a` and the second
    /// with one in `mask_b`, by their handles. With more than 32, this allocates.
    ///
    /// Each pair comes once, and with the lesser handle first if it fits the masks either way
    /// round. The time goes with the side that has fewer shapes.
    pub fn pairs(&self, mask_a: u64, mask_b: u64) -> impl Iterator<Item = (Handle, Handle)> {
        self.scene.pairs(mask_a, mask_b)
    }

    /// The shapes that a ray hits, nearest first, and among equals by handle.
    ///
    /// The search is lazy, so `next`, `find` and `take` pay only for what they use.
    pub fn raycast(
        &self,
        ray: &Ray,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> + use<'_, T> {
        self.scene.cast(ray.origin, ray.path, mask)
    }

    /// The shapes that `shape` would touch in moving by `motion`, as [`raycast`](Self::raycast)
    /// orders them. Each hit is that of [`sweep`](crate::sweep).
    pub fn sweep(
        &self,
        shape: &impl AsShape,
        motion: impl Into<[f32; 2]>,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        self.scene.cast(shape, Path::by(point(motion)), mask)
    }

    /// The shapes that `local` would touch in moving and turning from one pose to another, as
    /// [`raycast`](Self::raycast) orders them. Each hit is that of [`sweep_turning`](crate::sweep_turning).
    ///
    /// ```
    /// use graze2d::{Circle, Pose, Segment, Space};
    ///
    /// let mut space = Space::new();
    /// space.insert(Circle::new([-5.0, 0.0], 1.0), 1, "behind");
    /// space.insert(Circle::new([0.0, 5.0], 1.0), 1, "above");
    /// let (sword, swung) = (Segment::new([1.0, 0.0], [9.0, 0.0]), Pose::new([0.0, 0.0], 4.0));
    /// let cut = space.sweep_turning(&sword, Pose::IDENTITY, swung, 1).map(|(foe, _)| space[foe]);
    /// assert_eq!(cut.collect::<Vec<_>>(), ["above", "behind"]);
    /// ```
    pub fn sweep_turning(
        &self,
        local: &impl AsShape,
        from: Pose,
        to: Pose,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        let swing = Turn::between(from, to).and_then(|turn| Swing::new(&local.as_shape(), turn));
        let swing = swing.zip(local.as_shape().bounds());
        swing.into_iter().flat_map(move |(swing, bounds)| {
            let (rect, metric) = swept(&swing.turn, bounds);
            let search = self.scene.nearest_first(rect, metric, 1.0, mask);
            self.scene.in_order(
                search,
                move |other| swing.hit(&local.as_shape(), other),
                |hit| hit.t,
            )
        })
    }

    /// Every valid shape that has a solid part, with its [`distance`] from `shape`, as [`raycast`](Self::raycast) orders
    /// them.
    pub fn nearest(&self, shape: &impl AsShape, mask: u64) -> impl Iterator<Item = (Handle, f32)> {
        let search = self.scene.search_from(shape.as_shape(), Metric::distance, f32::MAX, mask);
        self.scene.in_order(
            search,
            move |other| Some(distance(shape, other)).filter(|gap| gap.is_finite()),
            |&distance| distance,
        )
    }
}

impl Scene {
    fn pairs(&self, mask_a: u64, mask_b: u64) -> impl Iterator<Item = (Handle, Handle)> {
        let swapped = self.population(mask_b) < self.population(mask_a);
        let (outer_mask, inner_mask) = if swapped { (mask_b, mask_a) } else { (mask_a, mask_b) };
        let (trees, mut found) = (self.trees(), ShortList::<u64, 32>::default());
        for which in 0..4 {
            let Some(candidates) =
                trees[which / 2].pairs(outer_mask, &trees[which % 2], inner_mask)
            else {
                continue;
            };
            for [outer, inner] in candidates {
                let (a, b) = if swapped { (inner, outer) } else { (outer, inner) };
                let either_way = (a.layers & mask_b != 0) & (b.layers & mask_a != 0);
                if ((a.id < b.id) | !either_way) && self.touch(a, b) {
                    found.push(u64::from(a.id) << 32 | u64::from(b.id));
                }
            }
        }
        found.into_sorted().map(|pair| (self.handle((pair >> 32) as u32), self.handle(pair as u32)))
    }

    #[inline(always)]
    fn touch(&self, a: Entry, b: Entry) -> bool {
        // A box has a call of its own, where the compiler knows it for one, and so has a ball on a box.
        let (a, b) = if self.is_box(a.id) { (b, a) } else { (a, b) };
        match (self.is_box(a.id), self.is_box(b.id)) {
            (true, true) => true,
            (false, true) => {
                match (&self.slot(a.id).shape, &Aabb { min: b.rect.min, max: b.rect.max }) {
                    (Shape::Circle(circle), tile) => intersects(circle, tile),
                    (shape, tile) => intersects(shape, tile),
                }
            }
            _ => intersects(&self.slot(a.id).shape, &self.slot(b.id).shape),
        }
    }

    #[inline]
    fn cast(
        &self,
        shape: impl AsShape,
        path: Path,
        mask: u64,
    ) -> impl Iterator<Item = (Handle, Hit)> {
        let (metric, mask) =
            (|reach| Metric::cast(path.direction(), reach), if path.is_valid() { mask } else { 0 });
        let search = self.search_from(shape.as_shape(), metric, path.max_t, mask);
        self.in_order(search, move |other| cast(&shape, &path, other), |hit| hit.t)
    }

    #[inline(always)]
    fn search_from(
        &self,
        shape: ShapeRef<'_>,
        metric: impl Fn(f64) -> Metric,
        limit: f32,
        mask: u64,
    ) -> NearestFirst<'_> {
        let (bounds, mask) =
            shape.bounds().map_or((Default::default(), 0), |bounds| (bounds, mask));
        self.nearest_first(bounds.core, metric(bounds.radius.into()), limit, mask)
    }

    /// Measures each candidate and yields the results by `key`. Only the best one waiting is kept;
    /// the others are measured again if their turn comes.
    #[inline]
    fn in_order<R: Copy>(
        &self,
        mut search: NearestFirst<'_>,
        measure: impl Fn(&ShapeRef<'_>) -> Option<R>,
        key: impl Fn(&R) -> f32,
    ) -> impl Iterator<Item = (Handle, R)> {
        let mut best: Option<(u32, R)> = None;
        core::iter::from_fn(move || {
            loop {
                let next = search.next()?;
                let (Next::Candidate { id } | Next::Measured { id }) = next;
                let kept = best.take_if(|best| best.0 == id).map(|best| best.1);
                let Some(result) =
                    kept.or_else(|| measure(&self.view_at(id, search.rect_at_hand(id))))
                else {
                    continue;
                };
                if let Next::Measured { .. } = next {
                    return Some((self.handle(id), result));
                }
                search.requeue(id, key(&result));
                if best.is_none_or(|best| key(&result) < key(&best.1)) {
                    best = Some((id, result));
                }
            }
        })
    }
}
