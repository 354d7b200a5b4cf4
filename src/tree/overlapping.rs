//! The items whose boxes overlap a given one.

use super::node::{Entry, Lanes};
use super::{Rect, Tree};

impl Tree {
    /// The items that overlap `rect` and have a layer in `mask`.
    #[inline]
    pub fn overlapping(&self, rect: Rect, mask: u64) -> Overlapping<'_> {
        let pending = self.root().map_or(Lanes(0), |root| self.node(root).overlapping(rect));
        Overlapping { tree: self, rect, mask, index: self.root, pending, pending_above: 0 }
    }
}

/// A depth-first walk that climbs back by the parent links, so its whole stack is one number.
pub struct Overlapping<'a> {
    tree: &'a Tree,
    rect: Rect,
    mask: u64,
    index: u32,
    pending: Lanes,
    /// A byte of lanes still to visit for each ancestor, the parent's lowest.
    pending_above: u128,
}

impl Iterator for Overlapping<'_> {
    type Item = Entry;

    #[inline]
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
            if node.layers[lane] & self.mask == 0 {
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
