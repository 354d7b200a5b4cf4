//! The items whose boxes overlap a given one.

use super::node::{Entry, Lanes, Node, WIDTH};
use super::{Rect, Tree};
use core::num::NonZeroU64;

/// Says which boxes a walk may enter.
pub trait Filter {
    /// The lanes of `node` that it accepts, out of `lanes`.
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes;
}

pub struct Every;

impl Filter for Every {
    #[inline(always)]
    fn accepted(&self, _: &Node, lanes: Lanes) -> Lanes {
        lanes
    }
}

impl<F: Fn(Rect) -> bool> Filter for F {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        Lanes(lanes.fold(0, |kept, lane| kept | u8::from(self(node.rect(lane))) << lane))
    }
}

/// `None` accepts everything.
impl<F: Filter> Filter for Option<F> {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        self.as_ref().map_or(lanes, |filter| filter.accepted(node, lanes))
    }
}

impl Tree {
    /// The items that overlap `rect` and have a layer in `mask`.
    #[inline]
    pub fn overlapping(&self, rect: Rect, mask: u64) -> Overlapping<'_, Every> {
        self.walk(rect, mask, 0, Every)
    }

    /// The same for the entries of the nodes at a `height`, leaving out every entry whose box `filter` refuses.
    #[inline]
    pub fn walk<F>(&self, rect: Rect, mask: u64, height: u8, filter: F) -> Overlapping<'_, F> {
        let is_new = self.root().is_some();
        Overlapping {
            tree: self,
            filter,
            rect,
            mask,
            height,
            is_new,
            index: self.root,
            pending: 0,
            batch: [0; WIDTH],
            found: 0,
        }
    }
}

/// A depth-first walk that climbs back by the parent links, so its whole stack is one number. It opens the lowest
/// nodes under one parent together, so that their cache misses overlap.
pub struct Overlapping<'a, F> {
    tree: &'a Tree,
    filter: F,
    rect: Rect,
    mask: u64,
    height: u8,
    /// Whether the root has yet to be opened.
    is_new: bool,
    index: u32,
    /// A byte of lanes still to visit for node `index`, and then one for each of its ancestors.
    pending: u128,
    /// Nodes of the wanted height, and a byte for each of the lanes still to give.
    batch: [u32; WIDTH],
    found: u64,
}

impl<'a, F: Filter> Overlapping<'a, F> {
    #[inline(always)]
    fn wanted(&self, node: &Node) -> Lanes {
        self.filter.accepted(node, node.on_layers(node.overlapping(self.rect), self.mask))
    }

    /// Finds the next batch that has any entry.
    #[inline(never)]
    fn refill(&mut self) -> Option<NonZeroU64> {
        let (tree, mut index, mut pending) = (self.tree, self.index, self.pending);
        let mut next = if core::mem::take(&mut self.is_new) { Some(index) } else { None };
        loop {
            let Some(child) = next.take().or_else(|| {
                while pending != 0 && pending as u8 == 0 {
                    (index, pending) = (tree.node(index).parent.node(), pending >> WIDTH);
                }
                let lane = Lanes(pending as u8).next()?;
                pending &= pending - 1;
                Some(tree.node(index).children[lane])
            }) else {
                self.pending = 0;
                return None;
            };
            let node = tree.node(child);
            let (lanes, mut found) = (self.wanted(node), 0);
            if node.height > self.height + 1 {
                (index, pending) = (child, pending << WIDTH | u128::from(lanes.0));
            } else if node.height > self.height {
                for lane in lanes {
                    found |=
                        u64::from(self.wanted(tree.node(node.children[lane])).0) << (WIDTH * lane);
                }
                self.batch = node.children;
            } else if node.height == self.height {
                (self.batch[0], found) = (child, lanes.0.into());
            }
            if found != 0 {
                (self.index, self.pending, self.found) = (index, pending, found);
                return NonZeroU64::new(found);
            }
        }
    }

    /// The node of the next entry, and that entry's bit in `found`.
    #[inline(always)]
    fn peek(&mut self) -> Option<(&'a Node, usize)> {
        let bit = NonZeroU64::new(self.found).or_else(|| self.refill())?.trailing_zeros() as usize;
        Some((self.tree.node(self.batch[bit / WIDTH]), bit))
    }

    /// Takes all the entries of the next node that has any.
    #[inline]
    pub(super) fn next_node(&mut self) -> Option<(&'a Node, Lanes)> {
        let (node, bit) = self.peek()?;
        let (first, lanes) = (bit - bit % WIDTH, self.found >> (bit - bit % WIDTH));
        self.found &= !(0xff << first);
        Some((node, Lanes(lanes as u8)))
    }
}

impl<F: Filter> Iterator for Overlapping<'_, F> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        let (node, bit) = self.peek()?;
        self.found &= self.found - 1;
        Some(node.entry(bit % WIDTH))
    }
}
