//! The shapes of a space and their trees, without the game's values.
//!
//! A scene is an array of *slots*, each with a shape and its layers, and a bounding volume
//! hierarchy of the shapes' boxes in which an item's id is its slot's index. Each slot has a
//! *generation*, which goes up by one at every insertion and removal. A handle is good only while
//! its generation is that of its slot.
//!
//! ```text
//!                  insert                 remove, and the generation wraps
//!     vacant    ----------->   occupied   ------------------------------->   retired
//!     (even)    <-----------    (odd)                                          (0)
//!                  remove
//! ```
//!
//! Vacant slots are on a free list, and are used again, the last freed first. A retired slot never
//! is, so no handle can come to name a second shape.
//!
//! It departs from that simple design in three ways, for speed:
//!
//! - There are two trees. A shape starts in the static one, and goes to the dynamic one for good
//!   when its box first changes. Moving shapes therefore never disturb the scenery's tree.
//! - A slot has a *box bit*, which is set if its shape is an `Aabb` that equals its box in the
//!   tree, as a tile does. A query then has the whole shape from the tree, and saves the cache miss
//!   of reading the slot.
//! - The slots and the generations are stored in [`Chunks`], so that growing never copies them all.
//!
//! The methods take the index of a slot, which [`Scene::find`] gets from a handle.

use super::Handle;
use super::scratch::Scratch;
use crate::bvh::{Chunks, Entry, MAX_ITEMS, Metric, NearestFirst, Tree};
use crate::math::{Rect, ones};
use crate::pairs::CapacityError;
use crate::shape::{Aabb, AsShape, Point, Shape, ShapeRef};
use alloc::vec::Vec;
use core::{iter, mem};

/// How many slots are stored together, which is the most that one insertion may have to copy. The
/// value is empirical, and a power of two so that indexing needs no division.
pub(super) const SLOTS_PER_CHUNK: usize = 2048;

/// The same for the generations, which are much smaller than slots.
const GENERATIONS_PER_CHUNK: usize = 16_384;

/// The generation of a slot that has used up all the others, and is never occupied again.
pub(super) const RETIRED: u32 = 0;

/// The link of the last slot on the free list. It is too large to be an index.
const END_OF_FREE_LIST: u64 = u64::MAX;

/// A layer for each bit of a mask.
const LAYER_COUNT: usize = u64::BITS as usize;

/// How many slots' box bits are in one word.
const BITS_PER_WORD: usize = u64::BITS as usize;

/// A batch of new shapes has the static tree rebuilt if it is at least one in this many of all the
/// shapes. A smaller batch is inserted shape by shape. The value is empirical.
const REBUILD_RATIO: usize = 4;

/// The shapes of a space, with their layers and their trees.
#[derive(Debug, Default)]
pub struct Scene {
    slots: Chunks<Slot, SLOTS_PER_CHUNK>,
    /// The generation of each slot. These are apart from `slots`, since many queries need only a
    /// handle. There may be more of them than slots, as [`Self::shrink_to_fit`] keeps them all.
    generations: Chunks<u32, GENERATIONS_PER_CHUNK>,
    /// The box bit of each slot, which [`Self::is_box`] reads.
    box_bits: Vec<u64>,
    /// The head of the free list. Its links are in the vacant slots themselves, so that removing a
    /// shape needs no memory for them.
    first_free: Option<u32>,
    /// The static tree and the dynamic one, indexed by [`TreeKind`].
    trees: [Tree; 2],
    /// How many shapes are on each layer. It is empty at first, so a new scene allocates nothing.
    layer_counts: Vec<u32>,
    /// How many slots are occupied.
    len: usize,
    pub scratch: Scratch,
}

clone_by_fields!(Scene {
    slots,
    generations,
    box_bits,
    first_free,
    trees,
    layer_counts,
    len,
    scratch
});

/// The place of one shape in a scene.
#[derive(Debug)]
pub struct Slot {
    /// The shape. A slot that is not occupied holds an invalid point.
    pub shape: Shape,
    /// The shape's layers. In a vacant slot this is instead the index of the next one on the free
    /// list, or [`END_OF_FREE_LIST`].
    pub layers: u64,
    /// Which tree holds the shape's box. An invalid shape is in neither.
    tree: Option<TreeKind>,
}

clone_by_fields!(Slot { shape, layers, tree });

/// One of a scene's two trees.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeKind {
    /// The tree of the shapes whose boxes have not changed since they were inserted.
    Static,
    /// The tree of the shapes that have moved.
    Dynamic,
}

/// Whether a slot with this generation holds a shape.
#[inline(always)]
pub(super) fn is_occupied(generation: u32) -> bool {
    generation % 2 == 1
}

/// Reading the slots.
impl Scene {
    /// How many shapes there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many slots there are, including vacant and retired ones.
    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Returns the index of the slot that a handle names. `None` if the handle is stale.
    #[inline]
    pub fn find(&self, Handle { index, generation }: Handle) -> Option<u32> {
        // A handle that was made from arbitrary bits may match the generation of a vacant slot.
        let is_live = self.generations.get(index) == Some(&generation) && is_occupied(generation);
        is_live.then_some(index)
    }

    /// Returns the handle of the shape in a slot. It is stale if the slot is not occupied.
    #[inline]
    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index] }
    }

    #[inline]
    pub fn slot(&self, index: u32) -> &Slot {
        &self.slots[index]
    }

    /// Whether a slot is occupied by a shape that has a layer in `mask`.
    pub(super) fn is_on_layers(&self, index: u32, mask: u64) -> bool {
        is_occupied(self.generations[index]) && self.slots[index].layers & mask != 0
    }

    /// Whether the shape in an occupied slot is an `Aabb` that equals its box in the tree.
    #[inline]
    pub(super) fn is_box(&self, index: u32) -> bool {
        let word = self.box_bits[index as usize / BITS_PER_WORD];
        word >> (index as usize % BITS_PER_WORD) & 1 == 1
    }

    /// Returns the shape of an entry of one of the trees. For a box, it does not read the slot.
    #[inline(always)]
    pub fn view(&self, entry: Entry) -> ShapeRef<'_> {
        self.view_at(entry.id, Some(entry.rect))
    }

    /// Returns the shape in a slot. `tree_rect` is its box in the tree, if the caller has that at
    /// hand. If the shape is that very box, this saves the cache miss of reading the slot.
    #[inline(always)]
    pub(super) fn view_at(&self, index: u32, tree_rect: Option<Rect>) -> ShapeRef<'_> {
        match tree_rect {
            Some(Rect { min, max }) if self.is_box(index) => Aabb { min, max }.into(),
            _ => self.slot(index).shape.as_shape(),
        }
    }

    /// Returns an upper bound on the count of shapes that have a layer in `mask`. A shape is
    /// counted once for each such layer.
    pub(super) fn count_on_layers(&self, mask: u64) -> u64 {
        // Multiplying by the layer's bit saves a branch for each layer.
        let counts = self.layer_counts.iter().enumerate();
        counts.map(|(layer, &count)| (mask >> layer & 1) * u64::from(count)).sum()
    }
}

/// Searching the trees. These find boxes, and leave the test of each shape to the caller.
impl Scene {
    /// The static tree and the dynamic one. Each valid shape is in one of them.
    pub fn trees(&self) -> &[Tree; 2] {
        &self.trees
    }

    /// Returns the entries whose boxes overlap `rect` and that have a layer in `mask`. Their order
    /// depends on the history of the trees.
    #[inline]
    pub fn overlapping(&self, rect: Rect, mask: u64) -> impl Iterator<Item = Entry> + use<'_> {
        let [static_tree, dynamic_tree] = &self.trees;
        static_tree.overlapping(rect, mask).chain(dynamic_tree.overlapping(rect, mask))
    }

    /// Returns what [`Self::overlapping`] does, but skips each branch and each entry whose box
    /// `accept` refuses. With `None` it skips nothing.
    #[inline]
    pub(super) fn overlapping_where<F: Fn(Rect) -> bool + Copy>(
        &self,
        rect: Rect,
        mask: u64,
        accept: Option<F>,
    ) -> impl Iterator<Item = Entry> + use<'_, F> {
        /// The height of the nodes whose entries are shapes.
        const LEAF_HEIGHT: u8 = 0;

        // This is `chain` written out, so that there is one walk, and one copy of its inlined code.
        let mut walk = self.trees[0].walk(rect, mask, LEAF_HEIGHT, accept);
        let mut later_trees = self.trees[1..].iter();
        iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if let entry @ Some(_) = walk.next() {
                        return entry;
                    }
                    walk = later_trees.next()?.walk(rect, mask, LEAF_HEIGHT, accept);
                }
            },
        )
    }

    /// Starts a lazy search of both trees for the shapes with a layer in `mask`, in the order of
    /// `metric` from the box `from`, and as far as `limit`.
    #[inline]
    pub(super) fn nearest_first(
        &self,
        from: Rect,
        metric: &Metric,
        limit: f32,
        mask: u64,
    ) -> NearestFirst<'_> {
        NearestFirst::new([&self.trees[0], &self.trees[1]], from, *metric, limit, mask)
    }
}

/// Inserting and removing shapes.
impl Scene {
    /// Stores a shape, adds it to the static tree, and returns its handle. Call
    /// [`Self::try_reserve_one`] first, since this does not check the limit on shapes, and aborts
    /// if memory runs out.
    pub(super) fn insert(&mut self, shape: Shape, layers: u64) -> Handle {
        let index = self.occupy_next_slot(shape, layers);
        self.add_to_tree(index, TreeKind::Static);
        self.handle(index)
    }

    /// Stores a shape in the slot that [`Self::try_reserve_one`] has just returned, and returns
    /// that index again. The shape is in no tree yet, so the caller must add it to one.
    #[inline]
    pub(super) fn occupy_next_slot(&mut self, shape: Shape, layers: u64) -> u32 {
        let slot = Slot { shape, layers, tree: None };
        let index = self.next_index();
        if self.first_free.is_some() {
            self.first_free = mem::replace(&mut self.slots[index], slot).next_free();
        } else {
            self.slots.push(slot);
            // A new slot starts at generation 0, unless it was used before the scene was shrunk.
            self.generations.extend_to(self.slots.len());
            self.box_bits.resize(self.slots.len().div_ceil(BITS_PER_WORD), 0);
        }
        self.generations[index] += 1;
        self.len += 1;
        self.add_to_layer_counts(layers, 1);
        index
    }

    /// Adds the shapes in some slots to the static tree, all at once. None of them may be in a tree
    /// already. Invalid shapes are skipped, and so are slots that are not occupied.
    pub(super) fn add_all_to_static_tree(&mut self, indices: impl ExactSizeIterator<Item = u32>) {
        let mut entries = Vec::with_capacity(indices.len());
        for index in indices {
            if let Some(entry) = self.assign_to_tree(index, TreeKind::Static) {
                entries.push(entry);
            }
        }
        let is_large_batch = entries.len() >= self.len / REBUILD_RATIO;
        let tree = self.tree_mut(TreeKind::Static);
        // A rebuild needs memory for a list of every entry. Without it, fall back on insertion.
        if is_large_batch && tree.try_repack(&entries).is_ok() {
            return;
        }
        for entry in entries {
            tree.insert(entry);
        }
    }

    /// Removes the shape from an occupied slot, which makes its handle stale.
    pub(super) fn remove(&mut self, index: u32) {
        debug_assert!(is_occupied(self.generations[index]));
        self.remove_from_tree(index);
        self.add_to_layer_counts(self.slot(index).layers, -1);
        // This drops the shape, and with it any memory that it owns.
        self.slots[index].shape = Point::NAN.into();
        self.len -= 1;
        let generation = &mut self.generations[index];
        *generation = generation.wrapping_add(1);
        if *generation != RETIRED {
            self.push_free(index);
        }
    }

    /// Returns the index of the slot that the next shape will get: the head of the free list, or
    /// else a new slot.
    #[inline(always)]
    fn next_index(&self) -> u32 {
        self.first_free.unwrap_or(self.slots.len() as u32)
    }

    /// Puts a vacant slot at the head of the free list.
    fn push_free(&mut self, index: u32) {
        debug_assert!(!is_occupied(self.generations[index]));
        let next = self.first_free.replace(index);
        self.slots[index].layers = next.map_or(END_OF_FREE_LIST, u64::from);
    }

    /// Returns the vacant slots, in the order in which they will be used: those on the free list,
    /// and then those that [`Self::shrink_to_fit`] dropped, of which only the generations are left.
    pub(super) fn free_slots(&self) -> impl Iterator<Item = u32> {
        let listed = iter::successors(self.first_free, |&index| self.slot(index).next_free());
        let dropped = self.slots.len() as u32..self.generations.len() as u32;
        listed.chain(dropped)
    }

    /// Adds `change`, which is 1 or -1, to the count of each layer whose bit is set in `layers`.
    fn add_to_layer_counts(&mut self, layers: u64, change: i32) {
        self.layer_counts.resize(LAYER_COUNT, 0);
        for layer in ones(layers) {
            let count = &mut self.layer_counts[layer as usize];
            *count = count.wrapping_add_signed(change);
        }
    }
}

impl Slot {
    /// Returns the slot after this one on the free list, if there is one. This slot must be vacant.
    #[inline(always)]
    fn next_free(&self) -> Option<u32> {
        u32::try_from(self.layers).ok()
    }
}

/// Changing shapes, and keeping the trees in step with them.
impl Scene {
    /// Replaces the shape in an occupied slot.
    ///
    /// It is inlined, so that the box of a shape whose type the caller knows is found without a
    /// dispatch on its kind.
    #[inline(always)]
    pub fn set_shape(&mut self, index: u32, shape: Shape) {
        debug_assert!(is_occupied(self.generations[index]));
        let rect = tree_rect(&shape);
        let slot = &mut self.slots[index];
        let may_change_box_bit =
            matches!(shape, Shape::Aabb(_)) || matches!(slot.shape, Shape::Aabb(_));
        slot.shape = shape;
        match (slot.tree, rect) {
            // This is the common case: a shape that has moved before moves again.
            (Some(TreeKind::Dynamic), Some(rect)) => {
                if may_change_box_bit {
                    self.update_box_bit(index, rect);
                }
                self.tree_mut(TreeKind::Dynamic).update(index, rect);
            }
            _ => self.update_trees(index),
        }
    }

    /// Lets `edit` change the shape in an occupied slot, and then brings the trees up to date.
    #[inline]
    pub(super) fn edit_shape(&mut self, index: u32, edit: impl FnOnce(&mut Shape)) {
        /// Updates the trees when it is dropped, so that they are right even if `edit` panics.
        struct EditGuard<'a> {
            scene: &'a mut Scene,
            index: u32,
        }

        impl Drop for EditGuard<'_> {
            #[inline]
            fn drop(&mut self) {
                self.scene.update_trees(self.index);
            }
        }

        debug_assert!(is_occupied(self.generations[index]));
        let guard = EditGuard { scene: self, index };
        edit(&mut guard.scene.slots[index].shape);
    }

    /// Replaces the layers of the shape in an occupied slot.
    pub(super) fn set_layers(&mut self, index: u32, layers: u64) {
        debug_assert!(is_occupied(self.generations[index]));
        let slot = &mut self.slots[index];
        let old_layers = mem::replace(&mut slot.layers, layers);
        let tree = slot.tree;
        self.add_to_layer_counts(old_layers, -1);
        self.add_to_layer_counts(layers, 1);
        if let Some(kind) = tree {
            self.tree_mut(kind).set_layers(index, layers);
        }
    }

    /// Brings the trees and the box bit up to date after the shape in a slot has changed.
    fn update_trees(&mut self, index: u32) {
        match (self.slot(index).tree, self.remeasure(index)) {
            (Some(TreeKind::Dynamic), Some(rect)) => {
                self.tree_mut(TreeKind::Dynamic).update(index, rect);
            }
            // A shape whose box is unchanged stays static, as a grid does when a cell is set.
            (Some(TreeKind::Static), Some(rect))
                if self.trees[TreeKind::Static as usize].rect_of(index) == rect => {}
            // The shape has moved for the first time, or it was invalid, or it is now.
            _ => {
                self.remove_from_tree(index);
                self.add_to_tree(index, TreeKind::Dynamic);
            }
        }
    }

    /// Adds the shape in a slot to a tree, unless it is invalid. It must not be in a tree already.
    fn add_to_tree(&mut self, index: u32, kind: TreeKind) {
        if let Some(entry) = self.assign_to_tree(index, kind) {
            self.tree_mut(kind).insert(entry);
        }
    }

    /// Records that the shape in a slot belongs to a tree, and returns the entry that the caller
    /// must then add to that tree. `None` for an invalid shape, which stays out of both trees. The
    /// shape must not be in a tree already.
    #[inline]
    fn assign_to_tree(&mut self, index: u32, kind: TreeKind) -> Option<Entry> {
        debug_assert!(self.slot(index).tree.is_none());
        let rect = self.remeasure(index)?;
        let slot = &mut self.slots[index];
        slot.tree = Some(kind);
        Some(Entry { rect, layers: slot.layers, id: index })
    }

    /// Takes the shape in a slot out of its tree, if it is in one.
    fn remove_from_tree(&mut self, index: u32) {
        if let Some(kind) = self.slots[index].tree.take() {
            self.tree_mut(kind).remove(index);
        }
    }

    /// Returns the [`tree_rect`] of the shape in a slot, and updates the slot's box bit to match.
    #[inline]
    fn remeasure(&mut self, index: u32) -> Option<Rect> {
        let rect = tree_rect(&self.slots[index].shape);
        self.update_box_bit(index, rect.unwrap_or(Rect::EVERYTHING));
        rect
    }

    /// Sets or clears a slot's box bit, given its shape's box in the tree.
    ///
    /// [`Rect::EVERYTHING`] always clears the bit. It stands for an invalid shape, or for one that
    /// reaches the end of the range of `f32`, whose box in the tree may be larger than its own.
    fn update_box_bit(&mut self, index: u32, rect: Rect) {
        let is_box = matches!(self.slots[index].shape, Shape::Aabb(_)) && rect != Rect::EVERYTHING;
        let word = &mut self.box_bits[index as usize / BITS_PER_WORD];
        let bit = index as usize % BITS_PER_WORD;
        *word = (*word & !(1 << bit)) | (u64::from(is_box) << bit);
    }

    #[inline(always)]
    fn tree_mut(&mut self, kind: TreeKind) -> &mut Tree {
        &mut self.trees[kind as usize]
    }
}

/// Returns the box that a tree holds for a shape. `None` if the shape is invalid.
#[inline]
fn tree_rect(shape: &Shape) -> Option<Rect> {
    shape.bounding_rect().map(Rect::for_tree)
}

/// Taking memory and giving it back.
impl Scene {
    /// Makes room for one more shape, so that inserting it cannot fail, and returns the index of
    /// the slot that it will get.
    #[inline]
    pub(super) fn try_reserve_one(&mut self) -> Result<u32, CapacityError> {
        let index = self.next_index();
        if self.first_free.is_none() {
            self.try_reserve_slots(1)?;
        }
        self.tree_mut(TreeKind::Static).try_reserve(index)?;
        Ok(index)
    }

    /// Makes room for `total` shapes in all, counting those that are here already.
    pub(super) fn try_reserve(&mut self, total: usize) -> Result<(), CapacityError> {
        self.try_reserve_slots(total.saturating_sub(self.slots.len()))?;
        self.tree_mut(TreeKind::Static).try_reserve_all(total)?;
        Ok(())
    }

    /// Makes room for `more` new slots everywhere but in the trees, and checks the limit on shapes.
    #[inline]
    fn try_reserve_slots(&mut self, more: usize) -> Result<(), CapacityError> {
        if more > MAX_ITEMS - self.slots.len() {
            return Err(CapacityError::TooManyShapes { limit: MAX_ITEMS });
        }
        let slot_count = self.slots.len() + more;
        let word_count = slot_count.div_ceil(BITS_PER_WORD);
        self.slots.try_reserve(more)?;
        self.generations.try_reserve(slot_count.saturating_sub(self.generations.len()))?;
        self.box_bits.try_reserve(word_count.saturating_sub(self.box_bits.len()))?;
        self.layer_counts.try_reserve_exact(LAYER_COUNT - self.layer_counts.len())?;
        Ok(())
    }

    /// Drops the vacant slots at the end, gives back spare memory, and returns how many slots are
    /// left. The dropped slots' generations are kept, so that their old handles stay stale.
    #[inline]
    pub(super) fn shrink_to_fit(&mut self) -> usize {
        // A retired slot must stay, since a dropped one is used again when the scene grows.
        let must_stay = |&index: &u32| {
            let generation = self.generations[index];
            is_occupied(generation) || generation == RETIRED
        };
        let last_kept = (0..self.slot_count()).rfind(must_stay);
        let slot_count = last_kept.map_or(0, |last| last as usize + 1);

        let mut free: Vec<_> = self.free_slots().collect();
        free.retain(|&index| (index as usize) < slot_count);
        self.set_free_list(&free);

        self.scratch = Scratch::default();
        self.slots.truncate(slot_count);
        self.slots.shrink_to_fit();
        self.generations.shrink_to_fit();
        self.box_bits.truncate(slot_count.div_ceil(BITS_PER_WORD));
        self.box_bits.shrink_to_fit();
        for tree in &mut self.trees {
            tree.shrink_to_fit(slot_count);
        }
        slot_count
    }

    /// Replaces the free list with some vacant slots, which will be used in the order given.
    fn set_free_list(&mut self, free: &[u32]) {
        self.first_free = None;
        for &index in free.iter().rev() {
            self.push_free(index);
        }
    }
}

/// Saving and loading.
#[cfg(feature = "serde")]
impl Scene {
    /// Returns the generation of every slot that was ever used.
    pub(super) fn generations(&self) -> Vec<u32> {
        self.generations.iter().copied().collect()
    }

    /// Finishes loading a saved scene: sets its generations and its free list, and builds its tree.
    ///
    /// The caller must have called [`Self::occupy_next_slot`] on a new scene once for each
    /// generation. For a slot that is to be vacant or retired, it must have passed an invalid shape
    /// on no layers. `free` must list exactly the vacant slots.
    pub(super) fn restore(&mut self, generations: &[u32], free: &[u32]) {
        debug_assert!(self.len == generations.len() && self.slots.len() == generations.len());
        for (index, &generation) in (0..).zip(generations) {
            self.generations[index] = generation;
            self.len -= usize::from(!is_occupied(generation));
        }
        self.set_free_list(free);
        self.add_all_to_static_tree(0..generations.len() as u32);
    }
}
