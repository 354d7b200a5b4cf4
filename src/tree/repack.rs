//! Repacks a tree that edits have degraded, a bounded piece at a time, so that no edit takes long.
//!
//! A block is a node two levels above the leaves, with up to 512 items. One that overflows is packed afresh. So is
//! that of the latest move or removal, with the block that overlaps it most, once enough have added up. So the
//! work goes where the edits are, and items find their way to the right block. The levels above the blocks
//! are small enough to be packed whole, and so is a small tree.

use super::build::{BuildItem, arrange, capacity, cut, height_for};
use super::node::{Entry, WIDTH};
use super::overlapping::Every;
use super::{Rect, Tree};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;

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
    pub(super) fn is_sparse(&self) -> bool {
        self.nodes.len() - self.free_len > self.len / 3 + 2 * WIDTH
    }

    /// `halves` are those of a block that has just been split, by its nodes and so not cleanly.
    #[inline]
    pub(super) fn repack_after_insertion(&mut self, halves: Option<[u32; 2]>) {
        if self.len <= SMALL {
            self.edits += 1;
            self.repack_if_degraded(self.root);
        } else if let Some([block, other]) = halves {
            let _ = self.repack_blocks(block, Some(other));
        }
    }

    /// `node` is where the latest edit was. Without memory to spare, the tree stays as it is.
    #[inline]
    pub(super) fn repack_if_degraded(&mut self, node: u32) {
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
