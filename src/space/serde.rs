//! The saved forms of a space and a handle.
//!
//! A loaded space must go on as the saved one would have. Its old handles must name the same
//! shapes, its stale ones must stay stale, and its next insertions must return the same handles. So
//! the generation of every slot and the order of the free list are stored along with the shapes.
//! The trees are not stored but built again, since no result depends on their layout.
//!
//! Loading does not trust the file, and checks that those lists agree before it builds anything.

use super::scene::{RETIRED, is_occupied};
use super::{Handle, Space};
use crate::shape::{Geometry, Point, Shape};
use alloc::vec::Vec;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A space as it is stored. The names and the order of the fields are part of the format.
///
/// `S` and `T` are the types of a shape and a value: references for saving, and owned for loading.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Space", deny_unknown_fields)]
struct SavedSpace<S, T> {
    /// The generation of each slot that was ever used. It is odd while the slot is occupied, 0 once
    /// the slot is retired, and otherwise even, which means vacant.
    generations: Vec<u32>,
    /// The vacant slots, in the order in which they will be used.
    free: Vec<u32>,
    /// What each occupied slot holds, in the order of the slots.
    entries: Vec<SavedSlot<S, T>>,
}

/// An occupied slot as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Entry", deny_unknown_fields)]
struct SavedSlot<S, T> {
    /// The shape, or `None` for an invalid one that [could not be loaded](is_loadable) and so would
    /// spoil the whole file. `None` loads as an invalid point, which touches nothing either.
    shape: Option<S>,
    layers: u64,
    value: T,
}

impl<T: Serialize> Serialize for Space<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.iter().map(|(handle, value)| {
            let slot = self.scene.slot(handle.index);
            let shape = is_loadable(&slot.shape).then_some(&slot.shape);
            SavedSlot { shape, layers: slot.layers, value }
        });
        let saved = SavedSpace {
            generations: self.scene.generations(),
            free: self.scene.free_slots().collect(),
            entries: entries.collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Space<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedSpace::<Shape, T>::deserialize(deserializer)?;
        saved.check()?;
        let SavedSpace { generations, free, entries } = saved;

        // Occupy every slot in order, so that each shape gets its old index. A slot with no shape
        // gets a placeholder on no layers, and `restore` then gives it its true generation.
        let mut space = Self::new();
        let mut entries = entries.into_iter();
        for &generation in &generations {
            let index = space.try_reserve_one().map_err(Error::custom)?;
            let entry = if is_occupied(generation) { entries.next() } else { None };
            let (shape, layers, value) = match entry {
                Some(SavedSlot { shape, layers, value }) => (shape, layers, Some(value)),
                None => (None, 0, None),
            };
            space.scene.occupy_next_slot(shape.unwrap_or(Point::NAN.into()), layers);
            space.values[index] = value;
        }
        space.scene.restore(&generations, &free);
        Ok(space)
    }
}

impl<S, T> SavedSpace<S, T> {
    /// Checks that there is an entry for each occupied slot, and that the free list has each vacant
    /// slot once and nothing else.
    fn check<E: Error>(&self) -> Result<(), E> {
        let in_use = self.generations.iter().filter(|&&generation| is_occupied(generation)).count();
        if in_use != self.entries.len() {
            return Err(E::custom(format_args!(
                "the space has {in_use} slots in use and {} entries",
                self.entries.len()
            )));
        }

        let mut listed = self.free.clone();
        listed.sort_unstable();
        let vacant = (0..)
            .zip(&self.generations)
            .filter(|&(_, &generation)| !is_occupied(generation) && generation != RETIRED)
            .map(|(index, _)| index);
        if !vacant.eq(listed) {
            return Err(E::custom("the space's free list is not its vacant slots"));
        }
        Ok(())
    }
}

/// Whether a shape can be loaded again once it is saved.
///
/// Every valid shape can. An invalid one cannot if it has a NaN or an infinity, which formats such
/// as JSON cannot hold, or if its loader refuses it. That leaves the shapes that are invalid only
/// for a negative radius or for `min > max`, and those are saved as they are.
fn is_loadable(shape: &Shape) -> bool {
    match shape {
        Shape::Circle(circle) => circle.center.is_finite() && circle.radius.is_finite(),
        Shape::Capsule(capsule) => {
            capsule.a.is_finite() && capsule.b.is_finite() && capsule.radius.is_finite()
        }
        Shape::Aabb(aabb) => aabb.min.is_finite() && aabb.max.is_finite(),
        // If any vertex of a convex polygon is not finite, the first is not.
        Shape::ConvexPolygon(polygon) => {
            polygon.vertices()[0].is_finite() && polygon.radius().is_finite()
        }
        _ => shape.is_valid(),
    }
}

/// A handle as it is stored: its bits as one number, so that it can be the key of a JSON map.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SavedHandle(u64);

impl From<Handle> for SavedHandle {
    fn from(handle: Handle) -> Self {
        Self(handle.to_bits())
    }
}

impl From<SavedHandle> for Handle {
    fn from(SavedHandle(bits): SavedHandle) -> Self {
        Self::from_bits(bits)
    }
}
