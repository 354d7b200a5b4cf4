//! Packs a tree from all its items at once, in O(n log n) time. This is also called bulk loading.
//! The second half of the file uses it to pack again what edits have degraded.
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
//! A split needs no full sort, only a selection, which takes linear time. One radix sort along a
//! Hilbert curve would load a space twice as fast, but its nodes overlap, which makes every later
//! query 10% to 20% slower.

use super::overlapping::AcceptAll;
use super::{Entry, Tree, WIDTH};
use crate::math::{Both, Rect, heap_sort, ordered, unordered};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;

callback_traits! {
    /// Is called with an index into the list of items to pack, and returns that item's entry.
    pub trait EntrySource(index: u32) -> Entry;
}

impl Tree {
    /// Makes the tree ready to be packed with items numbered below `ids`.
    pub fn reserve_ids(&mut self, ids: usize) {
        self.places.extend_to(ids);
    }

    /// Replaces the contents with the items `entry(0)` to `entry(len - 1)`. Their numbers must be
    /// below `len`, or below what was given to [`Self::reserve_ids`].
    pub fn pack(&mut self, len: usize, entry: &mut dyn EntrySource) {
        let mut items = Vec::new();
        BuildItem::list(&mut items, len, entry);
        arrange(&mut items);
        self.pack_in_order(len, &mut |rank: u32| entry.call(items[rank as usize].index));
    }

    /// Does as [`Self::pack`], but keeps the items in the order given. Any order gives a correct
    /// tree, but it is a fast one only if neighbours in the list are neighbours in space. This
    /// allocates nothing if the tree has been as large before.
    pub fn pack_in_order(&mut self, len: usize, entry: &mut dyn EntrySource) {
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
        entry: &mut dyn EntrySource,
    ) -> u32 {
        debug_assert!(!ranks.is_empty() && ranks.len() <= capacity(depth));
        let index = self.allocate(base_height + depth);
        let entries_per_lane = capacity(depth) / WIDTH;
        for lane in 0..ranks.len().div_ceil(entries_per_lane) {
            let start = ranks.start + lane * entries_per_lane;
            let lane_entry = if depth == 0 {
                entry.call(start as u32)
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
    // This is `WIDTH` to the power of `height + 1`, without a loop.
    WIDTH << (WIDTH.ilog2() * u32::from(height))
}

/// Returns the least height whose [`capacity`] is at least `len`.
pub(super) fn height_for(len: usize) -> u8 {
    len.saturating_sub(1).max(1).ilog(WIDTH) as u8
}

/// Returns how many nodes a packed tree of `len` items has. All but the last at each height are
/// full.
pub(super) fn packed_node_count(len: usize) -> usize {
    // Each node holds `WIDTH` items, or `WIDTH` nodes of the height below.
    let mut at_height = len.div_ceil(WIDTH);
    let mut count = at_height;
    while at_height > 1 {
        at_height = at_height.div_ceil(WIDTH);
        count += at_height;
    }
    count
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
    pub(super) fn list(items: &mut Vec<Self>, len: usize, entry: &mut dyn EntrySource) {
        items.extend((0..len as u32).map(|index| {
            let center = entry.call(index).rect.center().to_array().both(ordered);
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
    let mut low = [u32::MAX; 2];
    let mut high = [0; 2];
    for &BuildItem { center: [x, y], .. } in &*items {
        low = [low[0].min(x), low[1].min(y)];
        high = [high[0].max(x), high[1].max(y)];
    }
    let extent = |axis: usize| unordered(high[axis]) - unordered(low[axis]);
    // The key has the longer axis in its high half, and the other in its low half to break ties.
    // So a split through a row of tiles leaves two unbroken pieces of that row.
    let rotation = if extent(1) > extent(0) { u32::BITS } else { 0 };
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

// -------------------------------------------------------------------------------------------------
// Repacking
//
// Restores a tree that edits have degraded, a bounded piece at a time.
//
// Edits keep a tree correct but make it slow: moves grow the leaves' boxes until they overlap,
// and removals leave nodes nearly empty. The simple cure is to count the damage, and to pack the
// whole tree afresh once there is enough. A small tree does just that. In a large one it would
// stall a frame, so the work is done by *treelets*: subtrees of height 2, with up to 512 items.
//
// height 3 and up              ( root )                  packed whole, now and then
//                            /    |     \
// height 2             +-----+ +-----+ +-----+
// height 1             |     | |     | |     |           treelets, packed two at a time
// height 0, leaves     +-----+ +-----+ +-----+
//
// - When an insertion splits a treelet, the two halves are packed together.
// - When enough damage has added up anywhere, the treelet of the latest edit is packed together
//   with the one that overlaps it most. So the work goes where the edits are, and items that have
//   wandered find their way to the right treelet.
// - After a number of those repacks, the nodes above the treelets are packed, which are few.
//
// A repack only buys speed. Each reserves its memory before it takes anything apart, and if that
// fails the tree stays as it is. That is why the callers here ignore the errors.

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
        let mut entry = |index: u32| match entries.get(index as usize) {
            Some(&old) => old,
            None => more[index as usize - entries.len()],
        };
        BuildItem::list(&mut items, len, &mut entry);
        arrange(&mut items);
        self.pack_in_order(len, &mut |rank| entry(items[rank as usize].index));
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
        BuildItem::list(&mut items, entries.len(), &mut |index| entries[index as usize]);
        let middle = treelet_split_point(items.len());
        split_on_longer_axis(&mut items, middle);
        let (low, high) = items.split_at_mut(middle);
        for half in [low, high] {
            if half.is_empty() {
                continue;
            }
            arrange(half);
            let mut entry = |rank: u32| entries[half[rank as usize].index as usize];
            let treelet = self.pack_subtree(0..half.len(), 0, TREELET_HEIGHT, &mut entry);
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
        BuildItem::list(&mut items, count, &mut |index| treelets[index as usize]);
        arrange(&mut items);
        let mut entry = |rank: u32| treelets[items[rank as usize].index as usize];
        self.root =
            self.pack_subtree(0..count, TREELET_PARENT_HEIGHT, height_for(count), &mut entry);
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
