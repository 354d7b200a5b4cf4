//! The shapes of a space and their trees, without the user's values.

use super::Handle;
use crate::bvh::{Chunks, Entry, MAX_ITEMS, Metric, NearestFirst, Tree};
use crate::math::Rect;
use crate::pairs::CapacityError;
use crate::shape::{Aabb, AsShape, Point, Shape, ShapeRef};
use alloc::vec::Vec;

#[derive(Debug)]
pub struct Slot {
    pub shape: Shape,
    pub layers: u64,
    /// Which tree holds it. Invalid shapes are in neither.
    tree: Option<TreeKind>,
}

clone_by_fields!(Slot { shape, layers, tree });

/// Shapes that have moved are kept apart, so that moving them never disturbs the scenery's tree.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeKind {
    Static,
    Dynamic,
}

#[derive(Debug, Default)]
pub struct Scene {
    slots: Chunks<Slot, 2048>,
    /// Odd while the slot is in use. Apart from `slots`, since many queries need only this.
    generations: Chunks<u32, 16_384>,
    /// A bit for each slot whose shape is the very box that its tree holds, as a tile's is.
    boxes: Vec<u64>,
    /// Vacant slots are chained through their `layers`, so that removal cannot fail.
    first_free: Option<u32>,
    trees: [Tree; 2],
    /// How many shapes are on each layer. Empty until the first insertion.
    layer_counts: Vec<u32>,
    len: usize,
}

clone_by_fields!(Scene { slots, generations, boxes, first_free, trees, layer_counts, len });

impl Scene {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn slot(&self, index: u32) -> &Slot {
        &self.slots[index]
    }

    /// Vacant ones too.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// False for a vacant slot.
    pub fn is_on_layers(&self, index: u32, mask: u64) -> bool {
        self.generations[index] % 2 == 1 && self.slots[index].layers & mask != 0
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index] }
    }

    #[inline]
    pub fn is_box(&self, index: u32) -> bool {
        self.boxes[index as usize / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn view(&self, entry: Entry) -> ShapeRef<'_> {
        self.view_at(entry.id, Some(entry.rect))
    }

    /// A slot's shape, without the cache miss of fetching it if its box is known and says it all.
    #[inline(always)]
    pub fn view_at(&self, index: u32, rect: Option<Rect>) -> ShapeRef<'_> {
        match rect {
            Some(Rect { min, max }) if self.is_box(index) => Aabb { min, max }.into(),
            _ => self.slot(index).shape.as_shape(),
        }
    }

    /// The slot that a handle names, unless it is stale.
    #[inline]
    pub fn find(&self, Handle { index, generation }: Handle) -> Option<u32> {
        (self.generations.get(index) == Some(&generation) && generation % 2 == 1).then_some(index)
    }

    /// Makes room for one more, and returns the slot that it will get.
    #[inline]
    pub fn try_reserve_one(&mut self) -> Result<u32, CapacityError> {
        let index = self.first_free.unwrap_or(self.slots.len() as u32);
        if self.first_free.is_none() {
            self.try_reserve_slots(1)?;
        }
        self.trees[TreeKind::Static as usize].try_reserve(index)?;
        Ok(index)
    }

    /// Makes room for this many in all.
    pub fn try_reserve(&mut self, len: usize) -> Result<(), CapacityError> {
        self.try_reserve_slots(len.saturating_sub(self.slots.len()))?;
        Ok(self.trees[TreeKind::Static as usize].try_reserve_all(len)?)
    }

    #[inline]
    fn try_reserve_slots(&mut self, more: usize) -> Result<(), CapacityError> {
        if more > MAX_ITEMS - self.slots.len() {
            return Err(CapacityError::TooManyShapes { limit: MAX_ITEMS });
        }
        let len = self.slots.len() + more;
        self.slots.try_reserve(more)?;
        self.generations.try_reserve(len.saturating_sub(self.generations.len()))?;
        self.boxes.try_reserve(len.div_ceil(64).saturating_sub(self.boxes.len()))?;
        Ok(self.layer_counts.try_reserve_exact(u64::BITS as usize - self.layer_counts.len())?)
    }

    pub fn insert(&mut self, shape: Shape, layers: u64) -> Handle {
        let index = self.occupy(shape, layers);
        self.enter(index, TreeKind::Static);
        self.handle(index)
    }

    /// Stores a shape in the next slot, and leaves it out of the trees.
    #[inline]
    pub fn occupy(&mut self, shape: Shape, layers: u64) -> u32 {
        let (slot, index) = (
            Slot { shape, layers, tree: None },
            self.first_free.unwrap_or(self.slots.len() as u32),
        );
        if self.first_free.is_some() {
            self.first_free =
                u32::try_from(core::mem::replace(&mut self.slots[index], slot).layers).ok();
        } else {
            self.slots.push(slot);
            self.generations.lengthen(self.slots.len());
            self.boxes.resize(self.slots.len().div_ceil(64), 0);
        }
        self.generations[index] += 1;
        self.len += 1;
        self.count_layers(layers, 1);
        index
    }

    /// Puts slots that were only occupied into the tree.
    pub fn enter_all(&mut self, indices: impl ExactSizeIterator<Item = u32>) {
        let mut entries = Vec::with_capacity(indices.len());
        entries.extend(indices.filter_map(|index| self.entry(index, TreeKind::Static)));
        let (tree, are_many) =
            (&mut self.trees[TreeKind::Static as usize], entries.len() >= self.len / 4);
        if !(are_many && tree.try_repack(&entries).is_ok()) {
            entries.into_iter().for_each(|entry| tree.insert(entry));
        }
    }

    pub fn remove(&mut self, index: u32) {
        self.leave(index);
        self.count_layers(self.slot(index).layers, -1);
        self.slots[index].shape = Point::NAN.into();
        self.len -= 1;
        let generation = &mut self.generations[index];
        *generation = generation.wrapping_add(1);
        // A slot that has run out of generations is retired, so no handle ever comes round again.
        if *generation != 0 {
            self.free(index);
        }
    }

    fn free(&mut self, index: u32) {
        self.slots[index].layers = self.first_free.replace(index).map_or(u64::MAX, u64::from);
    }

    /// The vacant slots, in the order in which they will be used.
    pub fn free_slots(&self) -> impl Iterator<Item = u32> {
        let chain = core::iter::successors(self.first_free, |&index| {
            u32::try_from(self.slot(index).layers).ok()
        });
        chain.chain(self.slots.len() as u32..self.generations.len() as u32)
    }

    /// Drops the vacant slots at the end, and returns how many are left. Their generations stay.
    pub fn shrink_to_fit(&mut self) -> usize {
        let mut free: Vec<_> = self.free_slots().collect();
        let is_kept =
            |&index: &u32| self.generations[index] % 2 == 1 || self.generations[index] == 0;
        let len = (0..self.slots.len() as u32).rfind(is_kept).map_or(0, |last| last as usize + 1);
        free.retain(|&index| (index as usize) < len);
        self.first_free = None;
        free.into_iter().rev().for_each(|index| self.free(index));
        self.slots.truncate(len);
        self.slots.shrink_to_fit();
        self.generations.shrink_to_fit();
        self.boxes.truncate(len.div_ceil(64));
        self.boxes.shrink_to_fit();
        self.trees.iter_mut().for_each(|tree| tree.shrink_to_fit(len));
        len
    }

    /// Becomes a saved scene, whose slots have all been occupied in order.
    #[cfg(feature = "serde")]
    pub fn restore(&mut self, generations: &[u32], free: &[u32]) {
        for (index, &generation) in (0..).zip(generations) {
            self.generations[index] = generation;
            self.len -= usize::from(generation % 2 == 0);
        }
        free.iter().rev().for_each(|&index| self.free(index));
        self.enter_all(0..generations.len() as u32);
    }

    #[cfg(feature = "serde")]
    pub fn generations(&self) -> Vec<u32> {
        self.generations.iter().copied().collect()
    }

    #[inline]
    pub fn edit_shape(&mut self, index: u32, edit: impl FnOnce(&mut Shape)) {
        /// Brings the index up to date when it is dropped, so also if `edit` panics.
        struct Editing<'a>(&'a mut Scene, u32);

        impl Drop for Editing<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.moved(self.1);
            }
        }
        let editing = Editing(self, index);
        edit(&mut editing.0.slots[index].shape);
    }

    /// Inlined, so that a shape of a known kind is measured without a dispatch.
    #[inline(always)]
    pub fn set_shape(&mut self, index: u32, shape: Shape) {
        let (rect, slot) =
            (shape.as_shape().outer_rect().map(Rect::for_index), &mut self.slots[index]);
        let is_plain = !matches!(shape, Shape::Aabb(_)) && !matches!(slot.shape, Shape::Aabb(_));
        slot.shape = shape;
        match (slot.tree, rect) {
            (Some(TreeKind::Dynamic), Some(rect)) => {
                if !is_plain {
                    self.note_box(index, rect);
                }
                self.trees[TreeKind::Dynamic as usize].update(index, rect)
            }
            _ => self.moved(index),
        }
    }

    fn moved(&mut self, index: u32) {
        match (self.slot(index).tree, self.measure(index)) {
            (Some(TreeKind::Dynamic), Some(rect)) => {
                self.trees[TreeKind::Dynamic as usize].update(index, rect)
            }
            // Scenery that changes within its box, as a grid does when a cell is set, is still scenery.
            (Some(TreeKind::Static), Some(rect))
                if self.trees[TreeKind::Static as usize].rect_of(index) == rect => {}
            _ => {
                self.leave(index);
                self.enter(index, TreeKind::Dynamic);
            }
        }
    }

    pub fn set_layers(&mut self, index: u32, layers: u64) {
        let slot = &mut self.slots[index];
        let (before, tree) = (core::mem::replace(&mut slot.layers, layers), slot.tree);
        self.count_layers(before, -1);
        self.count_layers(layers, 1);
        if let Some(tree) = tree {
            self.trees[tree as usize].set_layers(index, layers);
        }
    }

    fn enter(&mut self, index: u32, tree: TreeKind) {
        if let Some(entry) = self.entry(index, tree) {
            self.trees[tree as usize].insert(entry);
        }
    }

    /// What a tree is to hold for a slot, unless its shape is invalid.
    #[inline]
    fn entry(&mut self, index: u32, tree: TreeKind) -> Option<Entry> {
        let (rect, slot) = (self.measure(index)?, &mut self.slots[index]);
        slot.tree = Some(tree);
        Some(Entry { rect, layers: slot.layers, id: index })
    }

    fn leave(&mut self, index: u32) {
        if let Some(tree) = self.slots[index].tree.take() {
            self.trees[tree as usize].remove(index);
        }
    }

    fn count_layers(&mut self, mut layers: u64, change: i32) {
        self.layer_counts.resize(u64::BITS as usize, 0);
        while layers != 0 {
            let count = &mut self.layer_counts[layers.trailing_zeros() as usize];
            (*count, layers) = (count.wrapping_add_signed(change), layers & (layers - 1));
        }
    }

    /// At least the number of shapes that have a layer in `mask`.
    pub fn population(&self, mask: u64) -> u64 {
        self.layer_counts
            .iter()
            .enumerate()
            .map(|(layer, &count)| (mask >> layer & 1) * u64::from(count))
            .sum()
    }

    #[inline]
    pub fn overlapping(&self, rect: Rect, mask: u64) -> impl Iterator<Item = Entry> + use<'_> {
        self.trees[0].overlapping(rect, mask).chain(self.trees[1].overlapping(rect, mask))
    }

    /// The same, leaving out every branch and entry whose box `accept`, if there is one, refuses.
    #[inline]
    pub fn overlapping_where<F: Fn(Rect) -> bool + Copy>(
        &self,
        rect: Rect,
        mask: u64,
        accept: Option<F>,
    ) -> impl Iterator<Item = Entry> + use<'_, F> {
        let (mut walk, mut rest) =
            (self.trees[0].walk(rect, mask, 0, accept), self.trees[1..].iter());
        core::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if let entry @ Some(_) = walk.next() {
                        return entry;
                    }
                    walk = rest.next()?.walk(rect, mask, 0, accept);
                }
            },
        )
    }

    pub fn trees(&self) -> &[Tree; 2] {
        &self.trees
    }

    #[inline]
    pub fn nearest_first(
        &self,
        from: Rect,
        metric: Metric,
        limit: f32,
        mask: u64,
    ) -> NearestFirst<'_> {
        NearestFirst::new([&self.trees[0], &self.trees[1]], from, metric, limit, mask)
    }

    /// The box for a slot's shape, noting whether it is the shape.
    #[inline]
    fn measure(&mut self, index: u32) -> Option<Rect> {
        let rect = self.slots[index].shape.as_shape().outer_rect().map(Rect::for_index);
        self.note_box(index, rect.unwrap_or(Rect::EVERYTHING));
        rect
    }

    fn note_box(&mut self, index: u32, rect: Rect) {
        let shape = &self.slots[index].shape;
        let (word, is_box) = (
            &mut self.boxes[index as usize / 64],
            matches!(shape, Shape::Aabb(_)) && rect != Rect::EVERYTHING,
        );
        *word = *word & !(1 << (index % 64)) | u64::from(is_box) << (index % 64);
    }
}
