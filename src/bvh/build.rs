//! Packs a tree from all its items at once, in n log n, by splitting at medians.
//!
//! Repacks a tree that edits have degraded, a bounded piece at a time, so that no edit takes long.
//!
//! A block is a node two levels above the leaves, with up to 512 items. One that overflows is packed afresh. So is
//! that of the latest move or removal, with the block that overlaps it most, once enough have added up. So the
//! work goes where the edits are, and items find their way to the right block. The levels above the blocks
//! are small enough to be packed whole, and so is a small tree.

use super::overlapping::Every;
use super::{Entry, Tree, WIDTH};
use crate::math::{Both, Rect, heap_sort, ordered, unordered};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;

/// What packing shuffles: the middle of an item's box, and a number that leads back to the item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuildItem {
    /// As [`ordered`] bits.
    center: [u32; 2],
    pub index: u32,
}

impl BuildItem {
    pub fn list(items: &mut Vec<Self>, len: usize, entry: &dyn Fn(u32) -> Entry) {
        items.extend((0..len as u32).map(|index| Self {
            center: entry(index).rect.center().to_array().both(ordered),
            index,
        }));
    }
}

impl Tree {
    /// An empty tree, with room for items that are numbered below `ids`.
    pub fn for_ids(ids: usize) -> Self {
        let mut tree = Self::default();
        tree.places.lengthen(ids);
        tree
    }

    /// Replaces the contents with `entry(0)` to `entry(len - 1)`.
    pub fn pack(&mut self, len: usize, entry: &dyn Fn(u32) -> Entry) {
        let mut items = Vec::new();
        BuildItem::list(&mut items, len, entry);
        arrange(&mut items);
        self.pack_in_order(len, &|rank| entry(items[rank as usize].index));
    }

    /// The same for entries whose neighbours in the list are their neighbours in space. Allocates
    /// nothing if the tree has been as large before.
    pub fn pack_in_order(&mut self, len: usize, entry: &dyn Fn(u32) -> Entry) {
        self.places.lengthen(len);
        self.nodes.truncate(0);
        let _ = self.nodes.try_reserve(Self::packed_nodes(len));
        (self.len, self.free_len) = (len, 0);
        (self.edits, self.moves, self.stretch) = (0, 0, 0.0);
        if len > 0 {
            self.root = self.pack_node(0..len, 0, height_for(len), entry);
        }
    }

    /// How many nodes packing `len` items makes: only the last of each level is not full.
    pub(crate) fn packed_nodes(len: usize) -> usize {
        (0..=height_for(len)).map(|height| len.div_ceil(capacity(height))).sum()
    }

    /// Makes a node that is `levels` above those that hold the entries, whose height is `lowest`.
    pub(crate) fn pack_node(
        &mut self,
        ranks: Range<usize>,
        lowest: u8,
        levels: u8,
        entry: &dyn Fn(u32) -> Entry,
    ) -> u32 {
        let (index, step) = (self.allocate(lowest + levels), capacity(levels) / WIDTH);
        for start in ranks.clone().step_by(step) {
            let entry = if levels == 0 {
                entry(start as u32)
            } else {
                let child =
                    self.pack_node(start..ranks.end.min(start + step), lowest, levels - 1, entry);
                self.node(child).summary(child)
            };
            self.append(index, entry);
        }
        index
    }

    /// Gives every item of a freshly packed tree a new box, and keeps the grouping.
    pub fn refit(&mut self, rect: impl Fn(u32) -> Rect) {
        // Packing puts parents before their children.
        for index in (0..self.nodes.len() as u32).rev() {
            for lane in 0..self.node(index).len() {
                let child = self.node(index).children[lane];
                let rect = if self.node(index).is_leaf() {
                    rect(child)
                } else {
                    self.node(child).bounds()
                };
                self.node_mut(index).set_rect(lane, rect);
            }
        }
    }
}

/// The most items under a node of this height.
pub(crate) fn capacity(height: u8) -> usize {
    WIDTH.pow(u32::from(height) + 1)
}

pub(crate) fn height_for(len: usize) -> u8 {
    len.saturating_sub(1).max(1).ilog(WIDTH) as u8
}

/// Quickselect: puts the `nth` least key at `nth`, with none greater before it. That of `core` adds 7 KB
/// to every program with a polygon.
fn select(mut items: &mut [BuildItem], mut nth: usize, key: impl Fn(&BuildItem) -> u64) {
    // Bad pivots end in a sort, which bounds the time.
    for _ in 0..2 * usize::BITS - 2 * items.len().leading_zeros() {
        let len = items.len();
        if len < 2 {
            return;
        }
        let [a, b, c] = [len / 4, len / 2, len - 1 - len / 4].map(|index| key(&items[index]));
        let pivot = a.min(b).max(a.max(b).min(c));
        let mut low = partition(items, pivot, &key);
        if low == len {
            // The pivot is the greatest key, so its equals go last and are done.
            low = pivot.checked_sub(1).map_or(0, |less| partition(items, less, &key));
            if nth >= low {
                return;
            }
        }
        (items, nth) =
            if nth < low { (&mut items[..low], nth) } else { (&mut items[low..], nth - low) };
    }
    heap_sort(items, |a, b| key(a) < key(b));
}

/// Moves the keys of up to `most` to the front without branching, and counts them.
#[inline(never)]
fn partition(items: &mut [BuildItem], most: u64, key: &impl Fn(&BuildItem) -> u64) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let goes_first = key(&items[index]) <= most;
        items.swap(count, index);
        count += usize::from(goes_first);
    }
    count
}

/// Orders the items so that each run that will share a node is compact.
pub(crate) fn arrange(items: &mut [BuildItem]) {
    let Some(child_height) = height_for(items.len()).checked_sub(1) else { return };
    let middle = items.len().div_ceil(capacity(child_height)) / 2 * capacity(child_height);
    cut(items, middle);
    let (low, high) = items.split_at_mut(middle);
    arrange(low);
    arrange(high);
}

/// Puts the `middle` items that are least along the longer axis first.
pub(crate) fn cut(items: &mut [BuildItem], middle: usize) {
    #[inline(never)]
    fn spread(items: &[BuildItem], axis: usize) -> f32 {
        let along = items.iter().map(|item| item.center[axis]);
        let (low, high) = along.fold((u32::MAX, 0), |(low, high), at| (low.min(at), high.max(at)));
        unordered(high) - unordered(low)
    }
    // Ties go by the other axis, so that a cut through a row of tiles is a clean one.
    let rotation = if spread(items, 1) > spread(items, 0) { 32 } else { 0 };
    let key = |item: &BuildItem| {
        (u64::from(item.center[0]) << 32 | u64::from(item.center[1])).rotate_left(rotation)
    };
    select(items, middle, key);
}

#[cfg(test)]
#[test]
fn select_agrees_with_a_sort() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for len in 1..300 {
        let kinds = [1, 3, u32::MAX][len % 3];
        let item = |_| BuildItem { center: [rng.u32(..kinds), 0], index: 0 };
        let mut items: Vec<_> = (0..len).map(item).collect();
        let (nth, key) = (rng.usize(..len), |item: &BuildItem| u64::from(item.center[0]));
        let mut sorted: Vec<_> = items.iter().map(key).collect();
        sorted.sort_unstable();
        select(&mut items, nth, key);
        assert_eq!(key(&items[nth]), sorted[nth]);
        assert!(items[..nth].iter().all(|item| key(item) <= sorted[nth]));
        assert!(items[nth..].iter().all(|item| key(item) >= sorted[nth]));
    }
}

pub const BLOCK_HEIGHT: u8 = 2;

/// Up to this many items, the whole tree is packed at once.
const SMALL: usize = 2048;

/// The items in two typical blocks.
const TWO_BLOCKS: usize = 768;

/// The levels above the blocks are packed after one block for each this many items.
const ITEMS_PER_TURN: usize = 4096;

/// The mean stretch per item at which repacking pays.
const STRETCH_TO_REPACK: f32 = 0.015;

/// The moves per item that must share the cost of such a repacking.
const MOVES_TO_REPACK: usize = 4;

impl Tree {
    #[inline]
    pub(crate) fn is_sparse(&self) -> bool {
        self.nodes.len() - self.free_len > self.len / 3 + 2 * WIDTH
    }

    /// `halves` are those of a block that has just been split, by its nodes and so not cleanly.
    #[inline]
    pub(crate) fn repack_after_insertion(&mut self, halves: Option<[u32; 2]>) {
        if self.len <= SMALL {
            self.edits += 1;
            self.repack_if_degraded(self.root);
        } else if let Some([block, other]) = halves {
            let _ = self.repack_blocks(block, Some(other));
        }
    }

    /// `node` is where the latest edit was. Without memory to spare, the tree stays as it is.
    #[inline]
    pub(crate) fn repack_if_degraded(&mut self, node: u32) {
        let (items, edits) = if self.len <= SMALL {
            (self.len, self.len / 4 + WIDTH)
        } else {
            (TWO_BLOCKS, TWO_BLOCKS)
        };
        let is_stretched =
            self.stretch > items as f32 * STRETCH_TO_REPACK && self.moves > items * MOVES_TO_REPACK;
        if self.edits > edits || is_stretched {
            let _ = if self.len <= SMALL { self.try_repack(&[]) } else { self.repack_block(node) };
        }
    }

    /// Packs the whole tree, with some more items.
    pub fn try_repack(&mut self, more: &[Entry]) -> Result<(), TryReserveError> {
        let (len, mut entries, mut items) = (self.len + more.len(), Vec::new(), Vec::new());
        entries.try_reserve_exact(self.len)?;
        items.try_reserve_exact(len)?;
        self.nodes.try_reserve(Self::packed_nodes(len).saturating_sub(self.nodes.len()))?;
        self.places.lengthen(more.iter().map(|entry| entry.id as usize + 1).max().unwrap_or(0));
        self.root().into_iter().for_each(|root| self.dismantle(root, 0, &mut entries));
        let entry = |index: u32| {
            *entries.get(index as usize).unwrap_or_else(|| &more[index as usize - entries.len()])
        };
        BuildItem::list(&mut items, len, &entry);
        arrange(&mut items);
        self.pack_in_order(len, &|rank| entry(items[rank as usize].index));
        Ok(())
    }

    /// Makes room for items that are numbered below `ids`, at the density that insertion leaves.
    pub fn try_reserve_all(&mut self, ids: usize) -> Result<(), TryReserveError> {
        self.nodes.try_reserve((ids / 4).saturating_sub(self.nodes.len()))?;
        self.places.try_reserve(ids.saturating_sub(self.places.len()))
    }

    /// Gives back all the memory that items numbered below `ids` do not need.
    pub fn shrink_to_fit(&mut self, ids: usize) {
        let _ = self.try_repack(&[]);
        self.places.truncate(if self.len == 0 { 0 } else { ids });
        self.places.shrink_to_fit();
        self.nodes.shrink_to_fit();
    }

    #[cold]
    fn repack_block(&mut self, mut block: u32) -> Result<(), TryReserveError> {
        while self.node(block).height < BLOCK_HEIGHT {
            block = self.node(block).parent.node();
        }
        if self.node(block).height > BLOCK_HEIGHT {
            return Ok(());
        }
        (self.edits, self.moves, self.stretch) = (0, 0, 0.0);
        self.repack_blocks(block, self.most_overlapping(block))
    }

    #[cold]
    fn repack_blocks(&mut self, block: u32, other: Option<u32>) -> Result<(), TryReserveError> {
        let (most, mut entries, mut items) = (2 * capacity(BLOCK_HEIGHT), Vec::new(), Vec::new());
        entries.try_reserve_exact(most)?;
        items.try_reserve_exact(most)?;
        self.nodes.try_reserve((4 * WIDTH).saturating_sub(self.free_len))?;
        // A tree that is not small has more than two blocks, so its root stays.
        for block in [Some(block), other].into_iter().flatten() {
            self.detach(self.node(block).parent);
            self.dismantle(block, 0, &mut entries);
        }
        BuildItem::list(&mut items, entries.len(), &|index| entries[index as usize]);
        // A block that is all but full would split at the next insertion.
        let twig = capacity(BLOCK_HEIGHT - 1);
        let middle = if items.len() <= (WIDTH - 3) * twig {
            0
        } else {
            items.len().div_ceil(twig) / 2 * twig
        };
        cut(&mut items, middle);
        let (low, high) = items.split_at_mut(middle);
        for half in [low, high].into_iter().filter(|half| !half.is_empty()) {
            arrange(half);
            let packed = self.pack_node(0..half.len(), 0, BLOCK_HEIGHT, &|rank| {
                entries[half[rank as usize].index as usize]
            });
            self.attach(self.node(packed).summary(packed), BLOCK_HEIGHT + 1);
        }
        self.blocks_packed += 1;
        if self.blocks_packed > self.len / ITEMS_PER_TURN {
            self.repack_above_blocks()
        } else {
            Ok(())
        }
    }

    /// Of the first few blocks that overlap one, that with which it shares the most.
    fn most_overlapping(&self, block: u32) -> Option<u32> {
        let rect = self.node(block).bounds();
        let others =
            self.walk(rect, u64::MAX, BLOCK_HEIGHT + 1, Every).filter(|other| other.id != block);
        let shared = |other: &Entry| {
            let Rect { min, max } = rect.intersection(other.rect);
            let size = max.as_dvec2() - min.as_dvec2();
            // Blocks that only touch still count, so that sparse ones can merge.
            (size.x * size.y + size.element_sum() * size.element_sum() / 1024.0).to_bits()
        };
        others.take(32).max_by_key(shared).map(|other| other.id)
    }

    fn repack_above_blocks(&mut self) -> Result<(), TryReserveError> {
        let count = self.count_blocks(self.root);
        let (mut blocks, mut items) = (Vec::new(), Vec::new());
        blocks.try_reserve_exact(count)?;
        items.try_reserve_exact(count)?;
        self.dismantle(self.root, BLOCK_HEIGHT + 1, &mut blocks);
        BuildItem::list(&mut items, count, &|index| blocks[index as usize]);
        arrange(&mut items);
        let block = |rank: u32| blocks[items[rank as usize].index as usize];
        (self.root, self.blocks_packed) =
            (self.pack_node(0..count, BLOCK_HEIGHT + 1, height_for(count), &block), 0);
        Ok(())
    }

    fn count_blocks(&self, index: u32) -> usize {
        let node = self.node(index);
        let children = node.children[..node.len()].iter();
        if node.height == BLOCK_HEIGHT + 1 {
            node.len()
        } else {
            children.map(|&child| self.count_blocks(child)).sum()
        }
    }

    /// Frees a node and those below it down to a height, and lists the entries of the lowest.
    fn dismantle(&mut self, index: u32, height: u8, entries: &mut Vec<Entry>) {
        let node = self.node(index);
        if node.height == height {
            entries.extend((0..node.len()).map(|lane| node.entry(lane)));
        } else {
            node.children
                .into_iter()
                .take(node.len())
                .for_each(|child| self.dismantle(child, height, entries));
        }
        self.release(index);
    }
}
