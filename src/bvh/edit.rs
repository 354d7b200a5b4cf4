//! Inserts, moves and removes items.

use super::build::BLOCK_HEIGHT;
use super::{Entry, Node, Place, Tree, WIDTH};
use crate::math::{Rect, ordered, saturate};
use alloc::collections::TryReserveError;
use glam::Vec4;

/// A split leaves at least this many entries on each side.
const MIN_FILL: usize = 3;

/// How much a child's size counts against it beside its growth: just enough to settle a tie.
const SIZE_WEIGHT: f32 = 1.0 / 4096.0;

/// A leaf that an item has left grows enough for this many more steps like it.
const STEPS_AHEAD: f32 = 3.0;

/// An item that would stretch its leaf by more than this share looks for another one.
const MAX_STRETCH: f32 = 0.5;

/// How many other branches an insertion tries, besides the most promising.
const MAX_DETOUR: u32 = 8;

struct Choice {
    growth: f32,
    node: u32,
    steps_left: u32,
}

impl Tree {
    /// Makes sure that inserting item `id` will not run out of memory.
    #[inline]
    pub fn try_reserve(&mut self, id: u32) -> Result<(), TryReserveError> {
        let levels = self.root().map_or(0, |root| usize::from(self.node(root).height) + 1);
        self.nodes.try_reserve((levels + 1).saturating_sub(self.free_len))?;
        self.places.try_reserve((id as usize + 1).saturating_sub(self.places.len()))
    }

    pub fn insert(&mut self, entry: Entry) {
        self.places.lengthen(entry.id as usize + 1);
        if self.len == 0 {
            self.root = self.allocate(0);
        }
        self.len += 1;
        let halves = self.attach(entry, 0);
        self.repack_after_insertion(halves);
    }

    /// Adds an entry to the best node of a height. If that splits a block, returns its halves.
    pub(crate) fn attach(&mut self, entry: Entry, height: u8) -> Option<[u32; 2]> {
        let mut best = Choice { growth: f32::INFINITY, node: self.root, steps_left: MAX_DETOUR };
        self.choose(self.root, entry.rect, height.max(BLOCK_HEIGHT), &mut best);
        let mut index = best.node;
        while self.node(index).height > height {
            let node = self.node(index);
            index = node.children[cheapest_lane(node, entry.rect).0];
        }
        let mut below = index;
        while below != self.root {
            let place = self.node(below).parent;
            let (parent, lane) = (self.node_mut(place.node()), place.lane());
            if parent.rect(lane).contains(entry.rect) && entry.layers & !parent.layers[lane] == 0 {
                break;
            }
            parent.set_rect(lane, parent.rect(lane).union(entry.rect));
            parent.layers[lane] |= entry.layers;
            below = place.node();
        }
        self.add(index, entry)
    }

    /// Looks for the node of a height that would grow least. The best child alone often leads to a poor one,
    /// and blocks that grow into each other make every search slow. No node grows less than its parent.
    fn choose(&self, index: u32, rect: Rect, height: u8, best: &mut Choice) {
        let node = self.node(index);
        if node.height <= height {
            return;
        }
        let (first, growths) = cheapest_lane(node, rect);
        for lane in core::iter::once(first).chain((0..node.len()).filter(|&lane| lane != first)) {
            if best.growth == 0.0 || lane != first && best.steps_left == 0 {
                return;
            } else if growths[lane] >= best.growth {
                continue;
            } else if node.height == height + 1 {
                (best.growth, best.node) = (growths[lane], node.children[lane]);
            } else {
                best.steps_left -= u32::from(lane != first);
                self.choose(node.children[lane], rect, height, best);
            }
        }
    }

    /// Removes an item that is in the tree.
    pub fn remove(&mut self, id: u32) {
        self.len -= 1;
        let survivor = self.detach(self.places[id]);
        self.edits += usize::from(self.is_sparse());
        survivor.into_iter().for_each(|node| self.repack_if_degraded(node));
    }

    /// Takes an entry out of its node, and any node that this empties out of its parent. Returns the lowest
    /// one that is left.
    pub(crate) fn detach(&mut self, mut place: Place) -> Option<u32> {
        loop {
            let index = place.node();
            let node = self.node_mut(index);
            node.len -= 1;
            let (remaining, last, parent) = (node.len(), node.entry(node.len()), node.parent);
            if place.lane() < remaining {
                self.put(place, last);
            }
            if remaining > 0 {
                self.node_mut(index).note_layers();
                self.summarize_upwards(index);
                return Some(index);
            }
            self.release(index);
            if index == self.root {
                return None;
            }
            place = parent;
        }
    }

    pub fn set_layers(&mut self, id: u32, layers: u64) {
        let place = self.places[id];
        let leaf = self.node_mut(place.node());
        leaf.set(place.lane(), Entry { layers, ..leaf.entry(place.lane()) });
        self.summarize_upwards(place.node());
    }

    /// Gives an item that is in the tree a new box.
    #[inline]
    pub fn update(&mut self, id: u32, rect: Rect) {
        self.moves = self.moves.saturating_add(1);
        let place = self.places[id];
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
        let grown = leaf.bounds().union(ahead);
        let stretch =
            grown.perimeter() / self.node(parent.node()).rect(parent.lane()).perimeter() - 1.0;
        if stretch <= MAX_STRETCH {
            self.stretch += stretch;
            self.node_mut(parent.node()).set_rect(parent.lane(), grown);
            self.summarize_upwards(parent.node());
            self.repack_if_degraded(place.node());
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
            let has_same_layers = node.layers[parent.lane()] == summary.layers;
            if has_same_layers && node.rect(parent.lane()) == summary.rect {
                return;
            }
            node.set(parent.lane(), summary);
            if !has_same_layers {
                node.note_layers();
            }
            index = parent.node();
        }
    }

    /// Adds an entry to a node whose ancestors already cover it, splitting full nodes upwards.
    fn add(&mut self, mut index: u32, mut entry: Entry) -> Option<[u32; 2]> {
        let mut halves = None;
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
            halves = if height == BLOCK_HEIGHT { Some([index, sibling]) } else { halves };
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
        halves
    }
}

/// The child that would grow least by taking `rect`, and among equals the smallest. With it comes how
/// much each would grow.
#[inline]
fn cheapest_lane(node: &Node, rect: Rect) -> (usize, [f32; WIDTH]) {
    // As `Rect::perimeter`.
    let perimeter = |min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4| {
        (max_x * 0.125 - min_x * 0.125) + (max_y * 0.125 - min_y * 0.125)
    };
    let [min_x, min_y, max_x, max_y] =
        [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(Vec4::splat);
    let (mut costs, mut growths) = ([0.0; WIDTH], [0.0; WIDTH]);
    for half in 0..2 {
        let quad = node.quad(half);
        let before = perimeter(quad.min_x, quad.min_y, quad.max_x, quad.max_y);
        let after = perimeter(
            quad.min_x.min(min_x),
            quad.min_y.min(min_y),
            quad.max_x.max(max_x),
            quad.max_y.max(max_y),
        );
        (after - before).write_to_slice(&mut growths[4 * half..]);
        ((after - before) + before * SIZE_WEIGHT).write_to_slice(&mut costs[4 * half..]);
    }
    // Costs are not negative, so they sort as their bits do, and the lowest three can carry the lane.
    let key = |lane: usize| {
        if lane < node.len() { costs[lane].to_bits() & 0x7fff_fff8 | lane as u32 } else { u32::MAX }
    };
    ((0..WIDTH).map(key).fold(u32::MAX, u32::min) as usize % WIDTH, growths)
}

/// Sorts along the better axis, and returns the cut that leaves the two smallest boxes.
fn arrange_for_split(entries: &mut [Entry; WIDTH + 1]) -> usize {
    let mut best = (f32::INFINITY, [0; WIDTH + 1], MIN_FILL);
    for axis in 0..2 {
        // Each key's rank is the number of lesser ones, which takes no branch to count.
        let keys: [u32; WIDTH + 1] =
            core::array::from_fn(|at| ordered(entries[at].rect.center()[axis]) & !15 | at as u32);
        let mut order = [0; WIDTH + 1];
        for (at, key) in keys.iter().enumerate() {
            order[keys.iter().filter(|&other| other < key).count()] = at;
        }
        let (mut up_to, mut from) =
            (order.map(|at| entries[at].rect), order.map(|at| entries[at].rect));
        for rank in 1..=WIDTH - MIN_FILL {
            up_to[rank] = up_to[rank].union(up_to[rank - 1]);
            from[WIDTH - rank] = from[WIDTH - rank].union(from[WIDTH + 1 - rank]);
        }
        for cut in MIN_FILL..=entries.len() - MIN_FILL {
            let cost = up_to[cut - 1].perimeter() + from[cut].perimeter();
            if cost < best.0 {
                best = (cost, order, cut);
            }
        }
    }
    *entries = best.1.map(|at| entries[at]);
    best.2
}
