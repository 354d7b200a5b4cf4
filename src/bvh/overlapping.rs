//! The items whose boxes overlap a given one.
//!
//! The pairs of items of two trees whose boxes overlap.
//!
//! The items of one leaf share a walk of the other tree, down to the parents of its leaves, which are called twigs.
//! The leaves that each item meets are listed, and then opened a batch at a time, so that no cache miss waits
//! for a branch.

use super::{Entry, Lanes, Node, Tree, WIDTH};
use crate::math::{Rect, ones};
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
    pub(crate) fn next_node(&mut self) -> Option<(&'a Node, Lanes)> {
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

/// How many visits are listed before they are made.
const BATCH: usize = 32;

/// One item of a leaf, and a leaf of the other tree.
#[derive(Clone, Copy)]
struct Visit<'a> {
    own: &'a Node,
    other: &'a Node,
    own_lane: u8,
    /// The lanes of `other` that the item overlaps, once that is known.
    lanes: Lanes,
}

/// Some items of a leaf. As a filter, it accepts the boxes that one of them overlaps.
#[derive(Clone, Copy)]
struct Items<'a>(&'a Node, Lanes);

impl Items<'_> {
    #[inline(always)]
    fn overlapping(self, rect: Rect) -> Lanes {
        Lanes(self.0.overlapping(rect).0 & self.1.0)
    }
}

impl Filter for Items<'_> {
    #[inline(always)]
    fn accepted(&self, node: &Node, lanes: Lanes) -> Lanes {
        (|rect: Rect| self.overlapping(rect).0 != 0).accepted(node, lanes)
    }
}

pub struct Pairs<'a> {
    leaves: Overlapping<'a, Every>,
    others: &'a Tree,
    other_mask: u64,
    twigs: Option<(Items<'a>, Overlapping<'a, Items<'a>>)>,
    visits: [Visit<'a>; BATCH + WIDTH * WIDTH],
    /// The visits that still have lanes to give.
    left: core::ops::Range<usize>,
}

impl Tree {
    /// Each item with a layer in `own_mask`, paired with every other item of `others` that it overlaps and
    /// that has a layer in `other_mask`. `None` if there can be no such pair.
    pub fn pairs<'a>(
        &'a self,
        own_mask: u64,
        others: &'a Self,
        other_mask: u64,
    ) -> Option<Pairs<'a>> {
        let (own, other) = (self.node(self.root()?), others.node(others.root()?));
        let has_any = |root: &Node, mask| root.summary(0).layers & mask != 0;
        (has_any(own, own_mask) && has_any(other, other_mask)).then(|| Pairs {
            leaves: self.overlapping(Rect::EVERYTHING, own_mask),
            others,
            other_mask,
            twigs: None,
            visits: [Visit { own, other, own_lane: 0, lanes: Lanes(0) }; _],
            left: 0..0,
        })
    }
}

impl<'a> Pairs<'a> {
    /// The next twig that some items of a leaf overlap, with those items. A tree that is too low for a walk to find
    /// its twigs gives its root.
    #[inline(always)]
    fn next_twig(&mut self) -> Option<(Items<'a>, &'a Node)> {
        loop {
            if let Some((items, twigs)) = &mut self.twigs
                && let Some(twig) = twigs.next()
            {
                return Some((
                    Items(items.0, items.overlapping(twig.rect)),
                    self.others.node(twig.id),
                ));
            }
            let ((leaf, lanes), root) =
                (self.leaves.next_node()?, self.others.node(self.others.root));
            if root.height < 2 {
                return Some((Items(leaf, lanes), root));
            }
            let (items, rect) = (Items(leaf, lanes), leaf.bounds());
            self.twigs = Some((items, self.others.walk(rect, self.other_mask, 2, items)));
        }
    }

    /// Lists a batch of visits, and keeps those that find something. `None` when there are no more.
    fn refill(&mut self) -> Option<()> {
        let mut len = 0;
        while len < BATCH
            && let Some((Items(own, lanes), twig)) = self.next_twig()
        {
            let row = |lane: usize| {
                let met = if twig.is_leaf() {
                    Lanes(1)
                } else {
                    twig.on_layers(twig.overlapping(own.rect(lane)), self.other_mask)
                };
                u64::from(met.0) << (lane * WIDTH)
            };
            for cell in ones(lanes.fold(0, |cells, lane| cells | row(lane))) {
                let other = if twig.is_leaf() {
                    twig
                } else {
                    self.others.node(twig.children[cell as usize % WIDTH])
                };
                self.visits[len] =
                    Visit { own, other, own_lane: cell as u8 / WIDTH as u8, lanes: Lanes(0) };
                len += 1;
            }
        }
        let mut kept = 0;
        for at in 0..len {
            let visit @ Visit { own, other, own_lane, .. } = self.visits[at];
            let lanes = other.on_layers(
                other.overlapping(own.rect(usize::from(own_lane) % WIDTH)),
                self.other_mask,
            );
            let lanes = Lanes(lanes.0 & !(u8::from(core::ptr::eq(own, other)) << own_lane));
            self.visits[kept] = Visit { lanes, ..visit };
            kept += usize::from(lanes.0 != 0);
        }
        self.left = 0..kept;
        (len > 0).then_some(())
    }
}

impl Iterator for Pairs<'_> {
    type Item = [Entry; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[Entry; 2]> {
        while self.left.is_empty() {
            self.refill()?;
        }
        let Visit { own, other, own_lane, lanes } = &mut self.visits[self.left.start];
        let pair = [own.entry(usize::from(*own_lane) % WIDTH), other.entry(lanes.next()?)];
        self.left.start += usize::from(lanes.0 == 0);
        Some(pair)
    }
}
