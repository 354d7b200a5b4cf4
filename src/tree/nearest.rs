//! Items in the order of a metric, found lazily by best-first search.

use super::node::Node;
use super::{MAX_ITEMS, Metric, Rect, Tree};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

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
