//! The saved form of a compound, which is the list of its children. Loading carries the depth along, so a
//! file that is nested too deep is refused before it can fill the stack.

use crate::shape::{Compound, Shape, ShapeError};
use alloc::vec::Vec;
use core::fmt;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Loads a shape that is inside this many compounds.
#[derive(Clone, Copy)]
struct Child(pub usize);

/// Loads a compound that is inside this many others.
struct Children(pub usize);

/// Does what deriving `Deserialize` for [`Shape`] would, and hands the depth on to a compound.
macro_rules! load_by_variant {
    ($($name:ident),*) => {
        #[derive(serde::Deserialize)]
        #[serde(variant_identifier, rename_all = "snake_case")]
        enum Variant { $($name),* }

        impl<'de> serde::de::Visitor<'de> for Child {
            type Value = Shape;

            fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str("enum Shape")
            }

            fn visit_enum<A: serde::de::EnumAccess<'de>>(self, data: A) -> Result<Shape, A::Error> {
                use serde::de::VariantAccess;
                let (variant, value) = data.variant()?;
                if let Variant::Compound = variant {
                    return value.newtype_variant_seed(Children(self.0)).map(Shape::Compound);
                }
                match variant {
                    $(Variant::$name => value.newtype_variant().map(Shape::$name),)*
                }
            }
        }
    };
}

// In the order of `Shape`'s variants.
load_by_variant!(
    Point,
    Circle,
    Segment,
    Triangle,
    Aabb,
    Obb,
    Capsule,
    ConvexPolygon,
    Polygon,
    Polyline,
    Compound,
    TileGrid
);

const VARIANTS: &[&str] = &[
    "point",
    "circle",
    "segment",
    "triangle",
    "aabb",
    "obb",
    "capsule",
    "convex_polygon",
    "polygon",
    "polyline",
    "compound",
    "tile_grid",
];

impl<'de> DeserializeSeed<'de> for Child {
    type Value = Shape;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Shape, D::Error> {
        deserializer.deserialize_enum("Shape", VARIANTS, self)
    }
}

impl<'de> DeserializeSeed<'de> for Children {
    type Value = Compound;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Compound, D::Error> {
        if self.0 == Compound::MAX_NESTING {
            return Err(Error::custom(ShapeError::NestedTooDeep));
        }
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Children {
    type Value = Compound;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of shapes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Compound, A::Error> {
        let mut children = Vec::new();
        while let Some(child) = items.next_element_seed(Child(self.0 + 1))? {
            Compound::push_checked(&mut children, child).map_err(Error::custom)?;
        }
        Ok(Compound::of(children))
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Child(0).deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Compound {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Children(0).deserialize(deserializer)
    }
}

impl Serialize for Compound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.children().serialize(serializer)
    }
}
