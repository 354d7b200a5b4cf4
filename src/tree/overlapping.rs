//! The items whose boxes overlap a given one.

use super::node::{Entry, Lanes, Node, WIDTH};
use super::{Rect, Tree, ones};

impl Tree {
    /// The items that overlap `rect` and have a layer in `mask`.
    #[inline]
    pub fn overlapping(
        &self,
        rect: Rect,
        mask: u64,
    ) -> Overlapping<'_, impl Fn(Rect) -> bool + use<>> {
        self.walk(rect, mask, 0, |_| true)
    }

    /// The same for the entries of the nodes at a `height` that the tree has, leaving out every
    /// entry whose box `accept` refuses.
    #[inline]
    pub fn walk<F>(&self, rect: Rect, mask: u64, height: u8, accept: F) -> Overlapping<'_, F> {
        let pending = self.root().map_or(Lanes(0), |root| self.node(root).overlapping(rect));
        Overlapping {
            tree: self,
            rect,
            mask,
            height,
            accept,
            index: self.root,
            pending,
            pending_above: 0,
        }
    }

    /// Each item with a layer in `own_mask`, paired with every item of `others` that it overlaps and
    /// that has a layer in `other_mask`. The neighbours in a leaf share one walk.
    #[inline]
    pub fn pairs<'a>(
        &'a self,
        own_mask: u64,
        others: &'a Self,
        other_mask: u64,
    ) -> impl Iterator<Item = [Entry; 2]> {
        let mut own = self.overlapping(Rect::EVERYTHING, own_mask);
        core::iter::from_fn(move || own.next_leaf()).flat_map(move |(leaf, wanted)| {
            let twigs = others.twigs_near(leaf, wanted, other_mask);
            twigs.flat_map(move |(twig, met)| others.pairs_under(twig, other_mask, leaf, met))
        })
    }

    /// The parents of leaves, or the root of a lower tree, each with the lanes of `leaf` that may overlap it.
    #[inline]
    fn twigs_near<'a>(
        &'a self,
        leaf: &'a Node,
        wanted: Lanes,
        mask: u64,
    ) -> impl Iterator<Item = (&'a Node, Lanes)> {
        let low_root = self.root().filter(|&root| self.node(root).height < 2);
        let met = move |rect: Rect| Lanes(leaf.overlapping(rect).0 & wanted.0);
        let mask = if low_root.is_some() { 0 } else { mask };
        let walk = self.walk(leaf.summary(0).rect, mask, 2, move |rect| met(rect).0 != 0);
        walk.map(move |entry| (self.node(entry.id), met(entry.rect)))
            .chain(low_root.map(|root| (self.node(root), wanted)))
    }

    /// Tests all those lanes against the twig first, to leave one loop over what they meet.
    #[inline]
    fn pairs_under<'a>(
        &'a self,
        twig: &'a Node,
        mask: u64,
        leaf: &'a Node,
        wanted: Lanes,
    ) -> impl Iterator<Item = [Entry; 2]> {
        let row = |own: usize| u64::from(twig.overlapping(leaf.rect(own)).0) << (own * WIDTH);
        let cells = ones(wanted.fold(0, |cells, own| cells | row(own)));
        cells
            .map(|cell| (cell as usize / WIDTH, cell as usize % WIDTH))
            .filter(move |&(_, lane)| twig.layers[lane] & mask != 0)
            .flat_map(move |(own, lane)| {
                let (node, lanes) = if twig.is_leaf() {
                    (twig, Lanes(1 << lane))
                } else {
                    let child = self.node(twig.children[lane]);
                    (child, child.overlapping(leaf.rect(own)))
                };
                lanes
                    .filter(move |&lane| node.layers[lane] & mask != 0)
                    .map(move |lane| [leaf.entry(own), node.entry(lane)])
            })
    }
}

/// A depth-first walk that climbs back by the parent links, so its whole stack is one number.
pub struct Overlapping<'a, F> {
    tree: &'a Tree,
    accept: F,
    rect: Rect,
    mask: u64,
    height: u8,
    index: u32,
    pending: Lanes,
    /// A byte of lanes still to visit for each ancestor, the parent's lowest.
    pending_above: u128,
}

impl<'a, F: Fn(Rect) -> bool> Overlapping<'a, F> {
    /// Takes all the items of the next leaf that has any.
    fn next_leaf(&mut self) -> Option<(&'a Node, Lanes)> {
        self.next()?;
        self.pending = Lanes(0);
        let leaf = self.tree.node(self.index);
        let wanted = leaf.overlapping(self.rect).filter(|&lane| leaf.layers[lane] & self.mask != 0);
        Some((leaf, Lanes(wanted.fold(0, |lanes, lane| lanes | 1 << lane))))
    }
}

impl<F: Fn(Rect) -> bool> Iterator for Overlapping<'_, F> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        loop {
            let Some(lane) = self.pending.next() else {
                if self.pending_above == 0 {
                    return None;
                }
                self.index = self.tree.node(self.index).parent.node();
                self.pending = Lanes(self.pending_above as u8);
                self.pending_above >>= 8;
                continue;
            };
            let node = self.tree.node(self.index);
            if node.layers[lane] & self.mask == 0 || !(self.accept)(node.rect(lane)) {
                continue;
            }
            if node.height == self.height {
                return Some(node.entry(lane));
            }
            self.index = node.children[lane];
            self.pending_above = self.pending_above << 8 | u128::from(self.pending.0);
            self.pending = self.tree.node(self.index).overlapping(self.rect);
        }
    }
}
