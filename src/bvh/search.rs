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

use super::{MAX_ITEMS, Metric, Node, Tree, WIDTH};
use crate::math::Rect;
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::ops::ControlFlow::{self, Break, Continue};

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
    visit: &mut dyn FnMut(u32, u32) -> Flow<f32>,
) -> Flow<f32> {
    let tree = match (a.tree, b.tree) {
        (None, Some(tree)) if limit == 0.0 => tree,
        _ => return descend(a, b, metric, limit, visit),
    };
    // The limit is zero, so only overlapping boxes matter, and they need no sorting.
    let near = metric.swept(a.rect, limit).inflated(b.rect.error_bound());
    for entry in tree.overlapping(near, u64::MAX) {
        limit = visit(a.id, entry.id)?;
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
    visit: &mut dyn FnMut(u32, u32) -> Flow<f32>,
) -> Flow<f32> {
    // Of two nodes, open the larger, since its children's bounds will differ more.
    let (opens_a, tree) = match (a.tree, b.tree) {
        (None, None) => return visit(a.id, b.id),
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

    // An insertion sort of the lanes that are within the limit. Equal bounds stay in lane order.
    let mut sorted = [MeasuredLane { bound: 0.0, lane: 0 }; WIDTH];
    let mut len = 0;
    from_metric.for_each_lane_within(from, node, u64::MAX, limit, |lane, bound| {
        let mut rank = len;
        while rank > 0 && sorted[rank - 1].bound > bound {
            sorted[rank] = sorted[rank - 1];
            rank -= 1;
        }
        sorted[rank] = MeasuredLane { bound, lane };
        len += 1;
    });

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
