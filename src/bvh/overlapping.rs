//! Finds the items whose boxes overlap a given box, and the pairs of items of two trees whose boxes
//! overlap. Boxes that only touch count too. Both searches are lazy iterators that do not allocate,
//! and the order of their results depends on the shape of the tree.
//!
//! The simple algorithm for one box is a depth-first walk, which enters each child whose box
//! overlaps it. For pairs, it is one such walk of the other tree for each item of the own tree.
//!
//! In a large tree, most of the time goes on cache misses at the leaves. If a branch on one leaf
//! decides which to load next, those misses come one after another. So both searches walk only as
//! far as the *twigs*, which are the parents of the leaves, and then test several leaves with no
//! branch on the results. The processor can then load them all at once.
//!
//! ```text
//!               root
//!              /    \             walked depth first, one node at a time
//!           twig    twig
//!          / | \    / | \
//!         leaves    leaves        tested in batches
//! ```
//!
//! - [`Overlapping`] tests the leaves of one twig together.
//! - [`OverlappingPairs`] makes one walk for all the items of an own leaf, since they are close
//!   together. It lists which item must be tested against which leaf, and then tests the list.

use super::{Entry, Lanes, Node, Tree, WIDTH};
use crate::math::{Rect, ones};
use core::num::NonZeroU64;
use core::ops::Range;

impl Tree {
    /// Returns the items that overlap `rect` and have a layer in `mask`.
    #[inline]
    pub fn overlapping(&self, rect: Rect, mask: u64) -> Overlapping<'_, AcceptAll> {
        self.walk(rect, mask, 0, AcceptAll)
    }

    /// Returns the entries of the nodes of `height` that overlap `rect` and have a layer in `mask`.
    /// At height 0 those are items. There are none if the root is lower than `height`.
    ///
    /// An entry at any height whose box `predicate` refuses is skipped, with all that is below it.
    #[inline]
    pub fn walk<P>(&self, rect: Rect, mask: u64, height: u8, predicate: P) -> Overlapping<'_, P> {
        Overlapping {
            tree: self,
            predicate,
            rect,
            mask,
            height,
            is_root_pending: self.root().is_some(),
            current: self.root,
            pending: 0,
            batch: [0; WIDTH],
            found: 0,
        }
    }

    /// Returns each item of this tree that has a layer in `own_mask`, paired with each item of
    /// `other` that it overlaps and that has a layer in `other_mask`. It is `None` if either tree
    /// has no item on its layers, which saves setting up the large iterator.
    ///
    /// The two trees may be the same. Then no item is paired with itself, and a pair that fits the
    /// masks both ways round comes twice.
    pub fn pairs<'a>(
        &'a self,
        own_mask: u64,
        other: &'a Self,
        other_mask: u64,
    ) -> Option<OverlappingPairs<'a>> {
        let own_root = self.node(self.root()?);
        let other_root = other.node(other.root()?);
        let has_any = |root: &Node, mask| root.summary(0).layers & mask != 0;
        if !(has_any(own_root, own_mask) && has_any(other_root, other_mask)) {
            return None;
        }
        let unused = LeafTest { own: own_root, other: other_root, own_lane: 0, hits: Lanes::NONE };
        Some(OverlappingPairs {
            own_leaves: self.overlapping(Rect::EVERYTHING, own_mask),
            other_tree: other,
            other_mask,
            twig_walk: None,
            tests: [unused; _],
            unreported: 0..0,
        })
    }
}

/// The iterator of [`Tree::walk`]. It climbs back by the nodes' parent links, so its whole stack is
/// one integer.
pub struct Overlapping<'a, P> {
    tree: &'a Tree,
    predicate: P,
    rect: Rect,
    mask: u64,
    /// The height of the nodes whose entries are wanted. The comments below call those nodes
    /// leaves, and their parents twigs, as they are at height 0.
    height: u8,
    /// Whether the walk has yet to start.
    is_root_pending: bool,
    /// The index of the node whose children the walk is going through.
    current: u32,
    /// The stack. Its lowest byte is the [`Lanes`] of `current` that are still to be entered, the
    /// next byte is those of its parent, and so on. Sixteen bytes are more than any tree needs.
    pending: u128,
    /// The indices of the leaves that were tested last, which are the children of one twig.
    batch: [u32; WIDTH],
    /// The entries that are still to be returned. Byte `i` is a set of lanes of leaf `batch[i]`.
    found: u64,
}

impl<P: BoxPredicate> Iterator for Overlapping<'_, P> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        let (leaf, bit) = self.peek()?;
        self.found &= self.found - 1;
        Some(leaf.entry(bit % WIDTH))
    }
}

impl<'a, P: BoxPredicate> Overlapping<'a, P> {
    /// Takes at once all the entries that `next` would return from one leaf.
    #[inline]
    fn next_leaf(&mut self) -> Option<LeafItems<'a>> {
        let (leaf, bit) = self.peek()?;
        let byte_start = bit - bit % WIDTH;
        let lanes = Lanes((self.found >> byte_start) as u8);
        self.found &= !(0xff << byte_start);
        Some(LeafItems { leaf, lanes })
    }

    /// Returns the leaf of the next entry, and the position of that entry's bit in `found`. It
    /// walks on if `found` is empty.
    #[inline(always)]
    fn peek(&mut self) -> Option<(&'a Node, usize)> {
        let found = NonZeroU64::new(self.found).or_else(|| self.refill())?;
        let bit = found.trailing_zeros() as usize;
        Some((self.tree.node(self.batch[bit / WIDTH]), bit))
    }

    /// Walks on to the next twig that has any wanted entry below it, sets `batch` and `found`, and
    /// returns `found`. `None` at the end of the walk.
    ///
    /// It is out of line so that `next`, which is inlined into the caller's loop, stays small.
    #[inline(never)]
    fn refill(&mut self) -> Option<NonZeroU64> {
        let tree = self.tree;
        // Local copies can stay in registers.
        let mut current = self.current;
        let mut pending = self.pending;
        let mut root = core::mem::take(&mut self.is_root_pending).then_some(current);
        loop {
            let Some(index) = root.take().or_else(|| pop(tree, &mut current, &mut pending)) else {
                self.pending = 0;
                return None;
            };
            let node = tree.node(index);
            let lanes = self.wanted_lanes(node);
            let mut found = 0;
            if node.height > self.height + 1 {
                // Above the twigs: push the node on the stack.
                current = index;
                pending = pending << WIDTH | u128::from(lanes.0);
            } else if node.height > self.height {
                // A twig: test its leaves, with no branch on what each one holds.
                for lane in lanes {
                    let leaf = tree.node(node.children[lane]);
                    found |= u64::from(self.wanted_lanes(leaf).0) << (WIDTH * lane);
                }
                self.batch = node.children;
            } else if node.height == self.height {
                // The root is itself a leaf, and makes a batch of one.
                self.batch[0] = index;
                found = lanes.0.into();
            }
            if found != 0 {
                self.current = current;
                self.pending = pending;
                self.found = found;
                return NonZeroU64::new(found);
            }
        }
    }

    /// Returns the lanes of a node that pass all three tests: the box, the layers and the
    /// predicate.
    #[inline(always)]
    fn wanted_lanes(&self, node: &Node) -> Lanes {
        self.predicate.accepted(node, node.on_layers(node.overlapping(self.rect), self.mask))
    }
}

/// Takes the next node to enter off the stack of an [`Overlapping`], whose fields these are, and
/// returns its index. It first climbs out of the nodes that have no lane left.
#[inline(always)]
fn pop(tree: &Tree, current: &mut u32, pending: &mut u128) -> Option<u32> {
    while *pending != 0 && *pending as u8 == 0 {
        *current = tree.node(*current).parent.node();
        *pending >>= WIDTH;
    }
    let lane = Lanes(*pending as u8).next()?;
    *pending &= *pending - 1;
    Some(tree.node(*current).children[lane])
}

/// A further test of boxes, by which a walk can skip more than its own box would let it. Any
/// `Fn(Rect) -> bool` is one. To miss nothing, it must accept each box that contains a wanted one.
pub trait BoxPredicate {
    /// Returns those of `lanes` whose boxes in `node` pass the test.
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes;
}

/// The predicate that accepts every box, at no cost.
pub struct AcceptAll;

impl BoxPredicate for AcceptAll {
    #[inline(always)]
    fn accepted(&self, _: &Node, lanes: Lanes) -> Lanes {
        lanes
    }
}

impl<F: Fn(Rect) -> bool> BoxPredicate for F {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        Lanes(lanes.fold(0, |kept, lane| kept | u8::from(self(node.rect(lane))) << lane))
    }
}

/// `None` accepts every box.
impl<P: BoxPredicate> BoxPredicate for Option<P> {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        self.as_ref().map_or(lanes, |predicate| predicate.accepted(node, lanes))
    }
}

/// How many [`LeafTest`]s are listed before they are made: enough to keep many loads under way at
/// once. Empirical.
const TESTS_PER_BATCH: usize = 32;

/// The iterator of [`Tree::pairs`]. Each pair has the own item first.
pub struct OverlappingPairs<'a> {
    /// The walk of the whole own tree, which is taken a leaf at a time.
    own_leaves: Overlapping<'a, AcceptAll>,
    other_tree: &'a Tree,
    other_mask: u64,
    /// The items of the current own leaf, and the walk that finds the other tree's twigs near them.
    twig_walk: Option<(LeafItems<'a>, Overlapping<'a, LeafItems<'a>>)>,
    /// The current batch. Its last twig may add a test for each own item and each of its leaves.
    tests: [LeafTest<'a>; TESTS_PER_BATCH + WIDTH * WIDTH],
    /// The part of `tests` whose hits are still to be returned. Each of those has at least one.
    unreported: Range<usize>,
}

/// The test of one item of the own tree against the items in one leaf of the other.
#[derive(Clone, Copy)]
struct LeafTest<'a> {
    /// The leaf that holds the own item.
    own: &'a Node,
    other: &'a Node,
    /// The item's lane in `own`. It is read `% WIDTH`, which only removes a bounds check.
    own_lane: u8,
    /// The lanes of `other` that the item overlaps. Empty until the test has been made.
    hits: Lanes,
}

impl Iterator for OverlappingPairs<'_> {
    type Item = [Entry; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[Entry; 2]> {
        while self.unreported.is_empty() {
            if !self.refill() {
                return None;
            }
        }
        let LeafTest { own, other, own_lane, hits } = &mut self.tests[self.unreported.start];
        let pair = [own.entry(usize::from(*own_lane) % WIDTH), other.entry(hits.next()?)];
        self.unreported.start += usize::from(hits.is_empty());
        Some(pair)
    }
}

impl<'a> OverlappingPairs<'a> {
    /// Lists and makes the next batch of tests, which may all miss. Returns false if no test was
    /// left to make.
    fn refill(&mut self) -> bool {
        let listed = self.list_tests();
        self.unreported = 0..self.make_tests(listed);
        listed > 0
    }

    /// Fills `tests` with the next batch, and returns its length. It reads the boxes that the twigs
    /// hold for their leaves, and does not load the leaves themselves.
    #[inline(always)]
    fn list_tests(&mut self) -> usize {
        let mut len = 0;
        while len < TESTS_PER_BATCH
            && let Some((LeafItems { leaf: own, lanes }, twig)) = self.next_twig()
        {
            // A matrix of bits, with a row for each own item and a column for each leaf of the
            // twig. One loop over it mispredicts less than a loop for each row would.
            let row = |own_lane: usize| {
                let leaves = if twig.is_leaf() {
                    // The other tree is a single leaf, which stands in for its own first child.
                    Lanes(1)
                } else {
                    twig.on_layers(twig.overlapping(own.rect(own_lane)), self.other_mask)
                };
                u64::from(leaves.0) << (own_lane * WIDTH)
            };
            let matrix = lanes.fold(0, |matrix, own_lane| matrix | row(own_lane));
            for bit in ones(matrix) {
                let other = if twig.is_leaf() {
                    twig
                } else {
                    self.other_tree.node(twig.children[bit as usize % WIDTH])
                };
                let own_lane = bit as u8 / WIDTH as u8;
                self.tests[len] = LeafTest { own, other, own_lane, hits: Lanes::NONE };
                len += 1;
            }
        }
        len
    }

    /// Makes the first `len` of `tests`, moves those that hit something to the front, and returns
    /// how many they are. No branch depends on a test's hits, so the leaves can load together.
    #[inline(always)]
    fn make_tests(&mut self, len: usize) -> usize {
        let mut kept = 0;
        for index in 0..len {
            let test @ LeafTest { own, other, own_lane, .. } = self.tests[index];
            let rect = own.rect(usize::from(own_lane) % WIDTH);
            let overlapped = other.on_layers(other.overlapping(rect), self.other_mask);
            // When a tree is paired with itself, each item finds itself in its own leaf.
            let itself = u8::from(core::ptr::eq(own, other)) << own_lane;
            let hits = overlapped.intersection(Lanes(!itself));
            self.tests[kept] = LeafTest { hits, ..test };
            kept += usize::from(!hits.is_empty());
        }
        kept
    }

    /// Returns the next twig of the other tree that some items of an own leaf may overlap, with
    /// those items. It goes on to the next own leaf when the walk for the current one ends.
    ///
    /// If the other tree's root is a twig or a leaf, this returns that root once for each own leaf.
    #[inline(always)]
    fn next_twig(&mut self) -> Option<(LeafItems<'a>, &'a Node)> {
        /// The height of the nodes whose entries are twigs.
        const TWIG_PARENT_HEIGHT: u8 = 2;

        loop {
            if let Some((items, walk)) = &mut self.twig_walk
                && let Some(twig) = walk.next()
            {
                let near_items = LeafItems { lanes: items.overlapping(twig.rect), ..*items };
                return Some((near_items, self.other_tree.node(twig.id)));
            }
            let items = self.own_leaves.next_leaf()?;
            let root = self.other_tree.node(self.other_tree.root);
            if root.height < TWIG_PARENT_HEIGHT {
                return Some((items, root));
            }
            let rect = items.leaf.bounds();
            let walk = self.other_tree.walk(rect, self.other_mask, TWIG_PARENT_HEIGHT, items);
            self.twig_walk = Some((items, walk));
        }
    }
}

/// Some of the items of one leaf.
#[derive(Clone, Copy)]
struct LeafItems<'a> {
    leaf: &'a Node,
    lanes: Lanes,
}

impl LeafItems<'_> {
    /// Returns the lanes of those of the items that overlap `rect`.
    #[inline(always)]
    fn overlapping(self, rect: Rect) -> Lanes {
        self.leaf.overlapping(rect).intersection(self.lanes)
    }
}

/// Accepts a box that one of the items overlaps. That skips more than the leaf's box alone would,
/// since the items may fill little of it.
impl BoxPredicate for LeafItems<'_> {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        let overlaps_an_item = |rect: Rect| !self.overlapping(rect).is_empty();
        overlaps_an_item.accepted(node, lanes)
    }
}
