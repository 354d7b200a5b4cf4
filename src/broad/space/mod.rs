mod queries;
mod scene;

use super::CapacityError;
use crate::shape::Shape;
use crate::tree::{MAX_ITEMS, try_grow};
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};
pub use scene::{Handle, Scene};

/// A world of shapes, each with a value of yours and 64 layer bits.
///
/// Every query takes a mask, and sees only the shapes that have a layer in it. Its results are
/// those of the one-pair functions on every such shape. Changes take effect at once, and shapes
/// that stand still cost nothing. Queries take `&self`, so threads can share a space.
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
#[derive(Clone)]
#[doc(alias = "World", alias = "Bvh", alias = "DynamicTree", alias = "QuadTree")]
pub struct Space<T> {
    pub(crate) scene: Scene,
    values: Vec<Option<T>>,
}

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
        Self { scene: Scene::default(), values: Vec::new() }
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
        let room = self.scene.try_reserve().and_then(|index| {
            let is_new = index as usize == self.values.len();
            try_grow(&mut self.values, usize::from(is_new))?;
            self.values.extend(is_new.then_some(None));
            Ok(index)
        });
        match room {
            Ok(index) => {
                let handle = self.scene.insert(shape.into(), layers);
                self.values[index as usize] = Some(value);
                Ok(handle)
            }
            Err(cause) => Err(InsertError { cause, shape: shape.into(), value }),
        }
    }

    /// Removes a shape and returns its value. `None` for a stale handle.
    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        let index = self.scene.find(handle)?;
        self.scene.remove(index);
        self.values[index as usize].take()
    }

    /// Removes the shapes for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle, &mut T) -> bool) {
        for (index, value) in (0..).zip(&mut self.values) {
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
        self.values[self.scene.find(handle)? as usize].as_ref()
    }

    /// A shape's value, to change. `None` for a stale handle.
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.values[self.scene.find(handle)? as usize].as_mut()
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
        self.edit_shape(handle, |old| *old = shape.into())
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

    /// Moves a shape to other layers. False for a stale handle.
    pub fn set_layers(&mut self, handle: Handle, layers: u64) -> bool {
        self.scene.find(handle).map(|index| self.scene.set_layers(index, layers)).is_some()
    }

    /// Every handle with its value, in the order of the handles.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..)
            .zip(&self.values)
            .filter_map(|(index, value)| Some((self.scene.handle(index), value.as_ref()?)))
    }

    /// [`iter`](Self::iter), with values to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        (0..)
            .zip(&mut self.values)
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
