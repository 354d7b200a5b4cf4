//! The shapes of a space and their trees, without the user's values.

use crate::broad::CapacityError;
use crate::shape::{Aabb, AsShape, Point, Shape, ShapeRef};
use crate::tree::{Entry, MAX_ITEMS, Metric, NearestFirst, Rect, Tree, try_grow};
use alloc::vec::Vec;

/// Names one shape in a [`Space`](super::Space) until that shape is removed, and nothing after.
///
/// It means something only to the space that gave it, and to clones of that space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(super) index: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub shape: Shape,
    pub layers: u64,
    /// Which tree holds it. Invalid shapes are in neither.
    tree: Option<TreeKind>,
}

/// Shapes that have moved are kept apart, so that moving them never disturbs the scenery's tree.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeKind {
    Static,
    Dynamic,
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    slots: Vec<Slot>,
    /// Odd while the slot is in use. Apart from `slots`, since many queries need only this.
    generations: Vec<u32>,
    /// A bit for each slot whose shape is the very box that its tree holds, as a tile's is.
    boxes: Vec<u64>,
    /// Always has room for every slot, so that removal cannot fail.
    free: Vec<u32>,
    trees: [Tree; 2],
    /// How many shapes are on each layer. Empty until the first insertion.
    layer_counts: Vec<u32>,
    len: usize,
}

impl Scene {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn slot(&self, index: u32) -> &Slot {
        &self.slots[index as usize]
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index as usize] }
    }

    #[inline]
    pub fn is_box(&self, index: u32) -> bool {
        self.boxes[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// An entry's shape, without the cache miss of fetching it if the entry says it all.
    #[inline(always)]
    pub fn view(&self, Entry { rect, id, .. }: Entry) -> ShapeRef<'_> {
        if self.is_box(id) {
            Aabb { min: rect.min, max: rect.max }.into()
        } else {
            self.slot(id).shape.as_shape()
        }
    }

    /// The slot that a handle names, unless it is stale.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<u32> {
        (self.generations.get(handle.index as usize) == Some(&handle.generation))
            .then_some(handle.index)
    }

    /// Makes room for one more, and returns the slot that it will get.
    pub fn try_reserve(&mut self) -> Result<u32, CapacityError> {
        let index = self.free.last().copied().unwrap_or(self.slots.len() as u32);
        if index as usize == self.slots.len() {
            if self.slots.len() >= MAX_ITEMS {
                return Err(CapacityError::TooManyShapes { limit: MAX_ITEMS });
            }
            try_grow(&mut self.slots, 1)?;
            try_grow(&mut self.generations, 1)?;
            try_grow(&mut self.boxes, 1)?;
            self.free.try_reserve_exact(self.slots.capacity())?;
            self.layer_counts.try_reserve_exact(u64::BITS as usize - self.layer_counts.len())?;
        }
        self.trees[TreeKind::Static as usize].try_reserve(index)?;
        Ok(index)
    }

    pub fn insert(&mut self, shape: Shape, layers: u64) -> Handle {
        let index = self.free.pop().unwrap_or(self.slots.len() as u32);
        let slot = Slot { shape, layers, tree: None };
        match self.slots.get_mut(index as usize) {
            Some(vacant) => *vacant = slot,
            None => {
                self.slots.push(slot);
                self.generations.push(0);
                self.boxes.resize(self.slots.len().div_ceil(64), 0);
            }
        }
        self.generations[index as usize] += 1;
        self.len += 1;
        self.count_layers(layers, 1);
        self.enter(index, TreeKind::Static);
        self.handle(index)
    }

    pub fn remove(&mut self, index: u32) {
        self.leave(index);
        self.count_layers(self.slot(index).layers, -1);
        self.slots[index as usize].shape = Point::NAN.into();
        self.len -= 1;
        let generation = &mut self.generations[index as usize];
        *generation = generation.wrapping_add(1);
        // A slot that has run out of generations is retired, so no handle ever comes round again.
        if *generation != 0 {
            self.free.push(index);
        }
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
        edit(&mut editing.0.slots[index as usize].shape);
    }

    fn moved(&mut self, index: u32) {
        match (self.slot(index).tree, self.measure(index)) {
            (Some(TreeKind::Dynamic), Some(rect)) => {
                self.trees[TreeKind::Dynamic as usize].update(index, rect)
            }
            _ => {
                self.leave(index);
                self.enter(index, TreeKind::Dynamic);
            }
        }
    }

    pub fn set_layers(&mut self, index: u32, layers: u64) {
        let slot = &mut self.slots[index as usize];
        let (before, tree) = (core::mem::replace(&mut slot.layers, layers), slot.tree);
        self.count_layers(before, -1);
        self.count_layers(layers, 1);
        if let Some(tree) = tree {
            self.trees[tree as usize].set_layers(index, layers);
        }
    }

    fn enter(&mut self, index: u32, tree: TreeKind) {
        if let Some(rect) = self.measure(index) {
            let slot = &mut self.slots[index as usize];
            slot.tree = Some(tree);
            self.trees[tree as usize].insert(Entry { rect, layers: slot.layers, id: index });
        }
    }

    fn leave(&mut self, index: u32) {
        if let Some(tree) = self.slots[index as usize].tree.take() {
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

    /// The same, leaving out every branch and entry whose box `accept` refuses.
    #[inline]
    pub fn overlapping_where<F: Fn(Rect) -> bool + Copy>(
        &self,
        rect: Rect,
        mask: u64,
        accept: F,
    ) -> impl Iterator<Item = Entry> + use<'_, F> {
        self.trees[0].walk(rect, mask, 0, accept).chain(self.trees[1].walk(rect, mask, 0, accept))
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

    #[inline]
    pub fn overlapping_pairs(
        &self,
        own_mask: u64,
        other_mask: u64,
    ) -> impl Iterator<Item = [Entry; 2]> + use<'_> {
        (0..4).flat_map(move |which| {
            self.trees[which / 2].pairs(own_mask, &self.trees[which % 2], other_mask)
        })
    }

    /// The box for a slot's shape, noting whether it is the shape. One that reaches past the range
    /// of `f32` gets a box that every ray starts in.
    #[inline]
    fn measure(&mut self, index: u32) -> Option<Rect> {
        let shape = &self.slots[index as usize].shape;
        let rect = shape.as_shape().outer_rect()?;
        let saturated = (rect.min.cmpeq(Point::MIN) | rect.max.cmpeq(Point::MAX)).any();
        let (word, is_box) =
            (&mut self.boxes[index as usize / 64], matches!(shape, Shape::Aabb(_)) && !saturated);
        *word = *word & !(1 << (index % 64)) | u64::from(is_box) << (index % 64);
        Some(if saturated { Rect::EVERYTHING } else { rect })
    }
}
