//! Finds the items that are nearest by a [`Metric`], which is a distance or a time of impact.
//!
//! The simple algorithm measures every item and keeps the best. But the metric of a node's box is a
//! lower bound for all that is below the node. So a search can try the most promising boxes first,
//! and skip each box whose bound is past its *limit*, which is usually the best result so far.
//! There are two such searches:
//!
//! - [`search`] is depth-first branch and bound. It pairs the items of two trees, or one box with
//!   the items of a tree, and never allocates. It sorts only the children of each node, so the
//!   items come in a rough order that depends on how the trees were built.
//! - [`NearestFirst`] is best-first search (Hjaltason and Samet, "Distance Browsing in Spatial
//!   Databases", 1999). It keeps every waiting box in one priority queue. So it is lazy, and the
//!   items come in an order that does not depend on the history of the trees.
//!
//! ```text
//!               root                    the numbers are bounds
//!             /      \
//!         node 1     node 2             search:        a d b c
//!         /   \       /   \             NearestFirst:  a b c d
//!       a 1   d 9   b 2   c 5
//! ```

use super::{BoxQuad, MAX_ITEMS, Node, Tree, WIDTH};
use crate::math::{Rect, insertion_sort, max, taxicab};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::ops::ControlFlow::{self, Break, Continue};
use glam::{DVec2, Vec2, Vec4};

/// How a visit steers a search: it goes on with a limit, or breaks off. A search returns the same,
/// so one that runs inside another passes a break on with `?`.
pub type Flow<Limit> = ControlFlow<(), Limit>;

/// Breaks off a search if `is_over`. Otherwise it goes on with the default, which for an `Option`
/// keeps the limit as it is.
#[inline(always)]
pub fn break_if<Limit: Default>(is_over: bool) -> Flow<Limit> {
    if is_over { Break(()) } else { Continue(Limit::default()) }
}

/// One side of a [`search`]: a single item, or a node with all the items below it.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    rect: Rect,
    /// The number of the item, or the index of the node.
    id: u32,
    /// The tree that the node is in. `None` for an item.
    tree: Option<&'a Tree>,
}

impl<'a> Branch<'a> {
    /// Returns a lone item with this box and the number 0.
    pub fn item(rect: Rect) -> Self {
        Self { rect, id: 0, tree: None }
    }

    /// Returns the whole of a tree, given the box around it. The tree must not be empty.
    pub fn whole(tree: &'a Tree, rect: Rect) -> Self {
        Self { rect, id: tree.root, tree: Some(tree) }
    }

    /// Returns the number of the item, or `None` if this is a node.
    pub fn as_item(self) -> Option<u32> {
        self.tree.is_none().then_some(self.id)
    }

    /// Returns the box around all of the branch.
    pub fn rect(self) -> Rect {
        self.rect
    }
}

callback_traits! {
    /// Is called with the numbers of an item of each branch. It breaks, or gives the next limit.
    pub trait ItemsVisit(a: u32, b: u32) -> Flow<f32>;
}

/// Calls `visit` with the numbers of each item of `a` and each item of `b` whose bound is at most
/// `limit`, the more promising first. It may also visit pairs that are past the limit: two lone
/// items, for one, are not measured at all. The metric's `from` is the box of `a`.
///
/// Each visit breaks, or goes on with a limit that may be lower. The search returns the last limit.
pub fn search(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn ItemsVisit,
) -> Flow<f32> {
    let tree = match (a.tree, b.tree) {
        (None, Some(tree)) if limit == 0.0 => tree,
        _ => return descend(a, b, metric, limit, visit),
    };
    // The limit is zero, so only overlapping boxes matter, and they need no sorting.
    let near = metric.swept(a.rect, limit).inflated(b.rect.error_bound());
    for entry in tree.overlapping(near, u64::MAX) {
        limit = visit.call(a.id, entry.id)?;
    }
    Continue(limit)
}

/// Does the work of [`search`] for two branches that may be within the limit. It opens one of them,
/// and recurses on each child with the other. The recursion is as deep as the two trees together.
fn descend(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn ItemsVisit,
) -> Flow<f32> {
    // Of two nodes, open the larger, since its children's bounds will differ more.
    let (opens_a, tree) = match (a.tree, b.tree) {
        (None, None) => return visit.call(a.id, b.id),
        (Some(tree), Some(_)) if a.rect.perimeter() > b.rect.perimeter() => (true, tree),
        (Some(tree), None) => (true, tree),
        (_, Some(tree)) => (false, tree),
    };
    // The children are measured from the other branch, so the metric must be as that one sees it.
    let (node, from, from_metric) = if opens_a {
        (tree.node(a.id), b.rect, metric.reversed())
    } else {
        (tree.node(b.id), a.rect, *metric)
    };

    // Sort the lanes that are within the limit. Equal bounds stay in lane order.
    let mut sorted = [MeasuredLane { bound: 0.0, lane: 0 }; WIDTH];
    let mut len = 0;
    from_metric.for_each_lane_within(from, node, u64::MAX, limit, |lane, bound| {
        sorted[len] = MeasuredLane { bound, lane };
        len += 1;
    });
    insertion_sort(&mut sorted[..len], |a, b| a.bound < b.bound);

    for &MeasuredLane { bound, lane } in &sorted[..len] {
        // The visits under an earlier child may have lowered the limit.
        if bound > limit {
            break;
        }
        let child = Branch {
            rect: node.rect(lane),
            id: node.children[lane],
            tree: (!node.is_leaf()).then_some(tree),
        };
        let (a, b) = if opens_a { (child, b) } else { (a, child) };
        limit = descend(a, b, metric, limit, visit)?;
    }
    Continue(limit)
}

/// A lane of a node, with the metric's lower bound for its box.
#[derive(Clone, Copy)]
struct MeasuredLane {
    bound: f32,
    lane: usize,
}

/// An iterator over the items of two trees, by rising bound from one box, and then by number. No
/// number may be in both trees. There are two because a space keeps its moving shapes apart.
///
/// A bound is not yet the true measure of an item's shape. To get the items in their true order,
/// measure each [`NearestItem::Candidate`] and give it to [`Self::requeue`]. It comes back as
/// [`NearestItem::Measured`] once nothing else can be nearer.
///
/// It allocates only if more than `INLINE` nodes and items are waiting. The default is empirical.
pub struct NearestFirst<'a, const INLINE: usize = 48> {
    trees: [&'a Tree; 2],
    from: Rect,
    metric: Metric,
    limit: f32,
    mask: u64,
    queue: KeyQueue<INLINE>,
    /// The leaf that was opened last, for [`Self::rect_in_last_leaf`].
    last_leaf: Option<&'a Node>,
}

/// An item that a [`NearestFirst`] has reached.
pub enum NearestItem {
    /// An item whose box has the least bound of all that are left. Its shape may be further away.
    Candidate { id: u32 },
    /// An item that was given to [`NearestFirst::requeue`], and whose measure is now the least.
    Measured { id: u32 },
}

// A key in the queue is a `u64` that sorts by three fields in turn:
//
//     | the bits of the bound: 32 | tag: 4 | item number or node index: 28 |
//
// The tags are in this order so that, of equal bounds, whatever may still yield an item comes out
// first. Tied items are then all in the queue before any is returned, and come out by number.

/// The tags of a node of the first tree, and of the second.
const NODE_TAGS: [u32; 2] = [0, MAX_ITEMS as u32];
/// The tag of an item that is queued under the bound of its box.
const CANDIDATE_TAG: u32 = 2 * MAX_ITEMS as u32;
/// The tag of an item that is queued under its true measure.
const MEASURED_TAG: u32 = 3 * MAX_ITEMS as u32;
/// The bits of a key that are below the tag.
const ID_BITS: u32 = MAX_ITEMS as u32 - 1;

impl<'a, const INLINE: usize> NearestFirst<'a, INLINE> {
    /// Starts a search for the items that have a layer in `mask` and a bound of at most `limit`.
    #[inline]
    pub fn new(trees: [&'a Tree; 2], from: Rect, metric: Metric, limit: f32, mask: u64) -> Self {
        let mut queue = KeyQueue { sorted: [0; INLINE], len: 0, overflow: BinaryHeap::new() };
        for (tree, tag) in trees.iter().zip(NODE_TAGS) {
            if let Some(root) = tree.root() {
                queue.push(0.0, tag | root);
            }
        }
        Self { trees, from, metric, limit, mask, queue, last_leaf: None }
    }

    /// Sets a new limit, which must be no higher than the last, and returns the number of the next
    /// item within it. This is for a caller that wants only the best item, and so requeues none.
    pub fn next_within(&mut self, limit: f32) -> Option<u32> {
        self.limit = limit;
        self.next().map(|(NearestItem::Candidate { id } | NearestItem::Measured { id })| id)
    }

    /// Queues a candidate again under its true distance or time. That must not be negative, or
    /// even -0.0, since keys sort by their bits.
    #[inline]
    pub fn requeue(&mut self, id: u32, measure: f32) {
        self.queue.push(measure, MEASURED_TAG | id);
    }

    /// Returns the box of item `id` if it is in the leaf that was opened last, as a new candidate
    /// usually is. That leaf is in the cache, and the item's shape may not be.
    #[inline(always)]
    pub fn rect_in_last_leaf(&self, id: u32) -> Option<Rect> {
        let leaf = self.last_leaf?;
        // Compare all the lanes, since an early exit would be mispredicted.
        let matches =
            leaf.children.iter().rev().fold(0, |bits, &child| 2 * bits + u32::from(child == id));
        let lane = leaf.used_lanes(matches).next()?;
        Some(leaf.rect(lane))
    }
}

impl<const INLINE: usize> Iterator for NearestFirst<'_, INLINE> {
    type Item = NearestItem;

    /// Opens the nearest nodes until the nearest thing in the queue is an item.
    fn next(&mut self) -> Option<NearestItem> {
        loop {
            let key = self.queue.pop()?;
            let bound = f32::from_bits((key >> 32) as u32);
            let is_within_limit = bound <= self.limit;
            if !is_within_limit {
                return None;
            }
            let tag = key as u32 & !ID_BITS;
            let id = key as u32 & ID_BITS;
            let node = match tag {
                MEASURED_TAG => return Some(NearestItem::Measured { id }),
                CANDIDATE_TAG => return Some(NearestItem::Candidate { id }),
                _ => self.trees[usize::from(tag == NODE_TAGS[1])].node(id),
            };
            let child_tag = if node.is_leaf() { CANDIDATE_TAG } else { tag };
            self.last_leaf = if node.is_leaf() { Some(node) } else { self.last_leaf };
            let enqueue = |lane: usize, bound: f32| {
                self.queue.push(bound, child_tag | node.children[lane]);
            };
            self.metric.for_each_lane_within(self.from, node, self.mask, self.limit, enqueue);
        }
    }
}

/// A priority queue of keys, the least first. It is a short sorted array, which needs no
/// allocation, and a heap for the keys that arrive while the array is full.
struct KeyQueue<const INLINE: usize> {
    /// The first `len` are in descending order. A new key tends to be among the least, so few keys
    /// move to make room for it, and none moves when the least is taken.
    sorted: [u64; INLINE],
    len: usize,
    /// Its keys may be less than those in `sorted`, so a pop looks at both.
    overflow: BinaryHeap<Reverse<u64>>,
}

impl<const INLINE: usize> KeyQueue<INLINE> {
    /// Adds the key that is made of a bound, and of a tag and an id that are already joined.
    #[inline(always)]
    fn push(&mut self, bound: f32, tagged_id: u32) {
        let key = u64::from(bound.to_bits()) << 32 | u64::from(tagged_id);
        if self.len >= INLINE {
            self.overflow.push(Reverse(key));
            return;
        }
        let mut rank = self.len;
        while rank > 0 && self.sorted[rank - 1] < key {
            self.sorted[rank] = self.sorted[rank - 1];
            rank -= 1;
        }
        self.sorted[rank] = key;
        self.len += 1;
    }

    /// Removes and returns the least key.
    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        match (self.sorted[..self.len].last(), self.overflow.peek()) {
            (Some(&key), rival) if rival.is_none_or(|&Reverse(rival)| key < rival) => {
                self.len -= 1;
                Some(key)
            }
            _ => self.overflow.pop().map(|Reverse(key)| key),
        }
    }
}

// -------------------------------------------------------------------------------------------------
// Metrics
//
// Lower bounds on the distance, or on the time of impact, between two boxes. A search ranks the
// lanes of a node by such a bound, and skips those whose bound is past its limit.
//
// The box that a search starts from is called `from`. Subtracting it from another box gives their
// Minkowski difference, which is a box too, and turns `from` into a point at the origin. The
// distance is then that from the origin to the difference. The time of impact is that of a ray
// from the origin, by the slab test: the ray is in the box while it is in the range of both axes.
//
//                +-----------+ high
//                | other box |
//           _.-> |  - from   |
//       _.-'     +-----------+
//     o         low
//
// These are the departures:
//
// - The shapes in the boxes may have radii, and `from` may be translated. Both widen the
//   difference.
// - A bound must never be above what the query on the shapes will report, or the search would skip
//   the best result. The arithmetic is in `f32`, four boxes at a time, so the difference is padded
//   by more than the rounding error of both.
// - All lengths are first multiplied by `SCALE`, so that nothing overflows. Such a length is
//   called *scaled*.

/// The factor on all coordinates, which keeps a sum of four differences finite. It is a power of
/// two, so scaling is exact unless the result is subnormal.
const SCALE: f32 = 1.0 / 16.0;

/// Boxes are padded by this fraction of the lengths involved. A bound must be below what the
/// queries report, and not only below the truth. Their error and the rounding here are each under
/// 8 × `f32::EPSILON` of those lengths.
const RELATIVE_PAD: f32 = 16.0 * f32::EPSILON;

/// The least padding, which is 16 times the least `f32`. Scaling a subnormal length rounds it by up
/// to half of that least number, and a bound is the sum of only a few lengths.
const MIN_PAD: f32 = f32::from_bits(16);

/// The most by which a length can come out too long because its squares underflow. It is a few
/// times the square root of the least `f32`.
const UNDERFLOW_ERROR: f32 = 1e-22;

/// A cast's direction is bent to have at least this slope to each axis. That keeps its reciprocal
/// finite, and so 0 × ∞ out of the slab test, and moves the ray much less than [`RELATIVE_PAD`].
const MIN_SLOPE: f64 = 1e-12;

/// The speed that is given to a cast with a zero direction, to avoid a division by zero. It is so
/// slow that no box that is apart is reached in a time that an `f32` can hold.
const MIN_SPEED: f64 = 1e-200;

/// How a search measures a box from the box `from`: by distance, or by time of impact.
#[derive(Clone, Copy)]
pub struct Metric {
    /// The sum of the radii around the two boxes, scaled and padded.
    reach: f32,
    /// The range of translations of `from`, scaled. A bound holds for each translation in it.
    translations: Rect,
    /// For a cast, the reciprocal of each coordinate of the direction, once that has been divided
    /// by its larger coordinate's magnitude. `None` for a distance.
    inverse_direction: Option<Vec2>,
    /// The caller's distance, or time, for each unit of scaled length. For a cast, that length is
    /// measured along the axis on which the box moves faster.
    unit: f64,
}

/// A [`Metric`] and its box `from` in plain, unscaled terms, for a search that has no tree.
#[derive(Clone, Copy)]
pub struct MetricRegion {
    /// The least corner of `from`, once it is translated, grown by the radii and padded.
    pub min: DVec2,
    /// The greatest corner of that box.
    pub max: DVec2,
    /// For a cast, how far the box moves in a unit of time. Neither coordinate is zero.
    pub velocity: Option<DVec2>,
}

impl Metric {
    /// Returns the metric of the distance between two boxes, less `reach`, the sum of their radii.
    #[inline]
    pub fn distance(reach: f64) -> Self {
        Self {
            reach: scaled_radius(reach) + MIN_PAD,
            translations: Rect::default(),
            inverse_direction: None,
            unit: f64::from(1.0 / SCALE),
        }
    }

    /// Returns the metric of the time `t` at which `from`, moved by `t * direction`, first comes
    /// within `reach` of a box.
    #[inline]
    pub fn cast(direction: DVec2, reach: f64) -> Self {
        let speed = max(max(direction.x.abs(), direction.y.abs()), MIN_SPEED);
        let inverse = |coordinate: f64| {
            let magnitude = speed / max(coordinate.abs(), speed * MIN_SLOPE);
            // Adding zero turns -0.0 into 0.0, so that both zeros bend the same way.
            magnitude.copysign(coordinate + 0.0) as f32
        };
        Self {
            inverse_direction: Some(Vec2::new(inverse(direction.x), inverse(direction.y))),
            unit: f64::from(1.0 / SCALE) / speed,
            ..Self::distance(reach)
        }
    }

    /// Returns this metric with `radius` added to its reach.
    #[inline]
    pub fn widened(&self, radius: f64) -> Self {
        Self { reach: self.reach + scaled_radius(radius), ..*self }
    }

    /// Returns this metric for a `from` that is first moved by `translation`.
    #[inline]
    pub fn translated_by(&self, translation: DVec2) -> Self {
        self.translated_within([translation; 2])
    }

    /// Returns this metric for a `from` that is first moved by any translation in the box from
    /// `low` to `high`. A bound then holds for all of them.
    #[inline]
    pub fn translated_within(&self, [low, high]: [DVec2; 2]) -> Self {
        let scaled = |translation: DVec2| (translation * f64::from(SCALE)).as_vec2();
        let translations = Rect {
            min: self.translations.min + scaled(low),
            max: self.translations.max + scaled(high),
        };
        // The translations have been rounded to `f32`, which more reach makes up for.
        let rounding = taxicab(low.abs().max(high.abs())) * f64::from(RELATIVE_PAD);
        Self { translations, ..self.widened(rounding) }
    }

    /// Returns the metric with the two boxes' roles swapped, in which the other box moves the
    /// opposite way and `from` stays still.
    #[inline]
    pub fn reversed(&self) -> Self {
        Self {
            translations: Rect { min: -self.translations.max, max: -self.translations.min },
            inverse_direction: self.inverse_direction.map(|inverse| -inverse),
            ..*self
        }
    }

    /// Returns a box that overlaps every box whose true distance or time of impact from `from` is
    /// at most `limit`. It lets a plain test for overlap stand in for the metric.
    ///
    /// A limit of `f32::MAX` means no limit, since two boxes can be further apart than that.
    #[inline]
    pub fn swept(&self, from: Rect, limit: f32) -> Rect {
        let limit = if limit == f32::MAX { f32::INFINITY } else { limit };
        let length = (f64::from(limit) / self.unit) as f32;
        // A cast spends the limit on moving the box, and a distance on growing it.
        let (motion, reach) = match self.inverse_direction {
            Some(inverse) => (length / inverse, self.reach),
            None => (Vec2::ZERO, self.reach + length),
        };
        let magnitude = (from.extent() * SCALE + self.translations.extent() + length).element_sum();
        let pad = reach + RELATIVE_PAD * magnitude;
        let min = from.min * SCALE + self.translations.min;
        let max = from.max * SCALE + self.translations.max;
        Rect {
            min: (min + motion.min(Vec2::ZERO) - pad) / SCALE,
            max: (max + motion.max(Vec2::ZERO) + pad) / SCALE,
        }
    }

    /// Returns the metric in plain terms, for a source of boxes that is not a tree, such as a grid.
    /// The padding grows with distance, so it is made enough for any box within `others`.
    #[inline]
    pub fn region(&self, from: Rect, others: Rect) -> MetricRegion {
        let unscale = f64::from(1.0 / SCALE);
        let min = from.min.as_dvec2() + self.translations.min.as_dvec2() * unscale;
        let max = from.max.as_dvec2() + self.translations.max.as_dvec2() * unscale;
        let lengths = (others.min.as_dvec2() - max).abs() + (others.max.as_dvec2() - min).abs();
        let pad =
            f64::from(self.reach) * unscale + 2.0 * f64::from(RELATIVE_PAD) * lengths.element_sum();
        let velocity =
            self.inverse_direction.map(|inverse| unscale / self.unit / inverse.as_dvec2());
        MetricRegion { min: min - pad, max: max + pad, velocity }
    }

    /// Calls `visit(lane, bound)` for each lane of `node` that has a layer in `mask` and a bound of
    /// at most `limit`, from the lowest lane up. A limit of `f32::MAX` admits any bound.
    ///
    /// A bound is finite and has no sign bit, so bounds sort as their bits do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn for_each_lane_within(
        &self,
        from: Rect,
        node: &Node,
        mask: u64,
        limit: f32,
        mut visit: impl FnMut(usize, f32),
    ) {
        let low = self.measure_quad(from, node.quad(0));
        let high = self.measure_quad(from, node.quad(1));
        let mut lengths = [0.0; WIDTH];
        low.lengths.write_to_slice(&mut lengths[..4]);
        high.lengths.write_to_slice(&mut lengths[4..]);

        // Most lanes are far, so drop those four at a time, against the limit as a scaled length.
        // `next_up` allows for the rounding of a bound, and turns `f32::MAX` into infinity.
        let max_length = (f64::from(limit.next_up()) / self.unit) as f32;
        let near = |quad: QuadLengths| {
            quad.reachable & !quad.lengths.cmpgt(Vec4::splat(max_length)).bitmask()
        };
        let near_lanes = node.used_lanes(near(low) | near(high) << 4);
        for lane in node.on_layers(near_lanes, mask) {
            let unclamped = (f64::from(lengths[lane]) * self.unit) as f32;
            // `abs` clears the sign of -0.0. Clamping the bits catches both infinity and NaN.
            let bound = f32::from_bits(unclamped.abs().to_bits().min(f32::MAX.to_bits()));
            if bound <= limit {
                visit(lane, bound);
            }
        }
    }

    /// Returns lower bounds from `from` to each of four boxes, as scaled lengths.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn measure_quad(&self, from: Rect, quad: BoxQuad) -> QuadLengths {
        // The Minkowski difference of each box and `from`, over all the translations.
        let from_min = from.min * SCALE;
        let from_max = from.max * SCALE;
        let low_x = quad.min_x * SCALE - from_max.x - self.translations.max.x;
        let high_x = quad.max_x * SCALE - from_min.x - self.translations.min.x;
        let low_y = quad.min_y * SCALE - from_max.y - self.translations.max.y;
        let high_y = quad.max_y * SCALE - from_min.y - self.translations.min.y;
        let magnitude = (low_x.abs() + high_x.abs()) + (low_y.abs() + high_y.abs());
        let pad = magnitude * RELATIVE_PAD + self.reach;

        let Some(inverse) = self.inverse_direction else {
            // The distance from the origin, along each axis and then in all.
            let x = low_x.max(-high_x).max(Vec4::ZERO);
            let y = low_y.max(-high_y).max(Vec4::ZERO);
            let length = (x * x + y * y).min(Vec4::MAX).sqrt() - UNDERFLOW_ERROR;
            // Where the squares overflow or underflow, the larger of `x` and `y` is a better bound.
            let lengths = (length.max(x.max(y)) - pad).max(Vec4::ZERO);
            return QuadLengths { lengths, reachable: 0b1111 };
        };
        // The slab test. These are the times at which the ray crosses each padded side.
        let (x0, x1) = ((low_x - pad) * inverse.x, (high_x + pad) * inverse.x);
        let (y0, y1) = ((low_y - pad) * inverse.y, (high_y + pad) * inverse.y);
        let enters = x0.min(x1).max(y0.min(y1)).max(Vec4::ZERO);
        let leaves = x0.max(x1).min(y0.max(y1));
        QuadLengths { lengths: enters, reachable: enters.cmple(leaves).bitmask() }
    }
}

/// The result of [`Metric::measure_quad`] for four boxes.
struct QuadLengths {
    /// The lower bounds, which [`Metric::unit`] turns into distances or times.
    lengths: Vec4,
    /// A bit for each box, which is clear if a cast misses it. Its length then means nothing.
    reachable: u32,
}

/// Returns a radius as a scaled length, padded so that rounding cannot make it too short.
#[inline(always)]
fn scaled_radius(radius: f64) -> f32 {
    (radius * f64::from(SCALE * (1.0 + RELATIVE_PAD))) as f32
}
