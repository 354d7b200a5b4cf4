//! Inserts, moves and removes single items.
//!
//! The simple algorithms are those of an R-tree. To insert, go down from the root into whichever
//! child's box would grow least, and add the item to the leaf there. A node that overflows is split
//! in two, which adds an entry to its parent, and so on up. To move an item, remove it and insert
//! it again. These are the departures:
//!
//! - A box is measured by its perimeter, since its area is zero if it is flat.
//! - The greedy descent often ends in a poor subtree, so near the root it backtracks a little.
//! - A node is split at the best point in the order along one axis, much as in the R*-tree.
//! - A removal frees a node only once it is empty. Repacking, in `build`, deals with the sparse
//!   ones.
//! - An item that moves stays in its leaf if it can. The box that the parent holds for the leaf is
//!   grown ahead of the item, so that its next few moves write nothing but its own box.
//!
//! ```text
//! +------------------+- - - - - - - - - -+
//! |  [ ]    [ ]      |                   :      a leaf's box, grown to hold item a where it
//! |     [ ]      a -->[a]  .    .    [ ] :      will be after three more moves like the last
//! +------------------+- - - - - - - - - -+
//! ```
//!
//! Repacking also treats a large tree as a set of *treelets*, the subtrees of [`TREELET_HEIGHT`],
//! and must be told when one of those is split.

use super::build::TREELET_HEIGHT;
use super::{Entry, Node, Place, Tree, WIDTH};
use crate::math::{Rect, ordered, saturate};
use alloc::collections::TryReserveError;
use glam::Vec4;

/// A split leaves at least this many entries on each side. It is about the 40% of a node that the
/// R*-tree uses.
const MIN_FILL: usize = 3;

/// How much a child's perimeter counts against it, beside its growth: just enough to settle a tie.
const SIZE_WEIGHT: f32 = 1.0 / 4096.0;

/// How many subtrees an insertion may look into besides the most promising ones. Empirical.
const MAX_DETOURS: u32 = 8;

/// When an item moves out of its leaf's box, the box grows enough for this many more moves like
/// that one. Empirical.
const MOVES_AHEAD: f32 = 3.0;

/// An item whose move would grow its leaf's perimeter by more than this fraction is inserted
/// afresh instead. Empirical.
const MAX_LEAF_GROWTH: f32 = 0.5;

impl Tree {
    /// Makes room to insert item `id`, so that doing so will not run out of memory.
    #[inline]
    pub fn try_reserve(&mut self, id: u32) -> Result<(), TryReserveError> {
        // At worst each node on the path to the leaf is split, and a new root is added.
        let path_len = self.root().map_or(0, |root| usize::from(self.node(root).height) + 1);
        self.nodes.try_reserve((path_len + 1).saturating_sub(self.free_len))?;
        self.places.try_reserve((id as usize + 1).saturating_sub(self.places.len()))
    }

    /// Makes room for all the items that are numbered below `ids`. The number of nodes that they
    /// will need is an estimate.
    pub fn try_reserve_all(&mut self, ids: usize) -> Result<(), TryReserveError> {
        /// The items for each node in a tree that insertions have built. Empirical.
        const ITEMS_PER_NODE: usize = 4;

        self.nodes.try_reserve((ids / ITEMS_PER_NODE).saturating_sub(self.nodes.len()))?;
        self.places.try_reserve(ids.saturating_sub(self.places.len()))
    }

    /// Adds an item. Its box must be finite, and its number must not be in the tree already.
    pub fn insert(&mut self, entry: Entry) {
        debug_assert!(entry.rect.min.is_finite() && entry.rect.max.is_finite());
        debug_assert!(!self.has_item(entry.id));
        self.places.extend_to(entry.id as usize + 1);
        if self.len == 0 {
            self.root = self.allocate(0);
        }
        self.len += 1;
        let split_treelet = self.attach(entry, 0);
        self.repack_after_insertion(split_treelet);
    }

    /// Removes item `id`, which must be in the tree.
    pub fn remove(&mut self, id: u32) {
        debug_assert!(self.has_item(id));
        self.len -= 1;
        let lowest_survivor = self.detach(self.places[id]);
        self.edits += usize::from(self.is_sparse());
        if let Some(node) = lowest_survivor {
            self.repack_if_degraded(node);
        }
    }

    /// Gives item `id`, which must be in the tree, a new finite box.
    #[inline]
    pub fn update(&mut self, id: u32, rect: Rect) {
        debug_assert!(self.has_item(id));
        self.moves = self.moves.saturating_add(1);
        let place = self.places[id];
        let leaf = self.node_mut(place.node());
        let old_rect = leaf.rect(place.lane());
        let parent = leaf.parent;
        leaf.set_rect(place.lane(), rect);
        let is_still_covered = place.node() == self.root
            || self.node(parent.node()).rect(parent.lane()).contains(rect);
        if !is_still_covered {
            self.grow_leaf_or_reinsert(place, old_rect);
        }
    }

    /// Gives item `id`, which must be in the tree, a new set of layers.
    pub fn set_layers(&mut self, id: u32, layers: u64) {
        debug_assert!(self.has_item(id));
        let place = self.places[id];
        let leaf = self.node_mut(place.node());
        leaf.set(place.lane(), Entry { layers, ..leaf.entry(place.lane()) });
        self.refit_ancestors(place.node());
    }

    /// Mends the tree after the item at `place` has moved from `old_rect` to outside the box that
    /// the parent holds for its leaf. The leaf has the item's new box already, and is not the root.
    fn grow_leaf_or_reinsert(&mut self, place: Place, old_rect: Rect) {
        debug_assert_ne!(place.node(), self.root);
        let leaf = self.node(place.node());
        let entry = leaf.entry(place.lane());
        let parent = leaf.parent;

        let lead = saturate((entry.rect.center() - old_rect.center()) * MOVES_AHEAD);
        let predicted =
            Rect { min: saturate(entry.rect.min + lead), max: saturate(entry.rect.max + lead) };
        let new_leaf_rect = leaf.bounds().union(predicted);
        let old_leaf_rect = self.node(parent.node()).rect(parent.lane());
        // This is negative if the old box had much slack, and infinite or NaN if it was a point.
        let growth = new_leaf_rect.perimeter() / old_leaf_rect.perimeter() - 1.0;
        if growth <= MAX_LEAF_GROWTH {
            self.leaf_growth += growth;
            self.node_mut(parent.node()).set_rect(parent.lane(), new_leaf_rect);
            self.refit_ancestors(parent.node());
            self.repack_if_degraded(place.node());
        } else {
            self.remove(entry.id);
            self.insert(entry);
        }
    }

    /// Adds an entry to the node of `height` that suits it best: an item to a leaf, or a subtree to
    /// a node one higher than its root. The tree's root must be at least that high. It does not
    /// count the items.
    ///
    /// If this splits a treelet, it returns the indices of the two halves.
    pub(super) fn attach(&mut self, entry: Entry, height: u8) -> Option<[u32; 2]> {
        debug_assert!(self.node(self.root).height >= height);
        let index = self.choose_node(entry.rect, height);
        self.grow_ancestors(index, entry);
        self.append_or_split(index, entry)
    }

    /// Returns the node of `height` that should take a new entry with the box `rect`.
    #[inline(always)]
    fn choose_node(&self, rect: Rect, height: u8) -> u32 {
        // Treelets that grow into each other make every search slow, so choose one with care.
        let mut choice =
            SubtreeChoice { node: self.root, growth: f32::INFINITY, detours_left: MAX_DETOURS };
        self.find_least_growth(self.root, rect, height.max(TREELET_HEIGHT), &mut choice);
        // Within a treelet a poor choice costs little, and the next repack undoes it.
        let mut index = choice.node;
        while self.node(index).height > height {
            let node = self.node(index);
            index = node.children[LaneCosts::of(node, rect).cheapest];
        }
        index
    }

    /// Looks below node `index` for the node of `height` whose box would grow least by taking in
    /// `rect`, and notes it in `best` if it beats what is there.
    ///
    /// This is branch and bound: a node grows at least as much as its parent, so a child that grows
    /// as much as `best` has nothing better below it. The cheapest child is tried first. To go into
    /// any other is a detour, and those are rationed.
    fn find_least_growth(&self, index: u32, rect: Rect, height: u8, best: &mut SubtreeChoice) {
        let node = self.node(index);
        if node.height <= height {
            return;
        }
        let LaneCosts { cheapest, growths } = LaneCosts::of(node, rect);
        let others = (0..node.len()).filter(|&lane| lane != cheapest);
        for lane in core::iter::once(cheapest).chain(others) {
            let is_detour = lane != cheapest;
            if best.growth == 0.0 || (is_detour && best.detours_left == 0) {
                return;
            }
            if growths[lane] >= best.growth {
                continue;
            }
            if node.height == height + 1 {
                best.growth = growths[lane];
                best.node = node.children[lane];
            } else {
                best.detours_left -= u32::from(is_detour);
                self.find_least_growth(node.children[lane], rect, height, best);
            }
        }
    }

    /// Grows the boxes and layers on the path from node `index` to the root, to cover an entry that
    /// is about to be added to that node.
    #[inline(always)]
    fn grow_ancestors(&mut self, mut index: u32, entry: Entry) {
        while index != self.root {
            let place = self.node(index).parent;
            let parent = self.node_mut(place.node());
            let lane = place.lane();
            if parent.rect(lane).contains(entry.rect) && entry.layers & !parent.layers[lane] == 0 {
                // This lane covers the entry already, and so do all those above it.
                return;
            }
            parent.set_rect(lane, parent.rect(lane).union(entry.rect));
            parent.layers[lane] |= entry.layers;
            index = place.node();
        }
    }

    /// Adds an entry to node `index`, whose ancestors must cover it already. A full node is split,
    /// and its new sibling is added to the parent in the same way.
    ///
    /// If this splits a treelet, it returns the indices of the two halves.
    fn append_or_split(&mut self, mut index: u32, mut entry: Entry) -> Option<[u32; 2]> {
        let mut split_treelet = None;
        while self.node(index).len() == WIDTH {
            let sibling = self.split(index, entry);
            if self.node(index).height == TREELET_HEIGHT {
                split_treelet = Some([index, sibling]);
            }
            entry = self.node(sibling).summary(sibling);
            index = self.node(index).parent.node();
        }
        self.append(index, entry);
        split_treelet
    }

    /// Shares the entries of the full node `index`, and one `extra`, between that node and a new
    /// sibling. It returns the sibling, which the caller must add to the node's parent. If the node
    /// was the root, it gets a new root for a parent.
    #[inline(never)]
    fn split(&mut self, index: u32, extra: Entry) -> u32 {
        let node = self.node_mut(index);
        let height = node.height;
        let mut entries: [Entry; WIDTH + 1] =
            core::array::from_fn(|lane| if lane < WIDTH { node.entry(lane) } else { extra });
        let first_len = arrange_for_split(&mut entries);
        node.len = 0;
        let sibling = self.allocate(height);
        for (rank, entry) in entries.into_iter().enumerate() {
            self.append(if rank < first_len { index } else { sibling }, entry);
        }

        let summary = self.node(index).summary(index);
        if index == self.root {
            self.root = self.allocate(height + 1);
            self.append(self.root, summary);
        } else {
            self.put(self.node(index).parent, summary);
        }
        sibling
    }

    /// Takes the entry at `place` out of its node, frees each ancestor that this leaves empty, and
    /// refits the rest. It does not count the items, or free a subtree that the entry stands for.
    ///
    /// It returns the lowest of those nodes that is left, or `None` if even the root was freed.
    pub(super) fn detach(&mut self, mut place: Place) -> Option<u32> {
        loop {
            let index = place.node();
            let node = self.node_mut(index);
            node.len -= 1;
            let remaining = node.len();
            let last = node.entry(remaining);
            let parent = node.parent;
            // The last entry fills the hole, so that the lanes in use are still the first ones.
            if place.lane() < remaining {
                self.put(place, last);
            }
            if remaining > 0 {
                self.node_mut(index).refresh_common_layers();
                self.refit_ancestors(index);
                return Some(index);
            }
            self.release(index);
            if index == self.root {
                return None;
            }
            place = parent;
        }
    }

    /// Recomputes the boxes and layers on the path from node `index`, which has changed, to the
    /// root. Unlike [`Self::grow_ancestors`], this can shrink them. It stops where nothing changes.
    fn refit_ancestors(&mut self, mut index: u32) {
        while index != self.root {
            let summary = self.node(index).summary(index);
            let place = self.node(index).parent;
            let parent = self.node_mut(place.node());
            let has_same_layers = parent.layers[place.lane()] == summary.layers;
            if has_same_layers && parent.rect(place.lane()) == summary.rect {
                return;
            }
            parent.set(place.lane(), summary);
            if !has_same_layers {
                parent.refresh_common_layers();
            }
            index = place.node();
        }
    }
}

/// The state of [`Tree::find_least_growth`].
struct SubtreeChoice {
    /// The best node so far.
    node: u32,
    /// How much its perimeter would grow.
    growth: f32,
    /// What is left of [`MAX_DETOURS`].
    detours_left: u32,
}

/// What it would cost each lane of a node to take in one more box.
struct LaneCosts {
    /// The lane in use whose perimeter would grow least, and of those the smallest.
    cheapest: usize,
    /// How much each lane's perimeter would grow. Meaningless for a lane that is not in use.
    growths: [f32; WIDTH],
}

impl LaneCosts {
    /// Measures all the lanes of a node against `rect`, without a branch on any of them.
    #[inline]
    fn of(node: &Node, rect: Rect) -> Self {
        /// The bits of a cost without its sign, and without the lowest three, which hold a lane.
        const COST_BITS: u32 = 0x7fff_fff8;

        // `Rect::perimeter` for four boxes. It is scaled down so that it cannot overflow.
        let perimeter = |min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4| {
            (max_x * 0.125 - min_x * 0.125) + (max_y * 0.125 - min_y * 0.125)
        };
        let [min_x, min_y, max_x, max_y] =
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(Vec4::splat);
        let mut costs = [0.0; WIDTH];
        let mut growths = [0.0; WIDTH];
        for half in 0..2 {
            let quad = node.quad(half);
            let before = perimeter(quad.min_x, quad.min_y, quad.max_x, quad.max_y);
            let after = perimeter(
                quad.min_x.min(min_x),
                quad.min_y.min(min_y),
                quad.max_x.max(max_x),
                quad.max_y.max(max_y),
            );
            let growth = after - before;
            growth.write_to_slice(&mut growths[4 * half..]);
            (growth + before * SIZE_WEIGHT).write_to_slice(&mut costs[4 * half..]);
        }
        // Costs are not negative, so they sort as their bits do. With the lane in the low bits of
        // each, one integer minimum finds both the least cost and its lane.
        let key = |lane: usize| {
            if lane < node.len() {
                costs[lane].to_bits() & COST_BITS | lane as u32
            } else {
                u32::MAX
            }
        };
        let least_key = (0..WIDTH).map(key).fold(u32::MAX, u32::min);
        Self { cheapest: least_key as usize % WIDTH, growths }
    }
}

/// Orders the entries of a node that overflows, and returns how many of the first should stay in
/// it.
///
/// It tries each axis, and each split of the order along it that leaves [`MIN_FILL`] entries on
/// both sides. The one whose two boxes have the least perimeter in all wins.
fn arrange_for_split(entries: &mut [Entry; WIDTH + 1]) -> usize {
    let mut best_cost = f32::INFINITY;
    let mut best_order = [0; WIDTH + 1];
    let mut best_first_len = MIN_FILL;
    for axis in 0..2 {
        let order = order_along(entries, axis);
        // The box around the entries up to each rank, and around those from each rank on. Only the
        // ranks at which a split may fall are completed.
        let mut up_to = order.map(|index| entries[index].rect);
        let mut from = order.map(|index| entries[index].rect);
        for rank in 1..=WIDTH - MIN_FILL {
            up_to[rank] = up_to[rank].union(up_to[rank - 1]);
            from[WIDTH - rank] = from[WIDTH - rank].union(from[WIDTH + 1 - rank]);
        }
        for first_len in MIN_FILL..=entries.len() - MIN_FILL {
            let cost = up_to[first_len - 1].perimeter() + from[first_len].perimeter();
            if cost < best_cost {
                best_cost = cost;
                best_order = order;
                best_first_len = first_len;
            }
        }
    }
    *entries = best_order.map(|index| entries[index]);
    best_first_len
}

/// Returns the indices of the entries, in the order of their centres along an axis. Centres that
/// are within a few float steps of each other may come in the order of their indices.
#[inline(always)]
fn order_along(entries: &[Entry; WIDTH + 1], axis: usize) -> [usize; WIDTH + 1] {
    /// The low bits of a key, which hold the entry's index so that no two keys are equal.
    const INDEX_BITS: u32 = 0b1111;

    let keys: [u32; WIDTH + 1] = core::array::from_fn(|index| {
        ordered(entries[index].rect.center()[axis]) & !INDEX_BITS | index as u32
    });
    // A key's rank is the number of lesser keys. Counting those takes no branch, unlike a sort.
    let mut order = [0; WIDTH + 1];
    for (index, key) in keys.iter().enumerate() {
        let rank = keys.iter().filter(|&other| other < key).count();
        order[rank] = index;
    }
    order
}
