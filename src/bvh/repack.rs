//! Restores a tree that edits have degraded, a bounded piece at a time.
//!
//! Edits keep a tree correct but make it slow: moves grow the leaves' boxes until they overlap,
//! and removals leave nodes nearly empty. The simple cure is to count the damage, and to pack the
//! whole tree afresh once there is enough. A small tree does just that. In a large one it would
//! stall a frame, so the work is done by *treelets*: subtrees of height 2, with up to 512 items.
//!
//! ```text
//! height 3 and up              ( root )                  packed whole, now and then
//!                            /    |     \
//! height 2             +-----+ +-----+ +-----+
//! height 1             |     | |     | |     |           treelets, packed two at a time
//! height 0, leaves     +-----+ +-----+ +-----+
//! ```
//!
//! - When an insertion splits a treelet, the two halves are packed together.
//! - When enough damage has added up anywhere, the treelet of the latest edit is packed together
//!   with the one that overlaps it most. So the work goes where the edits are, and items that have
//!   wandered find their way to the right treelet.
//! - After a number of those repacks, the nodes above the treelets are packed, which are few.
//!
//! A repack only buys speed. Each reserves its memory before it takes anything apart, and if that
//! fails the tree stays as it is. That is why the callers here ignore the errors.

use super::build::{
    BuildItem, arrange, capacity, height_for, packed_node_count, split_on_longer_axis,
};
use super::overlapping::AcceptAll;
use super::{Entry, Tree, WIDTH};
use crate::math::Rect;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;

/// The height of a treelet's root. Two treelets hold at most 1,024 items, so a repack is brief.
pub(super) const TREELET_HEIGHT: u8 = 2;

/// The height of the nodes whose entries are treelets.
const TREELET_PARENT_HEIGHT: u8 = TREELET_HEIGHT + 1;

/// A tree of up to this many items is *small*, and is packed whole. It is four full treelets, so a
/// larger tree always has some left while two are taken out.
const MAX_SMALL_LEN: usize = 2048;

/// The number of items in two typical treelets, which are three quarters full. It stands for the
/// cost of one repack in a large tree.
const ITEMS_IN_TWO_TREELETS: usize = 768;

/// The nodes above the treelets are packed after one repack of treelets for each this many items in
/// the tree. Their cost grows with the tree, and this keeps it a fixed share. Empirical.
const ITEMS_PER_TREELET_REPACK: usize = 4096;

/// The growth of the leaves, for each item to be packed, above which a repack pays. Empirical.
const GROWTH_TO_REPACK: f32 = 0.015;

/// The moves, for each item to be packed, that must also have been made. It bounds the share of a
/// repack's cost that falls on each move, however fast the leaves grow. Empirical.
const MOVES_TO_REPACK: usize = 4;

/// How many overlapping treelets are compared in choosing one to pack with. It bounds the time
/// where they all overlap. Empirical.
const MAX_NEIGHBOURS: usize = 32;

/// The spare nodes that a repack of treelets reserves. Packing needs about as many nodes as were
/// just freed, and this is a wide margin for the splits that putting the treelets back may cause.
const SPARE_NODES: usize = 4 * WIDTH;

impl Tree {
    /// Packs the whole tree afresh, together with the new items in `more`. On an error the tree is
    /// unchanged.
    pub fn try_repack(&mut self, more: &[Entry]) -> Result<(), TryReserveError> {
        let len = self.len + more.len();
        let mut entries = Vec::new();
        let mut items = Vec::new();
        entries.try_reserve_exact(self.len)?;
        items.try_reserve_exact(len)?;
        self.nodes.try_reserve(packed_node_count(len).saturating_sub(self.nodes.len()))?;
        let ids = more.iter().map(|entry| entry.id as usize + 1).max().unwrap_or(0);
        self.places.extend_to(ids);

        if let Some(root) = self.root() {
            self.dismantle(root, 0, &mut entries);
        }
        // The old items and then the new, as one list.
        let entry = |index: u32| match entries.get(index as usize) {
            Some(&old) => old,
            None => more[index as usize - entries.len()],
        };
        BuildItem::list(&mut items, len, &entry);
        arrange(&mut items);
        self.pack_in_order(len, &|rank| entry(items[rank as usize].index));
        Ok(())
    }

    /// Packs the tree and frees its spare memory. Every item must be numbered below `ids`.
    pub fn shrink_to_fit(&mut self, ids: usize) {
        let _ = self.try_repack(&[]);
        self.places.truncate(if self.len == 0 { 0 } else { ids });
        self.places.shrink_to_fit();
        self.nodes.shrink_to_fit();
    }

    /// Does whatever repacking an insertion calls for.
    ///
    /// `split_treelet` is the two halves of a treelet that the insertion has split. A split deals
    /// out whole child nodes, so the halves overlap until their items are packed again.
    #[inline]
    pub(super) fn repack_after_insertion(&mut self, split_treelet: Option<[u32; 2]>) {
        if self.is_small() {
            self.edits += 1;
            self.repack_if_degraded(self.root);
        } else if let Some([treelet, sibling]) = split_treelet {
            let _ = self.repack_treelets(treelet, Some(sibling));
        }
    }

    /// Repacks if enough damage has added up to repay it: all of a small tree, or the part of a
    /// large one around the node `edited`, where the latest edit was.
    #[inline]
    pub(super) fn repack_if_degraded(&mut self, edited: u32) {
        let items_to_pack = if self.is_small() { self.len } else { ITEMS_IN_TWO_TREELETS };
        // In either case, an edit pays for packing only a few items.
        let max_edits = if self.is_small() { self.len / 4 + WIDTH } else { ITEMS_IN_TWO_TREELETS };
        let has_grown = self.leaf_growth > items_to_pack as f32 * GROWTH_TO_REPACK
            && self.moves > items_to_pack * MOVES_TO_REPACK;
        if self.edits > max_edits || has_grown {
            let _ = if self.is_small() { self.try_repack(&[]) } else { self.repack_around(edited) };
        }
    }

    /// Whether there are under three items for each node in use, where a packed tree has seven.
    /// Only then does a removal count as damage. A few nodes are allowed on top, for tiny trees.
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.nodes.len() - self.free_len > self.len / 3 + 2 * WIDTH
    }

    /// Starts the count of damage again from zero.
    #[inline]
    pub(super) fn reset_degradation(&mut self) {
        self.edits = 0;
        self.moves = 0;
        self.leaf_growth = 0.0;
    }

    #[inline]
    fn is_small(&self) -> bool {
        self.len <= MAX_SMALL_LEN
    }

    /// Repacks the treelet that holds node `index`, with the one that overlaps it most. If the node
    /// is above the treelets, the repack is left to a later edit. The tree must not be small.
    #[cold]
    fn repack_around(&mut self, mut index: u32) -> Result<(), TryReserveError> {
        while self.node(index).height < TREELET_HEIGHT {
            index = self.node(index).parent.node();
        }
        if self.node(index).height > TREELET_HEIGHT {
            return Ok(());
        }
        self.reset_degradation();
        self.repack_treelets(index, self.most_overlapping_treelet(index))
    }

    /// Returns the treelet whose box shares the most with that of `treelet`, of the first few that
    /// overlap or touch it. `None` if none does.
    fn most_overlapping_treelet(&self, treelet: u32) -> Option<u32> {
        /// The weight of the shared box's squared half perimeter, beside its area. It is just
        /// enough to rank treelets that only touch, so that sparse neighbours can merge.
        const CONTACT_WEIGHT: f64 = 1.0 / 1024.0;

        let rect = self.node(treelet).bounds();
        let shared = |other: &Entry| {
            let Rect { min, max } = rect.intersection(other.rect);
            let size = max.as_dvec2() - min.as_dvec2();
            let score = size.x * size.y + size.element_sum() * size.element_sum() * CONTACT_WEIGHT;
            // Floats that are not negative sort as their bits do.
            score.to_bits()
        };
        let overlapping = self.walk(rect, u64::MAX, TREELET_PARENT_HEIGHT, AcceptAll);
        let neighbours = overlapping.filter(|other| other.id != treelet).take(MAX_NEIGHBOURS);
        neighbours.max_by_key(shared).map(|other| other.id)
    }

    /// Takes one or two treelets out of the tree, and packs their items into one or two new ones,
    /// as many as they need. The tree must not be small, so that its root outlasts the removal.
    #[cold]
    fn repack_treelets(&mut self, first: u32, second: Option<u32>) -> Result<(), TryReserveError> {
        debug_assert!(!self.is_small());
        let max_items = 2 * capacity(TREELET_HEIGHT);
        let mut entries = Vec::new();
        let mut items = Vec::new();
        entries.try_reserve_exact(max_items)?;
        items.try_reserve_exact(max_items)?;
        self.nodes.try_reserve(SPARE_NODES.saturating_sub(self.free_len))?;

        for treelet in [Some(first), second].into_iter().flatten() {
            debug_assert_eq!(self.node(treelet).height, TREELET_HEIGHT);
            self.detach(self.node(treelet).parent);
            self.dismantle(treelet, 0, &mut entries);
        }
        BuildItem::list(&mut items, entries.len(), &|index| entries[index as usize]);
        let middle = treelet_split_point(items.len());
        split_on_longer_axis(&mut items, middle);
        let (low, high) = items.split_at_mut(middle);
        for half in [low, high] {
            if half.is_empty() {
                continue;
            }
            arrange(half);
            let entry = |rank: u32| entries[half[rank as usize].index as usize];
            let treelet = self.pack_subtree(0..half.len(), 0, TREELET_HEIGHT, &entry);
            self.attach(self.node(treelet).summary(treelet), TREELET_PARENT_HEIGHT);
        }

        self.treelet_repacks += 1;
        if self.treelet_repacks > self.len / ITEMS_PER_TREELET_REPACK {
            self.repack_above_treelets()?;
        }
        Ok(())
    }

    /// Packs the nodes above the treelets afresh, taking each treelet as one entry. The tree must
    /// not be small, so that it has such nodes.
    fn repack_above_treelets(&mut self) -> Result<(), TryReserveError> {
        let count = self.count_treelets(self.root);
        let mut treelets = Vec::new();
        let mut items = Vec::new();
        treelets.try_reserve_exact(count)?;
        items.try_reserve_exact(count)?;

        // This frees at least as many nodes as packing will use.
        self.dismantle(self.root, TREELET_PARENT_HEIGHT, &mut treelets);
        BuildItem::list(&mut items, count, &|index| treelets[index as usize]);
        arrange(&mut items);
        let entry = |rank: u32| treelets[items[rank as usize].index as usize];
        self.root = self.pack_subtree(0..count, TREELET_PARENT_HEIGHT, height_for(count), &entry);
        self.treelet_repacks = 0;
        Ok(())
    }

    /// Returns the number of treelets under node `index`, which must be above them.
    fn count_treelets(&self, index: u32) -> usize {
        let node = self.node(index);
        debug_assert!(node.height >= TREELET_PARENT_HEIGHT);
        if node.height == TREELET_PARENT_HEIGHT {
            return node.len();
        }
        node.children[..node.len()].iter().map(|&child| self.count_treelets(child)).sum()
    }

    /// Frees node `index` and its descendants down to those of `height`, and appends the entries of
    /// those lowest ones to `entries`. The node's parent, if it has one, is not updated.
    fn dismantle(&mut self, index: u32, height: u8, entries: &mut Vec<Entry>) {
        let node = self.node(index);
        debug_assert!(node.height >= height);
        if node.height == height {
            entries.extend((0..node.len()).map(|lane| node.entry(lane)));
        } else {
            for child in node.children.into_iter().take(node.len()) {
                self.dismantle(child, height, entries);
            }
        }
        self.release(index);
    }
}

/// Returns how many of `len` items go into the first of two treelets: about half, in whole child
/// nodes. It is 0 if they should all go into one.
fn treelet_split_point(len: usize) -> usize {
    /// The most lanes that a lone treelet may fill. A fuller one would soon be split again by
    /// insertions. Empirical.
    const MAX_LANES: usize = WIDTH - 3;

    let items_per_lane = capacity(TREELET_HEIGHT - 1);
    if len <= MAX_LANES * items_per_lane {
        0
    } else {
        len.div_ceil(items_per_lane) / 2 * items_per_lane
    }
}
