//! Packs a tree from all its items at once, in O(n log n) time. This is also called bulk loading.
//!
//! There are two passes. [`arrange`] orders the items so that neighbours in the list are neighbours
//! in space. [`Tree::pack_in_order`] then puts each eight items in a leaf, each eight leaves in a
//! node, and so on up to the root.
//!
//! The simple way to order them is that of a k-d tree: split the items at the median of their
//! centres along the longer axis, and do the same with each half. Here each split is moved from the
//! median to a whole number of subtrees, so that no node straddles a split and all are full but the
//! last at each height. Twenty items are split like this:
//!
//! ```text
//! +-------------+----------+
//! |  .     .    | .     .  |
//! |           . |    .   . |      three leaves are needed, so one full leaf goes to the
//! | .    .      +----------+      left of the first split, and the other two to the right
//! |          .  | .   .  . |
//! |   .         |  .    .  |
//! |       .     | .  .   . |
//! +-------------+----------+
//! ```
//!
//! A split needs no full sort, only a selection, which takes linear time.

use super::{Entry, Tree, WIDTH};
use crate::math::{Both, Rect, heap_sort, ordered, unordered};
use alloc::vec::Vec;
use core::ops::Range;

impl Tree {
    /// Returns an empty tree that is ready to be packed with items numbered below `ids`.
    pub fn with_id_capacity(ids: usize) -> Self {
        let mut tree = Self::default();
        tree.places.extend_to(ids);
        tree
    }

    /// Replaces the contents with the items `entry(0)` to `entry(len - 1)`. Their numbers must be
    /// below `len`, or below what was given to [`Self::with_id_capacity`].
    pub fn pack(&mut self, len: usize, entry: &dyn Fn(u32) -> Entry) {
        let mut items = Vec::new();
        BuildItem::list(&mut items, len, entry);
        arrange(&mut items);
        self.pack_in_order(len, &|rank| entry(items[rank as usize].index));
    }

    /// Does as [`Self::pack`], but keeps the items in the order given. Any order gives a correct
    /// tree, but it is a fast one only if neighbours in the list are neighbours in space. This
    /// allocates nothing if the tree has been as large before.
    pub fn pack_in_order(&mut self, len: usize, entry: &dyn Fn(u32) -> Entry) {
        self.places.extend_to(len);
        self.nodes.truncate(0);
        // This only saves growing more than once, so a failure can be ignored.
        let _ = self.nodes.try_reserve(packed_node_count(len));
        self.len = len;
        self.free_len = 0;
        self.reset_degradation();
        if len > 0 {
            self.root = self.pack_subtree(0..len, 0, height_for(len), entry);
        }
    }

    /// Gives each item the box `rect(id)` and updates the nodes' boxes, but keeps the grouping. It
    /// is much cheaper than packing again when all the items move together.
    ///
    /// The tree must not have been edited since it was packed.
    pub fn refit(&mut self, rect: impl Fn(u32) -> Rect) {
        debug_assert_eq!(self.free_len, 0);
        // Packing puts parents before their children, so this order does the children first.
        for index in (0..self.nodes.len() as u32).rev() {
            for lane in 0..self.node(index).len() {
                let child = self.node(index).children[lane];
                let child_rect = if self.node(index).is_leaf() {
                    rect(child)
                } else {
                    self.node(child).bounds()
                };
                self.node_mut(index).set_rect(lane, child_rect);
            }
        }
    }

    /// Builds a subtree that holds `entry(rank)` for each of `ranks`, and returns its root's index.
    ///
    /// The entries go into nodes of height `base_height`. That is 0 if they are items, and more if
    /// they stand for subtrees that exist already. The root is `depth` above those nodes, so there
    /// must be from 1 to `capacity(depth)` entries.
    pub(super) fn pack_subtree(
        &mut self,
        ranks: Range<usize>,
        base_height: u8,
        depth: u8,
        entry: &dyn Fn(u32) -> Entry,
    ) -> u32 {
        debug_assert!(!ranks.is_empty() && ranks.len() <= capacity(depth));
        let index = self.allocate(base_height + depth);
        let entries_per_lane = capacity(depth) / WIDTH;
        for start in ranks.clone().step_by(entries_per_lane) {
            let lane_entry = if depth == 0 {
                entry(start as u32)
            } else {
                let child_ranks = start..ranks.end.min(start + entries_per_lane);
                let child = self.pack_subtree(child_ranks, base_height, depth - 1, entry);
                self.node(child).summary(child)
            };
            self.append(index, lane_entry);
        }
        index
    }
}

/// Returns the most items that fit under a node of this height.
pub(super) fn capacity(height: u8) -> usize {
    WIDTH.pow(u32::from(height) + 1)
}

/// Returns the least height whose [`capacity`] is at least `len`.
pub(super) fn height_for(len: usize) -> u8 {
    len.saturating_sub(1).max(1).ilog(WIDTH) as u8
}

/// Returns how many nodes a packed tree of `len` items has. All but the last at each height are
/// full.
pub(super) fn packed_node_count(len: usize) -> usize {
    (0..=height_for(len)).map(|height| len.div_ceil(capacity(height))).sum()
}

/// What [`arrange`] moves around in place of an [`Entry`], which is much larger.
#[derive(Clone, Copy, Debug)]
pub(super) struct BuildItem {
    /// The centre of the entry's box, as [`ordered`] bits, so that it compares as integers do.
    center: [u32; 2],
    /// The position of the entry in the caller's list, which need not be its `id`.
    pub(super) index: u32,
}

impl BuildItem {
    /// Appends one for each of `entry(0)` to `entry(len - 1)`. The caller brings the vector, so
    /// that it can reserve the memory without the risk of an abort.
    pub(super) fn list(items: &mut Vec<Self>, len: usize, entry: &dyn Fn(u32) -> Entry) {
        items.extend((0..len as u32).map(|index| {
            let center = entry(index).rect.center().to_array().both(ordered);
            Self { center, index }
        }));
    }
}

/// Orders the items so that those which will share a node, at any height, are close together.
pub(super) fn arrange(items: &mut [BuildItem]) {
    let Some(child_height) = height_for(items.len()).checked_sub(1) else {
        // They fit in one leaf, where order does not matter.
        return;
    };
    let items_per_child = capacity(child_height);
    let children = items.len().div_ceil(items_per_child);
    let middle = children / 2 * items_per_child;
    split_on_longer_axis(items, middle);
    let (low, high) = items.split_at_mut(middle);
    arrange(low);
    arrange(high);
}

/// Moves to the front the `middle` items whose centres are least along the axis on which the
/// centres range furthest. There must be more than `middle` items.
pub(super) fn split_on_longer_axis(items: &mut [BuildItem], middle: usize) {
    /// Returns the distance from the least centre to the greatest along an axis.
    #[inline(never)]
    fn extent(items: &[BuildItem], axis: usize) -> f32 {
        let centers = items.iter().map(|item| item.center[axis]);
        let (low, high) =
            centers.fold((u32::MAX, 0), |(low, high), center| (low.min(center), high.max(center)));
        unordered(high) - unordered(low)
    }
    // The key has the longer axis in its high half, and the other in its low half to break ties.
    // So a split through a row of tiles leaves two unbroken pieces of that row.
    let rotation = if extent(items, 1) > extent(items, 0) { u32::BITS } else { 0 };
    let key = |item: &BuildItem| {
        let [x, y] = item.center;
        (u64::from(x) << 32 | u64::from(y)).rotate_left(rotation)
    };
    select(items, middle, key);
}

/// Puts at index `nth` the item that a sort by `key` would put there, with no greater key before it
/// and no lesser one after it. There must be more than `nth` items.
///
/// This is quickselect, with a fallback that bounds the time (introselect). `select_nth_unstable`
/// does the same, but would add 7 KB to every program that has a polygon.
fn select(mut items: &mut [BuildItem], mut nth: usize, key: impl Fn(&BuildItem) -> u64) {
    debug_assert!(nth < items.len());
    // Twice as many rounds as perfect pivots would need.
    let max_rounds = 2 * (usize::BITS - items.len().leading_zeros());
    for _ in 0..max_rounds {
        let len = items.len();
        if len < 2 {
            return;
        }
        // The pivot is the median of three keys.
        let [a, b, c] = [len / 4, len / 2, len - 1 - len / 4].map(|index| key(&items[index]));
        let pivot = a.min(b).max(a.max(b).min(c));
        let mut front_len = partition(items, pivot, &key);
        if front_len == len {
            // The pivot is the greatest key, so that made no progress. Put its equals last instead.
            front_len = pivot.checked_sub(1).map_or(0, |below| partition(items, below, &key));
            if nth >= front_len {
                return;
            }
        }
        if nth < front_len {
            items = &mut items[..front_len];
        } else {
            items = &mut items[front_len..];
            nth -= front_len;
        }
    }
    heap_sort(items, |a, b| key(a) < key(b));
}

/// Moves the items whose keys are at most `pivot` to the front, and returns how many they are.
///
/// This is Lomuto's partition. It swaps every item, since a branch on the comparison would be
/// mispredicted half the time, and a needless swap only exchanges two items that both go last.
#[inline(never)]
fn partition(items: &mut [BuildItem], pivot: u64, key: &impl Fn(&BuildItem) -> u64) -> usize {
    let mut front_len = 0;
    for index in 0..items.len() {
        let goes_first = key(&items[index]) <= pivot;
        items.swap(front_len, index);
        front_len += usize::from(goes_first);
    }
    front_len
}

#[cfg(test)]
#[test]
fn select_agrees_with_a_sort() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let key = |item: &BuildItem| u64::from(item.center[0]);
    for len in 1..300 {
        // All keys equal, many equal, or hardly any.
        let distinct_keys = [1, 3, u32::MAX][len % 3];
        let random_item = |_| BuildItem { center: [rng.u32(..distinct_keys), 0], index: 0 };
        let mut items: Vec<_> = (0..len).map(random_item).collect();
        let nth = rng.usize(..len);
        let mut sorted: Vec<_> = items.iter().map(key).collect();
        sorted.sort_unstable();

        select(&mut items, nth, key);
        assert_eq!(key(&items[nth]), sorted[nth]);
        assert!(items[..nth].iter().all(|item| key(item) <= sorted[nth]));
        assert!(items[nth..].iter().all(|item| key(item) >= sorted[nth]));
    }
}
