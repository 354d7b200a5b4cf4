//! Lower bounds on the distance or the time of impact between a box and the boxes of a node.
//!
//! Branch and bound over the pairs of items of two trees, without allocating.
//!
//! Items in the order of a metric, found lazily by best-first search.

use super::{MAX_ITEMS, Node, Quad, Tree, WIDTH};
use crate::math::{Rect, max, taxicab};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use glam::{DVec2, Vec2, Vec4};

/// Coordinates are scaled by this first, so that sums of four differences stay finite.
const SHRINK: f32 = 1.0 / 16.0;

/// Boxes are padded by this share of the lengths involved. A bound must be below what the
/// queries report, and not only below the truth: their error and the rounding here are each under
/// 8 × `f32::EPSILON` of those lengths.
const PAD: f32 = 16.0 * f32::EPSILON;

/// Covers what scaling takes from subnormal coordinates.
const LEAST_PAD: f32 = 1e-37;

/// The most by which underflow in the squares can raise a length.
const UNDERFLOW: f32 = 1e-22;

/// A direction is bent to be at least this far off each axis, which moves it much less than
/// [`PAD`] and keeps 0 × ∞ out of the slab test.
const LEAST_SLOPE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Metric {
    /// The radii around the boxes, scaled and padded.
    reach: f32,
    /// The moves by which the first box is swept before it is measured, scaled.
    shifts: Rect,
    /// For a cast, the reciprocal of a direction whose longer coordinate is 1.
    inverse_direction: Option<Vec2>,
    /// What turns a scaled length into the caller's distance or `t`.
    unit: f64,
}

/// A padded box, and for a cast how far it moves in a unit of `t`. Neither part of that is zero.
#[derive(Clone, Copy)]
pub struct Region {
    pub min: DVec2,
    pub max: DVec2,
    pub velocity: Option<DVec2>,
}

impl Metric {
    /// Bounds the distance between boxes that are rounded by `reach` between them.
    #[inline]
    pub fn distance(reach: f64) -> Self {
        let reach = (reach * f64::from(SHRINK * (1.0 + PAD))) as f32 + LEAST_PAD;
        Self {
            reach,
            shifts: Rect::default(),
            inverse_direction: None,
            unit: f64::from(1.0 / SHRINK),
        }
    }

    /// Bounds the `t` at which a box that moves by `t * direction` comes within `reach`.
    #[inline]
    pub fn cast(direction: DVec2, reach: f64) -> Self {
        // A zero direction becomes one so slow that nothing apart is reached in finite `f32` time.
        let speed = max(max(direction.x.abs(), direction.y.abs()), 1e-200);
        let inverse_direction =
            |part: f64| (speed / max(part.abs(), speed * LEAST_SLOPE)).copysign(part + 0.0) as f32;
        let inverse_direction =
            Some(Vec2::new(inverse_direction(direction.x), inverse_direction(direction.y)));
        Self { inverse_direction, unit: f64::from(1.0 / SHRINK) / speed, ..Self::distance(reach) }
    }

    /// For boxes that are rounded by `more` as well.
    #[inline]
    pub fn widened(self, more: f64) -> Self {
        Self { reach: self.reach + (more * f64::from(SHRINK * (1.0 + PAD))) as f32, ..self }
    }

    /// For a first box that is moved by `translation`.
    #[inline]
    pub fn translated_by(self, translation: DVec2) -> Self {
        self.spread([translation; 2])
    }

    /// For a first box that is moved by anything from `low` to `high`.
    #[inline]
    pub fn spread(self, [low, high]: [DVec2; 2]) -> Self {
        let scaled = |translation: DVec2| (translation * f64::from(SHRINK)).as_vec2();
        let shifts =
            Rect { min: self.shifts.min + scaled(low), max: self.shifts.max + scaled(high) };
        Self { shifts, ..self.widened(taxicab(low.abs().max(high.abs())) * f64::from(PAD)) }
    }

    /// A box that overlaps every box whose true measure from `from` is at most `limit`.
    #[inline]
    pub fn swept(&self, from: Rect, limit: f32) -> Rect {
        let length = (f64::from(limit) / self.unit) as f32;
        let (step, reach) = match self.inverse_direction {
            Some(inverse) => (length / inverse, self.reach),
            None => (Vec2::ZERO, self.reach + length),
        };
        let pad =
            reach + PAD * (from.extent() * SHRINK + self.shifts.extent() + length).element_sum();
        let (min, max) = (from.min * SHRINK + self.shifts.min, from.max * SHRINK + self.shifts.max);
        Rect {
            min: (min + step.min(Vec2::ZERO) - pad) / SHRINK,
            max: (max + step.max(Vec2::ZERO) + pad) / SHRINK,
        }
    }

    /// The same measure in plain terms, for a source of boxes within `others` that is no tree.
    #[inline]
    pub fn region(&self, from: Rect, others: Rect) -> Region {
        let scale = f64::from(1.0 / SHRINK);
        let min = from.min.as_dvec2() + self.shifts.min.as_dvec2() * scale;
        let max = from.max.as_dvec2() + self.shifts.max.as_dvec2() * scale;
        let lengths = (others.min.as_dvec2() - max).abs() + (others.max.as_dvec2() - min).abs();
        let pad = f64::from(self.reach) * scale + 2.0 * f64::from(PAD) * lengths.element_sum();
        let velocity = self.inverse_direction.map(|inverse| scale / self.unit / inverse.as_dvec2());
        Region { min: min - pad, max: max + pad, velocity }
    }

    /// The same metric as the other box sees it.
    #[inline]
    pub fn reversed(self) -> Self {
        Self {
            shifts: Rect { min: -self.shifts.max, max: -self.shifts.min },
            inverse_direction: self.inverse_direction.map(|inverse_direction| -inverse_direction),
            ..self
        }
    }

    /// Calls `each` with every lane on a layer of `mask` whose bound is at most `limit`, and that bound, which is 0 or more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn measure(
        &self,
        from: Rect,
        node: &Node,
        (mask, limit): (u64, f32),
        mut each: impl FnMut(usize, f32),
    ) {
        let mut lengths = [0.0; WIDTH];
        let (low, high) =
            (self.measure_quad(from, node.quad(0)), self.measure_quad(from, node.quad(1)));
        low.0.write_to_slice(&mut lengths[..4]);
        high.0.write_to_slice(&mut lengths[4..]);
        // Most lanes are far, and are dropped four at a time. The greatest limit stands for any.
        let far = (f64::from(limit.next_up()) / self.unit) as f32;
        let near = |(lengths, met): (Vec4, u32)| met & !lengths.cmpgt(Vec4::splat(far)).bitmask();
        for lane in node.on_layers(node.lanes(near(low), near(high)), mask) {
            // Clamp as an integer: non-negative floats sort like their bits, which are the queue's key.
            let bound = ((f64::from(lengths[lane]) * self.unit) as f32).abs().to_bits();
            let bound = f32::from_bits(bound.min(f32::MAX.to_bits()));
            if bound <= limit {
                each(lane, bound);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn measure_quad(&self, from: Rect, quad: Quad) -> (Vec4, u32) {
        // The box of all differences between a point of the lane and a point of `from`.
        let (from_min, from_max) = (from.min * SHRINK, from.max * SHRINK);
        let (low_x, high_x) = (quad.min_x * SHRINK - from_max.x, quad.max_x * SHRINK - from_min.x);
        let (low_y, high_y) = (quad.min_y * SHRINK - from_max.y, quad.max_y * SHRINK - from_min.y);
        let (low_x, high_x) = (low_x - self.shifts.max.x, high_x - self.shifts.min.x);
        let (low_y, high_y) = (low_y - self.shifts.max.y, high_y - self.shifts.min.y);
        let pad = ((low_x.abs() + high_x.abs()) + (low_y.abs() + high_y.abs())) * PAD + self.reach;

        let Some(inverse_direction) = self.inverse_direction else {
            let (x, y) = (low_x.max(-high_x).max(Vec4::ZERO), low_y.max(-high_y).max(Vec4::ZERO));
            let length = (x * x + y * y).min(Vec4::MAX).sqrt() - UNDERFLOW;
            return ((length.max(x.max(y)) - pad).max(Vec4::ZERO), 0b1111);
        };
        let (x0, x1) = ((low_x - pad) * inverse_direction.x, (high_x + pad) * inverse_direction.x);
        let (y0, y1) = ((low_y - pad) * inverse_direction.y, (high_y + pad) * inverse_direction.y);
        let enter = x0.min(x1).max(y0.min(y1)).max(Vec4::ZERO);
        (enter, enter.cmple(x0.max(x1).min(y0.max(y1))).bitmask())
    }
}

/// A limit below every bound, which ends a search.
pub const STOP: f32 = -1.0;

/// One item, or a node with all below it.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    rect: Rect,
    id: u32,
    /// `None` for an item.
    tree: Option<&'a Tree>,
}

impl<'a> Branch<'a> {
    /// A lone item, numbered 0.
    pub fn item(rect: Rect) -> Self {
        Self { rect, id: 0, tree: None }
    }

    /// The whole of a tree that is not empty, given the box around it.
    pub fn whole(tree: &'a Tree, rect: Rect) -> Self {
        Self { rect, id: tree.root, tree: Some(tree) }
    }

    pub fn as_item(self) -> Option<u32> {
        self.tree.is_none().then_some(self.id)
    }

    pub fn rect(self) -> Rect {
        self.rect
    }
}

/// Visits every pair of items whose bound is at most `limit`, the most promising first. Each visit
/// returns the limit from then on, and so does the search. The recursion is as deep as the trees.
pub fn search(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(u32, u32) -> f32,
) -> f32 {
    let (None, Some(tree), true) = (a.tree, b.tree, limit == 0.0) else {
        return descend(a, b, metric, limit, visit);
    };
    // With no room there is no order to keep.
    for entry in
        tree.overlapping(metric.swept(a.rect, limit).inflated(b.rect.error_bound()), u64::MAX)
    {
        limit = visit(a.id, entry.id);
        if limit < 0.0 {
            break;
        }
    }
    limit
}

fn descend(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(u32, u32) -> f32,
) -> f32 {
    let (opens_a, tree) = match (a.tree, b.tree) {
        (None, None) => return visit(a.id, b.id),
        (Some(tree), Some(_)) if a.rect.perimeter() > b.rect.perimeter() => (true, tree),
        (Some(tree), None) => (true, tree),
        (_, Some(tree)) => (false, tree),
    };
    let (node, from, seen) = match opens_a {
        true => (tree.node(a.id), b.rect, metric.reversed()),
        false => (tree.node(b.id), a.rect, *metric),
    };

    let (mut order, mut len) = ([(0.0, 0); WIDTH], 0);
    seen.measure(from, node, (u64::MAX, limit), |lane, bound| {
        let mut rank = len;
        while rank > 0 && order[rank - 1].0 > bound {
            order[rank] = order[rank - 1];
            rank -= 1;
        }
        order[rank] = (bound, lane);
        len += 1;
    });
    for &(bound, lane) in &order[..len] {
        if bound > limit {
            break;
        }
        let child = Branch {
            rect: node.rect(lane),
            id: node.children[lane],
            tree: (!node.is_leaf()).then_some(tree),
        };
        let (a, b) = if opens_a { (child, b) } else { (a, child) };
        limit = descend(a, b, metric, limit, visit);
    }
    limit
}

// A queue key is a bound's bits, then one of these tags, then an index. On equal bounds the tags
// put whatever may still hold a nearer item before the items that are measured.
const NODE_OF_TREE: [u32; 2] = [0, MAX_ITEMS as u32];
const CANDIDATE: u32 = 2 * MAX_ITEMS as u32;
const MEASURED: u32 = 3 * MAX_ITEMS as u32;
const INDEX: u32 = MAX_ITEMS as u32 - 1;

/// Searches two trees, whose items are numbered as one set. The order does not depend on their shapes. It allocates if
/// more than `NEAR` boxes are waiting.
pub struct NearestFirst<'a, const NEAR: usize = 48> {
    trees: [&'a Tree; 2],
    from: Rect,
    metric: Metric,
    limit: f32,
    mask: u64,
    queue: Queue<NEAR>,
    leaf: Option<&'a Node>,
}

pub enum Next {
    /// An item that nothing still to come can beat by more than its box allows.
    Candidate { id: u32 },
    /// An item given to [`NearestFirst::requeue`], now that its turn has come.
    Measured { id: u32 },
}

impl<'a, const NEAR: usize> NearestFirst<'a, NEAR> {
    /// Finds the items that have a layer in `mask` and a bound of at most `limit`.
    #[inline]
    pub fn new(trees: [&'a Tree; 2], from: Rect, metric: Metric, limit: f32, mask: u64) -> Self {
        let mut queue = Queue { near: [0; NEAR], len: 0, far: BinaryHeap::new() };
        for (tree, tag) in trees.iter().zip(NODE_OF_TREE) {
            if let Some(root) = tree.root() {
                queue.push(0.0, tag | root);
            }
        }
        Self { trees, from, metric, limit, mask, queue, leaf: None }
    }

    /// The box of an item, if it is in the leaf that was opened last, as a candidate mostly is.
    #[inline(always)]
    pub fn rect_at_hand(&self, id: u32) -> Option<Rect> {
        let leaf = self.leaf?;
        let lanes =
            leaf.children.iter().rev().fold(0, |lanes, &child| 2 * lanes + u32::from(child == id));
        leaf.lanes(lanes, 0).next().map(|lane| leaf.rect(lane))
    }

    /// The next candidate, if its bound is within a limit that may have been lowered.
    pub fn next_within(&mut self, limit: f32) -> Option<u32> {
        self.limit = limit;
        self.next().map(|(Next::Candidate { id } | Next::Measured { id })| id)
    }

    /// Queues a candidate again under its true measure.
    #[inline]
    pub fn requeue(&mut self, id: u32, measure: f32) {
        self.queue.push(measure, MEASURED | id);
    }
}

impl<const NEAR: usize> Iterator for NearestFirst<'_, NEAR> {
    type Item = Next;

    fn next(&mut self) -> Option<Next> {
        loop {
            let key =
                self.queue.pop().filter(|&key| f32::from_bits((key >> 32) as u32) <= self.limit)?;
            let (tag, id) = (key as u32 & !INDEX, key as u32 & INDEX);
            match tag {
                MEASURED => return Some(Next::Measured { id }),
                CANDIDATE => return Some(Next::Candidate { id }),
                _ => {}
            }
            let node = self.trees[usize::from(tag == NODE_OF_TREE[1])].node(id);
            let child_tag = if node.is_leaf() { CANDIDATE } else { tag };
            self.leaf = Some(node).filter(|node| node.is_leaf()).or(self.leaf);
            self.metric.measure(self.from, node, (self.mask, self.limit), |lane, bound| {
                self.queue.push(bound, child_tag | node.children[lane]);
            });
        }
    }
}

/// A priority queue that is a short sorted array, and allocates only when that overflows.
struct Queue<const NEAR: usize> {
    /// Descending, since new keys tend to be the smallest.
    near: [u64; NEAR],
    len: usize,
    far: BinaryHeap<Reverse<u64>>,
}

impl<const NEAR: usize> Queue<NEAR> {
    #[inline(always)]
    fn push(&mut self, bound: f32, tagged: u32) {
        let key = u64::from(bound.to_bits()) << 32 | u64::from(tagged);
        if self.len >= NEAR {
            return self.far.push(Reverse(key));
        }
        let mut rank = self.len;
        while rank > 0 && self.near[rank - 1] < key {
            self.near[rank] = self.near[rank - 1];
            rank -= 1;
        }
        self.near[rank] = key;
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        match (self.near[..self.len].last(), self.far.peek()) {
            (Some(&near), far) if far.is_none_or(|far| near < far.0) => {
                self.len -= 1;
                Some(near)
            }
            _ => self.far.pop().map(|far| far.0),
        }
    }
}
