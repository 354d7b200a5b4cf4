//! Inserts, moves and removes items, and repacks the tree when that has degraded it.

use super::node::{Entry, Node, Place, WIDTH};
use super::{Rect, Tree};
use crate::float::{compare, insertion_sort, saturate};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;

/// A search keeps a byte for each level in a `u128`. A packed tree has at most 10 levels, and
/// each further one takes three times the insertions of the last, so this is a backstop.
const MAX_HEIGHT: u8 = 14;

/// A split leaves at least this many entries on each side.
const MIN_FILL: usize = 3;

/// A leaf that an item has left grows enough for this many more steps like it.
const STEPS_AHEAD: f32 = 3.0;

/// An item that would stretch its leaf by more than this share looks for another one.
const MAX_STRETCH: f32 = 0.5;

/// The mean stretch per item at which repacking pays.
const STRETCH_TO_REPACK: f32 = 0.015;

/// The moves per item that must share the cost of such a repacking.
const MOVES_TO_REPACK: usize = 4;

/// Reserves room for `more`. Growing by a quarter rather than doubling bounds the memory per item.
pub fn try_grow<T>(list: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    let fits = list.capacity() - list.len() >= more;
    if fits { Ok(()) } else { list.try_reserve_exact(more + list.len() / 4) }
}

impl Tree {
    /// Makes sure that inserting item `id` will not run out of memory.
    pub fn try_reserve(&mut self, id: u32) -> Result<(), TryReserveError> {
        let levels = self.root().map_or(0, |root| usize::from(self.node(root).height) + 1);
        try_grow(&mut self.nodes, (levels + 1).saturating_sub(self.free_len))?;
        let missing = (id as usize + 1).saturating_sub(self.places.len());
        try_grow(&mut self.places, missing)
    }

    pub fn insert(&mut self, entry: Entry) {
        // If this fails, the growth below is the ordinary kind, which aborts.
        let _ = self.try_reserve(entry.id);
        if self.places.len() <= entry.id as usize {
            self.places.resize(entry.id as usize + 1, Place::default());
        }
        if self.len == 0 {
            self.root = self.allocate(0);
        }
        self.len += 1;
        let mut index = self.root;
        while !self.node(index).is_leaf() {
            let node = self.node_mut(index);
            let lane = cheapest_lane(node, entry.rect);
            node.set_rect(lane, node.rect(lane).union(entry.rect));
            node.layers[lane] |= entry.layers;
            index = node.children[lane];
        }
        self.add(index, entry);
        self.repack_if_degraded();
    }

    /// Removes an item that is in the tree.
    pub fn remove(&mut self, id: u32) {
        let mut place = self.places[id as usize];
        self.len -= 1;
        loop {
            let index = place.node();
            let node = self.node_mut(index);
            node.len -= 1;
            let (remaining, last, parent) = (node.len(), node.entry(node.len()), node.parent);
            if place.lane() < remaining {
                self.put(place, last);
            }
            if remaining > 0 {
                self.summarize_upwards(index);
                break;
            }
            self.release(index);
            if index == self.root {
                break;
            }
            place = parent;
        }
        self.repack_if_degraded();
    }

    pub fn set_layers(&mut self, id: u32, layers: u64) {
        let place = self.places[id as usize];
        self.node_mut(place.node()).layers[place.lane()] = layers;
        self.summarize_upwards(place.node());
    }

    /// Gives an item that is in the tree a new box.
    #[inline]
    pub fn update(&mut self, id: u32, rect: Rect) {
        self.moves = self.moves.saturating_add(1);
        let place = self.places[id as usize];
        let leaf = self.node_mut(place.node());
        let (before, parent) = (leaf.rect(place.lane()), leaf.parent);
        leaf.set_rect(place.lane(), rect);
        if place.node() != self.root && !self.node(parent.node()).rect(parent.lane()).contains(rect)
        {
            self.follow(place, before);
        }
    }

    /// Deals with an item that has moved out of its leaf's box.
    fn follow(&mut self, place: Place, before: Rect) {
        let leaf = self.node(place.node());
        let (entry, parent) = (leaf.entry(place.lane()), leaf.parent);
        let step = saturate((entry.rect.center() - before.center()) * STEPS_AHEAD);
        let ahead =
            Rect { min: saturate(entry.rect.min + step), max: saturate(entry.rect.max + step) };
        let grown = leaf.summary(place.node()).rect.union(ahead);
        let stretch =
            grown.perimeter() / self.node(parent.node()).rect(parent.lane()).perimeter() - 1.0;
        if stretch <= MAX_STRETCH {
            self.stretch += stretch;
            self.node_mut(parent.node()).set_rect(parent.lane(), grown);
            self.summarize_upwards(parent.node());
            self.repack_if_degraded();
        } else {
            self.remove(entry.id);
            self.insert(entry);
        }
    }

    /// Brings the ancestors of a changed node up to date.
    fn summarize_upwards(&mut self, mut index: u32) {
        while index != self.root {
            let (summary, parent) = (self.node(index).summary(index), self.node(index).parent);
            let node = self.node_mut(parent.node());
            if node.rect(parent.lane()) == summary.rect
                && node.layers[parent.lane()] == summary.layers
            {
                return;
            }
            node.set(parent.lane(), summary);
            index = parent.node();
        }
    }

    /// Adds an entry to a node whose ancestors already cover it, splitting full nodes upwards.
    fn add(&mut self, mut index: u32, mut entry: Entry) {
        while self.node(index).len() == WIDTH {
            let node = self.node_mut(index);
            let mut entries: [Entry; WIDTH + 1] =
                core::array::from_fn(|lane| if lane < WIDTH { node.entry(lane) } else { entry });
            let (height, cut) = (node.height, arrange_for_split(&mut entries));
            node.len = 0;
            let sibling = self.allocate(height);
            for (rank, entry) in entries.into_iter().enumerate() {
                self.append(if rank < cut { index } else { sibling }, entry);
            }
            let kept = self.node(index).summary(index);
            if index == self.root {
                self.root = self.allocate(height + 1);
                self.append(self.root, kept);
            } else {
                self.put(self.node(index).parent, kept);
            }
            (index, entry) = (self.node(index).parent.node(), self.node(sibling).summary(sibling));
        }
        self.append(index, entry);
    }

    /// Each cause takes a number of edits in proportion to the size, so the cost per edit is log n.
    fn repack_if_degraded(&mut self) {
        let too_tall = self.root().is_some_and(|root| self.node(root).height >= MAX_HEIGHT);
        let grown = self.len > self.packed_len + self.packed_len / 4 + WIDTH;
        let sparse = self.nodes.len() - self.free_len > self.len / 4 + 2 * WIDTH;
        let stretched = self.stretch > self.len as f32 * STRETCH_TO_REPACK
            && self.moves > self.len * MOVES_TO_REPACK;
        if !(too_tall || grown || sparse || stretched) {
            return;
        }
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        let more_nodes = Self::packed_nodes(self.len).saturating_sub(self.nodes.len());
        let has_room = entries.try_reserve_exact(self.len).is_ok()
            && items.try_reserve_exact(self.len).is_ok()
            && self.nodes.try_reserve_exact(more_nodes).is_ok();
        if has_room || too_tall {
            let leaves = self.nodes.iter().filter(|node| node.is_leaf());
            entries.extend(leaves.flat_map(|leaf| (0..leaf.len()).map(|lane| leaf.entry(lane))));
            self.pack_with(items, entries.len(), &|index| entries[index as usize]);
        }
    }
}

/// The child that would grow least by taking `rect`, and among equals the smallest.
fn cheapest_lane(node: &Node, rect: Rect) -> usize {
    let cost = |lane: usize| {
        let (before, after) =
            (node.rect(lane).perimeter(), node.rect(lane).union(rect).perimeter());
        u64::from((after - before).to_bits()) << 32 | u64::from(before.to_bits())
    };
    (0..node.len()).min_by_key(|&lane| cost(lane)).unwrap_or(0)
}

/// Sorts along the better axis, and returns the cut that leaves the two smallest boxes.
fn arrange_for_split(entries: &mut [Entry; WIDTH + 1]) -> usize {
    let perimeter =
        |part: &[Entry]| part.iter().fold(part[0].rect, |all, e| all.union(e.rect)).perimeter();
    let mut best = (f32::INFINITY, *entries, MIN_FILL);
    for axis in 0..2 {
        insertion_sort(entries, |a, b| {
            compare(a.rect.center()[axis], b.rect.center()[axis]).then(a.id.cmp(&b.id)).is_lt()
        });
        for cut in MIN_FILL..=entries.len() - MIN_FILL {
            let cost = perimeter(&entries[..cut]) + perimeter(&entries[cut..]);
            if cost < best.0 {
                best = (cost, *entries, cut);
            }
        }
    }
    *entries = best.1;
    best.2
}
