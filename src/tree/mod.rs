//! Boxes in a hierarchy, eight to a node. It knows numbered items and no shapes.
//!
//! This is an R-tree: all leaves lie at one depth, so no order of insertion can make it deep.
//! `build` packs one from scratch, `edit` changes one in place, `repack` tidies up after that a
//! block at a time, and the other files search it.

mod build;
mod edit;
mod metric;
mod nearest;
mod node;
mod overlapping;
mod pairs;
mod rect;
mod repack;
mod search;

pub use crate::both::ones;
use crate::chunks::Chunks;
pub use metric::{Metric, Region};
pub use nearest::{NearestFirst, Next};
pub use node::Entry;
use node::{Node, Place};
pub use rect::Rect;
pub use search::{Branch, STOP, search};

/// The most items in a tree, which leaves a few bits of a `u32` free for lanes and tags.
pub const MAX_ITEMS: usize = 1 << 28;

#[derive(Debug, Default)]
pub struct Tree {
    nodes: Chunks<Node, 1024>,
    /// Meaningless while the tree is empty.
    root: u32,
    len: usize,
    /// Where each item is, by its number.
    places: Chunks<Place, 16_384>,
    /// Unused nodes are chained through their first child, from `first_free`.
    first_free: u32,
    free_len: usize,
    /// How many insertions into a small tree, and removals from a sparse one, there have been since any of it was packed.
    edits: usize,
    /// How many blocks have been packed since the levels above them were.
    blocks_packed: usize,
    /// How many moves there have been since any of it was packed.
    moves: usize,
    /// How much they have stretched the leaves, as a sum of relative growths.
    stretch: f32,
}

clone_by_fields!(Tree {
    nodes,
    root,
    len,
    places,
    first_free,
    free_len,
    edits,
    blocks_packed,
    moves,
    stretch
});

impl Tree {
    #[inline(always)]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index]
    }

    #[inline(always)]
    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index]
    }

    #[inline(always)]
    fn root(&self) -> Option<u32> {
        (self.len > 0).then_some(self.root)
    }

    /// The box around all the items.
    pub fn rect(&self) -> Option<Rect> {
        self.root().map(|root| self.node(root).bounds())
    }

    /// The box of an item that is in the tree.
    #[inline]
    pub fn rect_of(&self, id: u32) -> Rect {
        let place = self.places[id];
        self.node(place.node()).rect(place.lane())
    }

    /// Writes an entry into a lane, and tells the item or child node where it now is.
    fn put(&mut self, place: Place, entry: Entry) {
        let node = self.node_mut(place.node());
        node.set(place.lane(), entry);
        if node.is_leaf() {
            self.places[entry.id] = place;
        } else {
            self.node_mut(entry.id).parent = place;
        }
    }

    /// Adds an entry to a node that has room.
    fn append(&mut self, index: u32, entry: Entry) {
        let node = self.node_mut(index);
        let place = Place::new(index, node.len());
        node.len += 1;
        self.put(place, entry);
    }

    fn allocate(&mut self, height: u8) -> u32 {
        if self.free_len == 0 {
            self.nodes.push(Node::new(height));
            return self.nodes.len() as u32 - 1;
        }
        let index = self.first_free;
        self.first_free = core::mem::replace(self.node_mut(index), Node::new(height)).children[0];
        self.free_len -= 1;
        index
    }

    fn release(&mut self, index: u32) {
        let next_free = self.first_free;
        let node = self.node_mut(index);
        (node.len, node.children[0]) = (0, next_free);
        self.first_free = index;
        self.free_len += 1;
    }
}

#[cfg(test)]
mod tests;
