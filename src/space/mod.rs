//! [`Space`]: a collection of shapes, each with a value of the game's, found by handle or by place.
//!
//! A space is a generational arena with a spatial index. Each shape lives in a numbered *slot*, and
//! a [`Handle`] is a slot's index with the *generation* that the slot had when the shape went in.
//! Removing the shape changes the generation, so the handle is *stale* from then on, even once the
//! slot is used again.
//!
//! Only the game's values depend on the type `T`. All else is in a [`Scene`], so that the queries,
//! the mover and the character controller are compiled once, and not for each `T`. This file checks
//! handles, keeps the values in step with the slots, and leaves the rest to the scene.
//!
//! | File | Job |
//! |---|---|
//! | `scene.rs` | the slots, their generations, and the two trees of their boxes |
//! | `queries.rs` | overlaps, pairs, casts and nearest shapes |
//! | `iter.rs` | the iterator of a `for` loop over a space |
//! | `overlaps.rs` | [`Overlaps`], which turns each frame's results into enter and leave events |
//! | `scratch.rs` | working memory that is kept from one call of `step_all` to the next |
//! | `short_list.rs` | a list that allocates only when it is long, for gathering results |
//! | `serde.rs` | the saved forms of a space and a handle |
//!
//! The methods that move or look through a space, such as `move_shape`, are in `mover/`.

mod iter;
mod overlaps;
mod queries;
mod scene;
mod scratch;
#[cfg(feature = "serde")]
mod serde;
mod short_list;

pub use overlaps::Overlaps;
pub use scene::Scene;
pub use short_list::ShortList;

#[cfg(feature = "serde")]
use self::serde::SavedHandle;
use crate::bvh::{Chunks, MAX_ITEMS};
use crate::composite::TileGrid;
use crate::pairs::CapacityError;
use crate::shape::Shape;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};
use scene::SLOTS_PER_CHUNK;

/// A world of shapes, each with a value of yours and 64 layer bits.
///
/// Every query takes a mask, and sees only the shapes that have a layer in it. Its results are
/// those of the one-pair functions on every such shape. Changes take effect at once, none of them
/// stalls a frame, and shapes that stand still cost nothing. Queries take `&self`, so threads can
/// share a space.
///
/// This needs the `space` feature.
///
/// ```
/// use graze2d::{Aabb, Circle, Ray, Space};
///
/// const WALL: u64 = 1;
/// const ENEMY: u64 = 2;
///
/// let mut space = Space::new();
/// space.insert(Aabb::from_corners([5.0, -9.0], [6.0, 9.0]), WALL, "wall");
/// let bat = space.insert(Circle::new([9.0, 0.0], 1.0), ENEMY, "bat");
///
/// let shot = Ray::new([0.0, 0.0], [1.0, 0.0]);
/// let (first, _) = space.raycast(&shot, WALL | ENEMY).next().unwrap();
/// assert_eq!(space[first], "wall");
///
/// space.set_shape(bat, Circle::new([4.5, 0.0], 1.0));
/// assert_eq!(space.pairs(ENEMY, WALL).count(), 1);
/// ```
#[doc(alias = "World", alias = "Bvh", alias = "DynamicTree", alias = "QuadTree")]
pub struct Space<T> {
    pub(crate) scene: Scene,
    /// The game's value for each slot, by its index. It is `Some` exactly if the slot is occupied.
    values: Chunks<Option<T>, SLOTS_PER_CHUNK>,
}

clone_by_fields!(Space<T> { scene, values });

impl<T> Space<T> {
    /// The most shapes at one time: 268,435,456.
    pub const MAX_SHAPES: usize = MAX_ITEMS;

    /// Returns an empty space. It allocates nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self { scene: Scene::default(), values: Chunks::default() }
    }

    /// Returns an empty space with room for this many shapes, or for as many as memory allows.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut space = Self::new();
        let has_room =
            space.scene.try_reserve(capacity).is_ok() && space.values.try_reserve(capacity).is_ok();
        // After a failure, starting afresh gives back whatever was reserved before it.
        if has_room { space } else { Self::new() }
    }

    /// Gives back the memory that removed shapes took, except for four bytes each, which keep their
    /// handles stale. It takes time for every shape, so call it between levels.
    pub fn shrink_to_fit(&mut self) {
        let slot_count = self.scene.shrink_to_fit();
        self.values.truncate(slot_count);
        self.values.shrink_to_fit();
    }

    /// How many shapes there are.
    pub fn len(&self) -> usize {
        self.scene.len()
    }

    /// Whether there are no shapes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a shape on the layers whose bits are set, and returns its handle. An invalid shape is
    /// kept, and touches nothing.
    ///
    /// # Panics
    /// Where [`try_insert`](Self::try_insert) would return an error.
    #[track_caller]
    pub fn insert(&mut self, shape: impl Into<Shape>, layers: u64, value: T) -> Handle {
        self.try_insert(shape, layers, value).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Adds a shape as [`insert`](Self::insert) does, but returns an error if there is no room.
    ///
    /// # Errors
    /// Past [`MAX_SHAPES`](Self::MAX_SHAPES), or when memory runs out. The space is unchanged.
    pub fn try_insert(
        &mut self,
        shape: impl Into<Shape>,
        layers: u64,
        value: T,
    ) -> Result<Handle, InsertError<T>> {
        match self.try_reserve_one() {
            Ok(index) => {
                let handle = self.scene.insert(shape.into(), layers);
                self.values[index] = Some(value);
                Ok(handle)
            }
            Err(cause) => Err(InsertError { cause, shape: shape.into(), value }),
        }
    }

    /// Adds many shapes, each with its layers and its value, and returns their handles in order. It
    /// is quicker than calling [`insert`](Self::insert) for each, since the index is built once.
    ///
    /// ```
    /// use graze2d::{Circle, Space};
    ///
    /// const SCENERY: u64 = 1;
    ///
    /// let mut space = Space::new();
    /// let trunk = |x: i32| Circle::new([x as f32, 0.0], 0.4);
    /// let trees = space.insert_all((0..1000).map(|x| (trunk(x), SCENERY, x)));
    /// assert_eq!(space[trees[7]], 7);
    /// ```
    ///
    /// # Panics
    /// Where [`try_insert`](Self::try_insert) would return an error. The shapes before that are
    /// kept.
    #[doc(alias = "bulk_load", alias = "extend")]
    pub fn insert_all(
        &mut self,
        shapes: impl IntoIterator<Item = (impl Into<Shape>, u64, T)>,
    ) -> Vec<Handle> {
        /// Adds the new shapes to the tree when it is dropped, so that a panic in the loop below
        /// leaves none of them stored but missing from the queries.
        struct LoadGuard<'a, T> {
            space: &'a mut Space<T>,
            handles: &'a mut Vec<Handle>,
        }

        impl<T> Drop for LoadGuard<'_, T> {
            fn drop(&mut self) {
                let indices = self.handles.iter().map(|handle| handle.index);
                self.space.scene.add_all_to_static_tree(indices);
            }
        }

        let mut handles = Vec::new();
        let guard = LoadGuard { space: self, handles: &mut handles };
        for (shape, layers, value) in shapes {
            let space = &mut *guard.space;
            let index = space
                .try_reserve_one()
                .unwrap_or_else(|cause| panic!("cannot insert a shape: {cause}"));
            space.scene.occupy_next_slot(shape.into(), layers);
            space.values[index] = Some(value);
            guard.handles.push(space.scene.handle(index));
        }
        drop(guard);
        handles
    }

    /// Removes a shape and returns its value. `None` for a stale handle.
    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        let index = self.scene.find(handle)?;
        self.scene.remove(index);
        self.values[index].take()
    }

    /// Removes the shapes for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle, &mut T) -> bool) {
        for (index, stored) in (0..).zip(self.values.iter_mut()) {
            let Some(value) = stored else { continue };
            if !keep(self.scene.handle(index), value) {
                self.scene.remove(index);
                *stored = None;
            }
        }
    }

    /// Removes every shape. Their handles become stale.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    /// Whether a handle still names a shape.
    pub fn contains(&self, handle: Handle) -> bool {
        self.scene.find(handle).is_some()
    }

    /// Returns a shape's value. `None` for a stale handle.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.values[self.scene.find(handle)?].as_ref()
    }

    /// Returns a shape's value, to change. `None` for a stale handle.
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.values[self.scene.find(handle)?].as_mut()
    }

    /// Returns the shape itself. `None` for a stale handle.
    pub fn shape(&self, handle: Handle) -> Option<&Shape> {
        self.scene.find(handle).map(|index| &self.scene.slot(index).shape)
    }

    /// Returns a shape's layers. `None` for a stale handle.
    pub fn layers(&self, handle: Handle) -> Option<u64> {
        self.scene.find(handle).map(|index| self.scene.slot(index).layers)
    }

    /// Moves a shape to other layers. Returns false for a stale handle.
    pub fn set_layers(&mut self, handle: Handle, layers: u64) -> bool {
        let Some(index) = self.scene.find(handle) else { return false };
        self.scene.set_layers(index, layers);
        true
    }

    /// Replaces a shape, which is how a shape is moved. Returns false for a stale handle.
    #[inline]
    pub fn set_shape(&mut self, handle: Handle, shape: impl Into<Shape>) -> bool {
        let Some(index) = self.scene.find(handle) else { return false };
        self.scene.set_shape(index, shape.into());
        true
    }

    /// Changes a shape in place, so that a polygon can be posed without allocating. Returns false
    /// for a stale handle. If `edit` panics, the space holds the shape as `edit` left it.
    ///
    /// ```
    /// use graze2d::{Polygon, Pose, Shape, Space};
    ///
    /// const HAZARDS: u64 = 1;
    ///
    /// let blade = Polygon::new([[0.0, 0.0], [5.0, -1.0], [4.0, 0.0], [5.0, 1.0]])?;
    /// let mut space = Space::new();
    /// let fan = space.insert(blade.clone(), HAZARDS, ());
    /// let (hub, angle) = ([20.0, 20.0], 0.1);
    /// space.edit_shape(fan, |shape| {
    ///     if let Shape::Polygon(posed) = shape {
    ///         posed.set_transformed(&blade, Pose::new(hub, angle));
    ///     }
    /// });
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[inline]
    pub fn edit_shape(&mut self, handle: Handle, edit: impl FnOnce(&mut Shape)) -> bool {
        let Some(index) = self.scene.find(handle) else { return false };
        self.scene.edit_shape(index, edit);
        true
    }

    /// Returns the grid that a handle names. `None` for a stale handle, and for any other shape.
    pub fn grid(&self, handle: Handle) -> Option<&TileGrid> {
        if let Shape::TileGrid(grid) = self.shape(handle)? { Some(grid) } else { None }
    }

    /// Changes the [`grid`](Self::grid) that a handle names in place, and returns what `edit`
    /// returns. `None` for a stale handle, and for any other shape.
    ///
    /// ```
    /// use graze2d::{Circle, Space, Tile, TileGrid};
    ///
    /// const TERRAIN: u64 = 1;
    ///
    /// let (origin, cell_size) = ([0.0, 0.0], [1.0, 1.0]);
    /// let (columns, rows) = (50, 50);
    /// let solid = TileGrid::from_fn(origin, cell_size, columns, rows, |_, _| true)?;
    /// let mut level = Space::new();
    /// let rock = level.insert(solid, TERRAIN, ());
    /// let blast = Circle::new([20.0, 20.0], 1.0);
    /// assert_eq!(level.edit_grid(rock, |grid| grid.fill(&blast, Tile::EMPTY)), Some(4));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    pub fn edit_grid<R>(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut TileGrid) -> R,
    ) -> Option<R> {
        // Return early for any other shape, which `edit_shape` would measure again for nothing.
        self.grid(handle)?;
        let mut result = None;
        self.edit_shape(handle, |shape| {
            if let Shape::TileGrid(grid) = shape {
                result = Some(edit(grid));
            }
        });
        result
    }

    /// Returns every handle with its value, in the order of the handles.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.into_iter()
    }

    /// Returns what [`iter`](Self::iter) does, with values that can be changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        (0..)
            .zip(self.values.iter_mut())
            .filter_map(|(index, value)| Some((self.scene.handle(index), value.as_mut()?)))
    }

    /// Makes room for one more shape and its value, and returns the index of the slot that the
    /// next shape will get. Reserving first is what lets a failed insertion change nothing.
    #[inline]
    fn try_reserve_one(&mut self) -> Result<u32, CapacityError> {
        let index = self.scene.try_reserve_one()?;
        let needed_len = index as usize + 1;
        self.values.try_reserve(needed_len.saturating_sub(self.values.len()))?;
        self.values.extend_to(needed_len);
        Ok(index)
    }
}

impl<T> Default for Space<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Panics for a stale handle, as a slice does for a bad index. [`Space::get`] does not.
impl<T> Index<Handle> for Space<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle) -> &T {
        self.get(handle).expect("stale handle")
    }
}

impl<T> IndexMut<Handle> for Space<T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle) -> &mut T {
        self.get_mut(handle).expect("stale handle")
    }
}

impl<T: fmt::Debug> fmt::Debug for Space<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self
            .iter()
            .map(|(handle, value)| (handle, (&self.scene.slot(handle.index).shape, value)));
        f.debug_map().entries(entries).finish()
    }
}

/// The name of one shape in a [`Space`]. Once that shape is removed the handle is *stale*, and it
/// never names another shape.
///
/// It means something only to the space that gave it, and to clones and saved copies of that space.
///
/// This needs the `space` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(::serde::Serialize, ::serde::Deserialize),
    serde(from = "SavedHandle", into = "SavedHandle")
)]
pub struct Handle {
    /// The shape's slot. This field is first, so that handles sort in the order of their slots.
    pub(crate) index: u32,
    /// The generation that the slot has for as long as it holds this shape.
    pub(crate) generation: u32,
}

impl Handle {
    /// Returns the handle as one number, to send or to keep in another library's user data.
    ///
    /// ```
    /// use graze2d::{Handle, Point, Space};
    ///
    /// const MARKERS: u64 = 1;
    ///
    /// let mut space = Space::new();
    /// let bits = space.insert(Point::ZERO, MARKERS, "spawn").to_bits();
    /// assert_eq!(space[Handle::from_bits(bits)], "spawn");
    /// ```
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Bits that name no shape give a stale handle.
    #[must_use]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// What [`Space::try_insert`] could not store, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InsertError<T> {
    /// Why the shape was refused.
    pub cause: CapacityError,
    /// The shape, handed back.
    pub shape: Shape,
    /// The value, handed back.
    pub value: T,
}

impl<T> fmt::Display for InsertError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot insert a shape: {}", self.cause)
    }
}

impl<T: fmt::Debug> core::error::Error for InsertError<T> {}
