//! Packs a tree from all its items at once, in n log n, by splitting at medians.

use super::node::{Entry, WIDTH};
use super::{Rect, Tree};
use crate::both::Both;
use crate::float::{heap_sort, ordered, unordered};
use alloc::vec::Vec;
use core::ops::Range;

/// What packing shuffles: the middle of an item's box, and a number that leads back to the item.
#[derive(Clone, Copy, Debug)]
pub(super) struct BuildItem {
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
    pub(super) fn packed_nodes(len: usize) -> usize {
        (0..=height_for(len)).map(|height| len.div_ceil(capacity(height))).sum()
    }

    /// Makes a node that is `levels` above those that hold the entries, whose height is `lowest`.
    pub(super) fn pack_node(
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
pub(super) fn capacity(height: u8) -> usize {
    WIDTH.pow(u32::from(height) + 1)
}

pub(super) fn height_for(len: usize) -> u8 {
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
pub(super) fn arrange(items: &mut [BuildItem]) {
    let Some(child_height) = height_for(items.len()).checked_sub(1) else { return };
    let middle = items.len().div_ceil(capacity(child_height)) / 2 * capacity(child_height);
    cut(items, middle);
    let (low, high) = items.split_at_mut(middle);
    arrange(low);
    arrange(high);
}

/// Puts the `middle` items that are least along the longer axis first.
pub(super) fn cut(items: &mut [BuildItem], middle: usize) {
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
