//! The items whose boxes overlap a given one.

use super::node::{Entry, Lanes, Node};
use super::{Rect, Tree};

impl Tree {
    /// The items that overlap `rect` and have a layer in `mask`.
    #[inline]
    pub fn overlapping(
        &self,
        rect: Rect,
        mask: u64,
    ) -> Overlapping<'_, impl Fn(Rect) -> bool + use<>> {
        self.walk(rect, mask, |_| true)
    }

    /// The same, leaving out every item and node whose box `accept` refuses.
    #[inline]
    fn walk<F>(&self, rect: Rect, mask: u64, accept: F) -> Overlapping<'_, F> {
        let pending = self.root().map_or(Lanes(0), |root| self.node(root).overlapping(rect));
        Overlapping { tree: self, rect, mask, accept, index: self.root, pending, pending_above: 0 }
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
            let met = move |rect: Rect| Lanes(leaf.overlapping(rect).0 & wanted.0);
            let walk = others.walk(leaf.summary(0).rect, other_mask, move |rect| met(rect).0 != 0);
            walk.flat_map(move |other| met(other.rect).map(move |lane| [leaf.entry(lane), other]))
        })
    }
}

/// A depth-first walk that climbs back by the parent links, so its whole stack is one number.
pub struct Overlapping<'a, F> {
    tree: &'a Tree,
    accept: F,
    rect: Rect,
    mask: u64,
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
            if node.is_leaf() {
                return Some(node.entry(lane));
            }
            self.index = node.children[lane];
            self.pending_above = self.pending_above << 8 | u128::from(self.pending.0);
            self.pending = self.tree.node(self.index).overlapping(self.rect);
        }
    }
}
