//! A bounding volume hierarchy: it finds which of many boxes are near something, without looking at
//! them all. It holds *items*, each a number with a box and a set of layers, and knows no shapes.
//!
//! The simple hierarchy is a binary tree in which each node has the box around all that is below
//! it, so that a search can skip any subtree whose box is too far away. This one departs from that
//! in three ways:
//!
//! - It is an R-tree (Guttman, 1984). All leaves lie at one depth, and the tree grows taller only
//!   by splitting its root, so no order of insertion can make it deep.
//! - A node has up to eight *entries*, each in a *lane*. Their boxes are stored by coordinate, so
//!   that SIMD tests four at a time.
//! - An entry also has the layers of all that is below it, so that a search for some layers skips
//!   the subtrees that have none of them.
//!
//! ```text
//! height 2             [a b . .]                 a node, drawn with four of its eight lanes
//!                      /   \
//! height 1     [c d . .]    [e . . .]            here an entry names a child node
//!              /   \          \
//! height 0  [7 2 9 .] [4 0 . .] [5 1 8 3]        in a leaf, it names an item
//! ```
//!
//! Every node and item knows the lane that holds it. So an edit starts from the item and climbs,
//! with no search, and a walk needs no stack of nodes.
//!
//! | File | Job |
//! |---|---|
//! | this one | the tree and its nodes |
//! | `build` | packs a tree from all its items, and packs again what edits have degraded |
//! | `edit` | inserts, moves and removes single items |
//! | `overlapping` | finds the items that overlap a box, or that overlap those of another tree |
//! | `search` | finds items in order of distance, or of time of impact |
//! | `chunks` | a list that grows without a long copy, which holds the nodes |

mod build;
mod chunks;
mod edit;
mod overlapping;
mod search;
#[cfg(test)]
mod tests;

pub use chunks::Chunks;
pub use search::{Branch, Flow, Metric, MetricRegion, NearestFirst, NearestItem, break_if, search};

use crate::math::Rect;
use core::num::NonZeroU8;
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

/// The most items in a tree, and the bound on their numbers. It leaves four bits of a `u32` free,
/// for the lane of a [`Place`] or for the tag that [`NearestFirst`] puts on a number.
pub const MAX_ITEMS: usize = 1 << 28;

/// The most entries in a node: two SIMD vectors for each side of the boxes, and one byte for a set
/// of [`Lanes`]. The code relies on both, so this cannot be changed alone.
const WIDTH: usize = 8;

/// A hierarchy of boxes. The caller chooses the items' numbers, and should keep them small, since
/// they index a list.
#[derive(Debug, Default)]
pub struct Tree {
    /// All the nodes, in use or free. A chunk of them is 256 KiB.
    nodes: Chunks<Node, 1024>,
    /// The index of the root in `nodes`. Meaningless while the tree is empty.
    root: u32,
    /// The number of items.
    len: usize,
    /// The leaf and lane of each item, by its number. Meaningless for a number that is not in use.
    places: Chunks<Place, 16_384>,
    /// The head of the list of free nodes, in which each names the next as its first child.
    first_free: u32,
    /// The length of that list, which has no end marker.
    free_len: usize,

    // The rest measures how far edits have degraded the tree, for repacking.
    /// The insertions into a small tree, and the removals from a sparse one, since the last repack.
    edits: usize,
    /// How many times treelets have been repacked since the nodes above them were.
    treelet_repacks: usize,
    /// The calls of [`Self::update`] since the last repack.
    moves: usize,
    /// How much those moves have grown the leaves' boxes: the sum of each one's relative change of
    /// perimeter.
    leaf_growth: f32,
}

clone_by_fields!(Tree {
    nodes,
    root,
    len,
    places,
    first_free,
    free_len,
    edits,
    treelet_repacks,
    moves,
    leaf_growth
});

/// What one lane of a node holds. In a leaf it is an item. Higher up it stands for a child node,
/// with a box around all the items below that node and the union of their layers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub rect: Rect,
    /// A bit for each layer. A search finds an entry only if it shares a bit with the search's
    /// mask.
    pub layers: u64,
    /// The number of the item, or the index of the child node.
    pub id: u32,
}

impl Tree {
    /// Returns a box around all the items, or `None` if there are none. It need not be tight once
    /// items have moved.
    pub fn rect(&self) -> Option<Rect> {
        self.root().map(|root| self.node(root).bounds())
    }

    /// Returns the number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the box of item `id`, which must be in the tree.
    #[inline]
    pub fn rect_of(&self, id: u32) -> Rect {
        debug_assert!(self.has_item(id));
        let place = self.places[id];
        self.node(place.node()).rect(place.lane())
    }

    /// Whether item `id` is in the tree. Only assertions need to ask.
    fn has_item(&self, id: u32) -> bool {
        let Some(place) = self.places.get(id) else { return false };
        let Some(node) = self.nodes.get(place.node()) else { return false };
        node.is_leaf() && place.lane() < node.len() && node.children[place.lane()] == id
    }

    /// Returns the index of the root, or `None` if the tree is empty.
    #[inline(always)]
    fn root(&self) -> Option<u32> {
        (self.len > 0).then_some(self.root)
    }

    #[inline(always)]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index]
    }

    #[inline(always)]
    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index]
    }

    /// Adds an entry to node `index`, which must have a free lane. Its ancestors are not updated.
    #[inline(never)]
    fn append(&mut self, index: u32, entry: Entry) {
        let node = self.node_mut(index);
        debug_assert!(node.len() < WIDTH);
        let place = Place::new(index, node.len());
        node.len += 1;
        self.put(place, entry);
    }

    /// Writes an entry into a lane, and points the entry's item or child node back at that lane.
    fn put(&mut self, place: Place, entry: Entry) {
        let node = self.node_mut(place.node());
        node.set(place.lane(), entry);
        if node.is_leaf() {
            self.places[entry.id] = place;
        } else {
            self.node_mut(entry.id).parent = place;
        }
    }

    /// Makes an empty node with no parent, and returns its index. It reuses a free node if it can.
    fn allocate(&mut self, height: u8) -> u32 {
        if self.free_len == 0 {
            self.nodes.push(Node::new(height));
            return self.nodes.len() as u32 - 1;
        }
        let index = self.first_free;
        let free_node = core::mem::replace(self.node_mut(index), Node::new(height));
        self.first_free = free_node.children[0];
        self.free_len -= 1;
        index
    }

    /// Puts a node on the free list. The caller deals with its parent and its children.
    fn release(&mut self, index: u32) {
        let next_free = self.first_free;
        let node = self.node_mut(index);
        node.len = 0;
        node.children[0] = next_free;
        self.first_free = index;
        self.free_len += 1;
    }
}

/// Up to [`WIDTH`] entries, in the first `len` lanes. The other lanes hold stale values.
///
/// It takes four cache lines. The fields are in this order so that the last line holds nothing but
/// `layers`, which a search can usually leave unread.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Node {
    min_x: [f32; WIDTH],
    min_y: [f32; WIDTH],
    max_x: [f32; WIDTH],
    max_y: [f32; WIDTH],
    /// The [`Entry::id`] of each lane.
    children: [u32; WIDTH],
    /// The lane that stands for this node in its parent. Meaningless at the root.
    parent: Place,
    len: u8,
    /// How far the node is above the leaves: 0 for a leaf, whose children are items.
    height: u8,
    /// Layers that every lane in use has. It may leave some such layers out, which costs only time.
    common_layers: u64,
    layers: [u64; WIDTH],
}

impl Node {
    fn new(height: u8) -> Self {
        Self { height, common_layers: u64::MAX, ..Self::default() }
    }

    /// Returns the number of lanes in use. The `min` never changes it, but lets the compiler drop
    /// the bounds checks from loops over the lanes.
    #[inline(always)]
    fn len(&self) -> usize {
        usize::from(self.len).min(WIDTH)
    }

    #[inline(always)]
    fn is_leaf(&self) -> bool {
        self.height == 0
    }

    #[inline(always)]
    fn rect(&self, lane: usize) -> Rect {
        let min = Vec2::new(self.min_x[lane], self.min_y[lane]);
        let max = Vec2::new(self.max_x[lane], self.max_y[lane]);
        Rect { min, max }
    }

    #[inline(always)]
    fn set_rect(&mut self, lane: usize, rect: Rect) {
        (self.min_x[lane], self.min_y[lane]) = rect.min.into();
        (self.max_x[lane], self.max_y[lane]) = rect.max.into();
    }

    #[inline(always)]
    fn entry(&self, lane: usize) -> Entry {
        Entry { rect: self.rect(lane), layers: self.layers[lane], id: self.children[lane] }
    }

    /// Overwrites a lane. If its `id` changes, use [`Tree::put`], which also sets the link back.
    #[inline(always)]
    fn set(&mut self, lane: usize, entry: Entry) {
        self.set_rect(lane, entry.rect);
        self.layers[lane] = entry.layers;
        self.children[lane] = entry.id;
        self.common_layers &= entry.layers;
    }

    /// Recomputes `common_layers`. [`Self::set`] only takes layers out of it, so this wins back
    /// those that only a removed or overwritten entry lacked.
    #[inline]
    fn refresh_common_layers(&mut self) {
        self.common_layers =
            self.layers[..self.len()].iter().fold(u64::MAX, |common, layers| common & layers);
    }

    /// Returns the entry that stands for this node in its parent, given the node's own index. The
    /// node must not be empty.
    #[inline(never)]
    fn summary(&self, index: u32) -> Entry {
        let mut layers = 0;
        // A loop of fixed length can be unrolled, and so has no exit to mispredict.
        for lane in 0..WIDTH {
            layers |= if lane < self.len() { self.layers[lane] } else { 0 };
        }
        Entry { rect: self.bounds(), layers, id: index }
    }

    /// Returns the tight box around the lanes in use. The node must not be empty.
    #[inline]
    fn bounds(&self) -> Rect {
        debug_assert!(self.len > 0);
        let len = Vec4::splat(self.len.into());
        let is_used =
            [Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(len), Vec4::new(4.0, 5.0, 6.0, 7.0).cmplt(len)];
        // Reduces the eight values of one side to four. A `sign` of -1 turns the search for a
        // maximum into one for a minimum, so that all four sides can be treated alike.
        let least_four = |side: &[f32; WIDTH], sign: f32| {
            let half = |half: usize| {
                Vec4::select(is_used[half], Vec4::from_slice(&side[4 * half..]) * sign, Vec4::MAX)
            };
            half(0).min(half(1))
        };
        // After the transpose each side has one SIMD lane, so three `min`s finish all four.
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(
            least_four(&self.min_x, 1.0),
            least_four(&self.min_y, 1.0),
            least_four(&self.max_x, -1.0),
            least_four(&self.max_y, -1.0),
        )
        .transpose();
        let sides = x_axis.min(y_axis).min(z_axis.min(w_axis));
        Rect { min: sides.xy(), max: -sides.zw() }
    }

    /// Returns the lanes in use whose boxes overlap `rect`, or only touch it.
    #[inline(always)]
    fn overlapping(&self, rect: Rect) -> Lanes {
        let test = |quad: BoxQuad| {
            let in_x = quad.min_x.cmple(Vec4::splat(rect.max.x))
                & Vec4::splat(rect.min.x).cmple(quad.max_x);
            let in_y = quad.min_y.cmple(Vec4::splat(rect.max.y))
                & Vec4::splat(rect.min.y).cmple(quad.max_y);
            (in_x & in_y).bitmask()
        };
        self.used_lanes(test(self.quad(0)) | test(self.quad(1)) << 4)
    }

    /// Returns those of `lanes` that have a layer in `mask`. They must all be in use.
    #[inline(always)]
    fn on_layers(&self, lanes: Lanes, mask: u64) -> Lanes {
        /// Returns a bit for each lane that has a layer in `mask`. It is out of line to keep the
        /// searches' loops small, since `common_layers` usually makes it needless.
        #[inline(never)]
        fn matching(layers: &[u64; WIDTH], mask: u64) -> u8 {
            layers.iter().rev().fold(0, |bits, layers| 2 * bits + u8::from(layers & mask != 0))
        }
        if self.common_layers & mask != 0 {
            lanes
        } else {
            lanes.intersection(Lanes(matching(&self.layers, mask)))
        }
    }

    /// Returns the boxes of lanes 0 to 3 if `half` is 0, or of lanes 4 to 7 if it is 1, whether or
    /// not they are in use.
    #[inline(always)]
    fn quad(&self, half: usize) -> BoxQuad {
        let load = |side: &[f32; WIDTH]| Vec4::from_slice(&side[4 * half..]);
        BoxQuad {
            min_x: load(&self.min_x),
            min_y: load(&self.min_y),
            max_x: load(&self.max_x),
            max_y: load(&self.max_y),
        }
    }

    /// Returns the lanes that have a bit in `bits` and are in use. A SIMD test looks at the stale
    /// lanes too, and this drops them from its result.
    #[inline(always)]
    fn used_lanes(&self, bits: u32) -> Lanes {
        Lanes((bits & ((1 << self.len) - 1)) as u8)
    }
}

/// Four boxes, with a SIMD vector for each side.
struct BoxQuad {
    min_x: Vec4,
    min_y: Vec4,
    max_x: Vec4,
    max_y: Vec4,
}

/// Where an entry is stored: the index of a node and one of its lanes, packed into one number.
#[derive(Clone, Copy, Debug, Default)]
struct Place(u32);

impl Place {
    #[inline(always)]
    fn new(node: u32, lane: usize) -> Self {
        Self(node * WIDTH as u32 + lane as u32)
    }

    #[inline(always)]
    fn node(self) -> u32 {
        self.0 / WIDTH as u32
    }

    #[inline(always)]
    fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// A set of a node's lanes, with bit `i` for lane `i`. It iterates from the lowest.
#[derive(Clone, Copy)]
pub struct Lanes(u8);

impl Lanes {
    const NONE: Self = Self(0);

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = NonZeroU8::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}
