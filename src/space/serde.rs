//! The saved form of a space. The index is not stored, but built again.

use super::Space;
use crate::shape::{Geometry, Point, Shape};
use alloc::vec::Vec;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Space", deny_unknown_fields)]
struct Form<S, T> {
    /// One for each slot that was ever used. It is odd while the slot holds a shape, and 0 once it is retired.
    generations: Vec<u32>,
    /// The vacant slots, in the order in which they will be used.
    free: Vec<u32>,
    /// One for each odd generation.
    entries: Vec<Entry<S, T>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<S, T> {
    /// None for an invalid shape that could not be loaded, so that it does not take the whole file with it.
    shape: Option<S>,
    layers: u64,
    value: T,
}

fn is_loadable(shape: &Shape) -> bool {
    match shape {
        Shape::Circle(circle) => circle.center.is_finite() && circle.radius.is_finite(),
        Shape::Capsule(capsule) => {
            capsule.a.is_finite() && capsule.b.is_finite() && capsule.radius.is_finite()
        }
        Shape::Aabb(aabb) => aabb.min.is_finite() && aabb.max.is_finite(),
        Shape::ConvexPolygon(polygon) => {
            polygon.vertices()[0].is_finite() && polygon.radius().is_finite()
        }
        _ => shape.is_valid(),
    }
}

impl<T: Serialize> Serialize for Space<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.iter().map(|(handle, value)| {
            let slot = self.scene.slot(handle.index);
            Entry {
                shape: Some(&slot.shape).filter(|shape| is_loadable(shape)),
                layers: slot.layers,
                value,
            }
        });
        let (generations, free) = (self.scene.generations(), self.scene.free_slots().collect());
        Form { generations, free, entries: entries.collect() }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Space<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Form::<Shape, T> { generations, free, entries } = Form::deserialize(deserializer)?;
        let in_use = generations.iter().filter(|&generation| generation % 2 == 1).count();
        if in_use != entries.len() {
            return Err(Error::custom(format_args!(
                "the space has {in_use} slots in use and {} entries",
                entries.len()
            )));
        }
        let mut listed = free.clone();
        listed.sort_unstable();
        let vacant = (0..)
            .zip(&generations)
            .filter(|&(_, &generation)| generation % 2 == 0 && generation != 0);
        if !vacant.map(|(index, _)| index).eq(listed) {
            return Err(Error::custom("the space's free list is not its vacant slots"));
        }

        let (mut space, mut entries) = (Self::new(), entries.into_iter());
        for generation in &generations {
            let index = space.try_reserve_one().map_err(Error::custom)?;
            let entry = if generation % 2 == 1 { entries.next() } else { None };
            let (shape, layers, value) = entry
                .map_or((None, 0, None), |entry| (entry.shape, entry.layers, Some(entry.value)));
            space.scene.occupy(shape.unwrap_or(Point::NAN.into()), layers);
            space.values[index] = value;
        }
        space.scene.restore(&generations, &free);
        Ok(space)
    }
}
