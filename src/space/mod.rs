mod overlaps;
mod queries;
mod scene;
#[cfg(feature = "serde")]
mod serde;
mod short_list;

pub use overlaps::Overlaps;
pub use scene::Scene;
pub use short_list::ShortList;

use crate::bvh::{Chunks, MAX_ITEMS};
use crate::composite::TileGrid;
use crate::pairs::CapacityError;
use crate::shape::Shape;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};

/// A world of shapes, each with a value of yours and 64 layer bits.
///
/// Every query takes a mask, and sees only the shapes that have a layer in it. Its results are
/// those of the one-pair functions on every such shape. Changes take effect at once, none of them stalls a frame,
/// and shapes that stand still cost nothing. Queries take `&self`, so threads can share a space.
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
    values: Chunks<Option<T>, 2048>,
}

clone_by_fields!(Space<T> { scene, values });

/// What [`Space::try_insert`] could not store, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InsertError<T> {
    /// Why it was refused.
    pub cause: CapacityError,
    /// The shape, handed back.
    pub shape: Shape,
    /// The value, handed back.
    pub value: T,
}

impl<T> Space<T> {
    /// The most shapes at one time: 268,435,456.
    pub const MAX_SHAPES: usize = MAX_ITEMS;

    /// An empty space. It allocates nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self { scene: Scene::default(), values: Chunks::default() }
    }

    /// An empty space with room for this many shapes, or for as many as memory allows.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut space = Self::new();
        if space.scene.try_reserve(capacity).is_err() || space.values.try_reserve(capacity).is_err()
        {
            return Self::new();
        }
        space
    }

    /// Gives back the memory that removed shapes took, but for four bytes each, which keep their handles
    /// stale. It takes time for every shape, so call it between levels.
    pub fn shrink_to_fit(&mut self) {
        self.values.truncate(self.scene.shrink_to_fit());
        self.values.shrink_to_fit();
    }

    /// How many shapes there are.
    pub fn len(&self) -> usize {
        self.scene.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a shape on the layers whose bits are set. An invalid shape is kept, and touches nothing.
    ///
    /// # Panics
    /// Where [`try_insert`](Self::try_insert) would return an error.
    #[track_caller]
    pub fn insert(&mut self, shape: impl Into<Shape>, layers: u64, value: T) -> Handle {
        self.try_insert(shape, layers, value).unwrap_or_else(|error| panic!("{error}"))
    }

    /// [`insert`](Self::insert), for input that may be too much.
    ///
    /// # Errors
    /// Past [`MAX_SHAPES`](Self::MAX_SHAPES), or when memory runs out. The space is unchanged.
    pub fn try_insert(
        &mut self,
        shape: impl Into<Shape>,
        layers: u64,
        value: T,
    ) -> Result<Handle, InsertError<T>> {
        let room = self.try_reserve_one();
        match room {
            Ok(index) => {
                let handle = self.scene.insert(shape.into(), layers);
                self.values[index] = Some(value);
                Ok(handle)
            }
            Err(cause) => Err(InsertError { cause, shape: shape.into(), value }),
        }
    }

    /// [`insert`](Self::insert) for each shape with its layers and its value, but quicker, since the index is
    /// built once. Returns their handles, in order.
    ///
    /// ```
    /// use graze2d::{Circle, Space};
    ///
    /// let mut space = Space::new();
    /// let trees = space.insert_all((0..1000).map(|x| (Circle::new([x as f32, 0.0], 0.4), 1, x)));
    /// assert_eq!(space[trees[7]], 7);
    /// ```
    ///
    /// # Panics
    /// Where [`try_insert`](Self::try_insert) would return an error. The shapes before that are kept.
    #[doc(alias = "bulk_load", alias = "extend")]
    pub fn insert_all(
        &mut self,
        shapes: impl IntoIterator<Item = (impl Into<Shape>, u64, T)>,
    ) -> Vec<Handle> {
        /// Indexes the shapes when it is dropped, so also if their iterator panics.
        struct Loading<'a, T>(&'a mut Space<T>, &'a mut Vec<Handle>);

        impl<T> Drop for Loading<'_, T> {
            fn drop(&mut self) {
                self.0.scene.enter_all(self.1.iter().map(|handle| handle.index));
            }
        }
        let mut handles = Vec::new();
        let loading = Loading(self, &mut handles);
        for (shape, layers, value) in shapes {
            let index = loading
                .0
                .try_reserve_one()
                .unwrap_or_else(|cause| panic!("cannot insert a shape: {cause}"));
            loading.0.scene.occupy(shape.into(), layers);
            loading.0.values[index] = Some(value);
            loading.1.push(loading.0.scene.handle(index));
        }
        drop(loading);
        handles
    }

    #[inline]
    fn try_reserve_one(&mut self) -> Result<u32, CapacityError> {
        let index = self.scene.try_reserve_one()?;
        self.values.try_reserve((index as usize + 1).saturating_sub(self.values.len()))?;
        self.values.lengthen(index as usize + 1);
        Ok(index)
    }

    /// Removes a shape and returns its value. `None` for a stale handle.
    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        let index = self.scene.find(handle)?;
        self.scene.remove(index);
        self.values[index].take()
    }

    /// Removes the shapes for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle, &mut T) -> bool) {
        for (index, value) in (0..).zip(self.values.iter_mut()) {
            if value.as_mut().is_some_and(|value| !keep(self.scene.handle(index), value)) {
                self.scene.remove(index);
                *value = None;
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

    /// A shape's value. `None` for a stale handle.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.values[self.scene.find(handle)?].as_ref()
    }

    /// A shape's value, to change. `None` for a stale handle.
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.values[self.scene.find(handle)?].as_mut()
    }

    /// The shape itself. `None` for a stale handle.
    pub fn shape(&self, handle: Handle) -> Option<&Shape> {
        self.scene.find(handle).map(|index| &self.scene.slot(index).shape)
    }

    /// A shape's layers. `None` for a stale handle.
    pub fn layers(&self, handle: Handle) -> Option<u64> {
        self.scene.find(handle).map(|index| self.scene.slot(index).layers)
    }

    /// Replaces a shape, which is how it is moved. False for a stale handle.
    #[inline]
    pub fn set_shape(&mut self, handle: Handle, shape: impl Into<Shape>) -> bool {
        self.scene.find(handle).map(|index| self.scene.set_shape(index, shape.into())).is_some()
    }

    /// Changes a shape in place, so that a polygon can be posed without allocating. False for a
    /// stale handle. If `edit` panics, the space holds the shape as `edit` left it.
    ///
    /// ```
    /// use graze2d::{Polygon, Pose, Shape, Space};
    ///
    /// let blade = Polygon::new([[0.0, 0.0], [5.0, -1.0], [4.0, 0.0], [5.0, 1.0]])?;
    /// let mut space = Space::new();
    /// let fan = space.insert(blade.clone(), 1, ());
    /// space.edit_shape(fan, |shape| {
    ///     if let Shape::Polygon(posed) = shape {
    ///         posed.set_transformed(&blade, Pose::new([20.0, 20.0], 0.1));
    ///     }
    /// });
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[inline]
    pub fn edit_shape(&mut self, handle: Handle, edit: impl FnOnce(&mut Shape)) -> bool {
        self.scene.find(handle).map(|index| self.scene.edit_shape(index, edit)).is_some()
    }

    /// The grid that a handle names. `None` for a stale handle, and for any other shape.
    pub fn grid(&self, handle: Handle) -> Option<&TileGrid> {
        if let Shape::TileGrid(grid) = self.shape(handle)? { Some(grid) } else { None }
    }

    /// Changes that [`grid`](Self::grid) in place, and returns what `edit` does.
    ///
    /// ```
    /// use graze2d::{Circle, Space, Tile, TileGrid};
    ///
    /// let mut level = Space::new();
    /// let rock = level.insert(TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 50, 50, |_, _| true)?, 1, ());
    /// let blast = Circle::new([20.0, 20.0], 1.0);
    /// assert_eq!(level.edit_grid(rock, |grid| grid.fill(&blast, Tile::EMPTY)), Some(4));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    pub fn edit_grid<R>(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut TileGrid) -> R,
    ) -> Option<R> {
        let mut result = None;
        self.grid(handle)?;
        self.edit_shape(handle, |shape| {
            if let Shape::TileGrid(grid) = shape {
                result = Some(edit(grid));
            }
        });
        result
    }

    /// Moves a shape to other layers. False for a stale handle.
    pub fn set_layers(&mut self, handle: Handle, layers: u64) -> bool {
        self.scene.find(handle).map(|index| self.scene.set_layers(index, layers)).is_some()
    }

    /// Every handle with its value, in the order of the handles.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..)
            .zip(self.values.iter())
            .filter_map(|(index, value)| Some((self.scene.handle(index), value.as_ref()?)))
    }

    /// [`iter`](Self::iter), with values to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        (0..)
            .zip(self.values.iter_mut())
            .filter_map(|(index, value)| Some((self.scene.handle(index), value.as_mut()?)))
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

impl<T> fmt::Display for InsertError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot insert a shape: {}", self.cause)
    }
}

impl<T: fmt::Debug> core::error::Error for InsertError<T> {}

/// Names one shape in a [`Space`](super::Space) until that shape is removed, and nothing after.
///
/// It means something only to the space that gave it, and to clones and saved copies of that space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(::serde::Serialize, ::serde::Deserialize),
    serde(from = "Form", into = "Form")
)]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// The handle as one number, to send or to keep in another library's user data.
    ///
    /// ```
    /// use graze2d::{Handle, Point, Space};
    ///
    /// let mut space = Space::new();
    /// let bits = space.insert(Point::ZERO, 1, "spawn").to_bits();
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

/// Saved as its bits, so that it can be the key of a JSON map.
#[cfg(feature = "serde")]
#[derive(::serde::Serialize, ::serde::Deserialize)]
#[serde(transparent)]
struct Form(u64);

#[cfg(feature = "serde")]
impl From<Handle> for Form {
    fn from(handle: Handle) -> Self {
        Self(handle.to_bits())
    }
}

#[cfg(feature = "serde")]
impl From<Form> for Handle {
    fn from(form: Form) -> Self {
        Self::from_bits(form.0)
    }
}
