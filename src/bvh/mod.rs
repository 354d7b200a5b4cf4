//! Boxes in a hierarchy, eight to a node. It knows numbered items and no shapes.
//!
//! This is an R-tree: all leaves lie at one depth, so no order of insertion can make it deep.
//! `build` packs one from scratch, `edit` changes one in place, `repack` tidies up after that a
//! block at a time, and the other files search it.
//!
//! One node: eight boxes, stored by coordinate so that SIMD tests four at a time.

mod build;
mod chunks;
mod edit;
mod overlapping;
mod search;
#[cfg(test)]
mod tests;

pub use chunks::Chunks;
pub use search::{Branch, Metric, NearestFirst, Next, Region, STOP, search};

use crate::math::Rect;
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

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

pub const WIDTH: usize = 8;

/// An item, or a child node with the box and the layers of all below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub rect: Rect,
    pub layers: u64,
    pub id: u32,
}

/// A node and one of its lanes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place(u32);

impl Place {
    #[inline(always)]
    pub fn new(node: u32, lane: usize) -> Self {
        Self(node * WIDTH as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 / WIDTH as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// Four boxes.
pub struct Quad {
    pub min_x: Vec4,
    pub min_y: Vec4,
    pub max_x: Vec4,
    pub max_y: Vec4,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Node {
    min_x: [f32; WIDTH],
    min_y: [f32; WIDTH],
    max_x: [f32; WIDTH],
    max_y: [f32; WIDTH],
    pub children: [u32; WIDTH],
    /// Meaningless at the root.
    pub parent: Place,
    pub len: u8,
    /// 0 for a leaf, whose children are items.
    pub height: u8,
    /// Layers that every lane has, though maybe not all of those. It saves a search the cache line of `layers`.
    common_layers: u64,
    pub layers: [u64; WIDTH],
}

impl Node {
    pub fn new(height: u8) -> Self {
        Self { height, common_layers: u64::MAX, ..Self::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(self.len).min(WIDTH)
    }

    #[inline(always)]
    pub fn is_leaf(&self) -> bool {
        self.height == 0
    }

    #[inline(always)]
    pub fn rect(&self, lane: usize) -> Rect {
        let min = Vec2::new(self.min_x[lane], self.min_y[lane]);
        Rect { min, max: Vec2::new(self.max_x[lane], self.max_y[lane]) }
    }

    #[inline(always)]
    pub fn set_rect(&mut self, lane: usize, rect: Rect) {
        (self.min_x[lane], self.min_y[lane]) = rect.min.into();
        (self.max_x[lane], self.max_y[lane]) = rect.max.into();
    }

    #[inline(always)]
    pub fn entry(&self, lane: usize) -> Entry {
        Entry { rect: self.rect(lane), layers: self.layers[lane], id: self.children[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, entry: Entry) {
        self.set_rect(lane, entry.rect);
        (self.layers[lane], self.children[lane]) = (entry.layers, entry.id);
        self.common_layers &= entry.layers;
    }

    /// Finds the layers that every lane has anew, since an entry with others may have gone.
    #[inline]
    pub fn note_layers(&mut self) {
        self.common_layers =
            self.layers[..self.len()].iter().fold(u64::MAX, |all, layers| all & layers);
    }

    /// The entry that stands for this node, which is not empty, in its parent.
    pub fn summary(&self, id: u32) -> Entry {
        let mut layers = 0;
        for lane in 0..WIDTH {
            layers |= if lane < self.len() { self.layers[lane] } else { 0 };
        }
        Entry { rect: self.bounds(), layers, id }
    }

    /// The box around the lanes in use, of which there is one at least.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let len = Vec4::splat(self.len.into());
        let used =
            [Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(len), Vec4::new(4.0, 5.0, 6.0, 7.0).cmplt(len)];
        let least = |lanes: &[f32; WIDTH], sign: f32| {
            let half = |half: usize| {
                Vec4::select(used[half], Vec4::from_slice(&lanes[4 * half..]) * sign, Vec4::MAX)
            };
            half(0).min(half(1))
        };
        // Transposed, so that the four sides are each reduced in a lane of their own.
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(
            least(&self.min_x, 1.0),
            least(&self.min_y, 1.0),
            least(&self.max_x, -1.0),
            least(&self.max_y, -1.0),
        )
        .transpose();
        let sides = x_axis.min(y_axis).min(z_axis.min(w_axis));
        Rect { min: sides.xy(), max: -sides.zw() }
    }

    /// Lanes 0 to 3, or 4 to 7.
    #[inline(always)]
    pub fn quad(&self, half: usize) -> Quad {
        let load = |lanes: &[f32; WIDTH]| Vec4::from_slice(&lanes[4 * half..]);
        Quad {
            min_x: load(&self.min_x),
            min_y: load(&self.min_y),
            max_x: load(&self.max_x),
            max_y: load(&self.max_y),
        }
    }

    /// Joins a four-bit answer for each half into a bit for each lane in use.
    #[inline(always)]
    pub fn lanes(&self, low: u32, high: u32) -> Lanes {
        Lanes(((low | high << 4) & ((1 << self.len) - 1)) as u8)
    }

    /// Those of `lanes` that have a layer in `mask`.
    #[inline(always)]
    pub fn on_layers(&self, lanes: Lanes, mask: u64) -> Lanes {
        #[inline(never)]
        fn matching(layers: &[u64; WIDTH], mask: u64) -> u8 {
            layers.iter().rev().fold(0, |lanes, layers| 2 * lanes + u8::from(layers & mask != 0))
        }
        if self.common_layers & mask != 0 {
            lanes
        } else {
            Lanes(lanes.0 & matching(&self.layers, mask))
        }
    }

    #[inline(always)]
    pub fn overlapping(&self, rect: Rect) -> Lanes {
        let test = |quad: Quad| {
            let in_x = quad.min_x.cmple(Vec4::splat(rect.max.x))
                & Vec4::splat(rect.min.x).cmple(quad.max_x);
            let in_y = quad.min_y.cmple(Vec4::splat(rect.max.y))
                & Vec4::splat(rect.min.y).cmple(quad.max_y);
            (in_x & in_y).bitmask()
        };
        self.lanes(test(self.quad(0)), test(self.quad(1)))
    }
}

/// A set of lanes, which iterates from the lowest.
#[derive(Clone, Copy)]
pub struct Lanes(pub u8);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = core::num::NonZeroU8::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lane as usize)
    }
}
