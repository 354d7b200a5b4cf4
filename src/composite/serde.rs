//! Format 1 of the shapes that are more than their public fields. Only what the user gave is
//! stored, and loading goes through the constructors.
//!
//! The saved form of a compound, which is the list of its children. Loading carries the depth along, so a
//! file that is nested too deep is refused before it can fill the stack.

use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::error::{MAX_VERTICES, ShapeError};
use super::polygon::{Polygon, Polyline};
use crate::shape::{Point, Shape};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A list that is refused as soon as it holds too many vertices, before it can fill the memory.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
struct Limited<'a, T: Clone>(Cow<'a, [T]>);

type Ring<'a> = Limited<'a, Point>;

trait Weighed: Clone {
    fn vertices(&self) -> usize;
}

impl Weighed for Point {
    fn vertices(&self) -> usize {
        1
    }
}

impl Weighed for Ring<'_> {
    fn vertices(&self) -> usize {
        self.0.len().max(1)
    }
}

impl Ring<'_> {
    fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().copied()
    }
}

impl<'de, T: Weighed + Deserialize<'de>> Deserialize<'de> for Limited<'_, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct List<T>(PhantomData<T>);

        impl<'de, T: Weighed + Deserialize<'de>> Visitor<'de> for List<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of vertices")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
                let (mut list, mut vertices) = (Vec::new(), 0);
                while let Some(item) = items.next_element::<T>()? {
                    vertices += item.vertices();
                    if vertices > MAX_VERTICES {
                        return Err(Error::custom(ShapeError::TooManyVertices));
                    }
                    list.push(item);
                }
                Ok(list)
            }
        }
        deserializer.deserialize_seq(List(PhantomData)).map(|list| Self(list.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "ConvexPolygon", deny_unknown_fields)]
struct ConvexPolygonForm<'a> {
    vertices: Ring<'a>,
    #[serde(default)]
    radius: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Polygon", deny_unknown_fields)]
struct PolygonForm<'a> {
    outline: Ring<'a>,
    #[serde(default)]
    holes: Limited<'a, Ring<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Polyline", deny_unknown_fields)]
struct PolylineForm<'a> {
    vertices: Ring<'a>,
    #[serde(default)]
    closed: bool,
}

macro_rules! stored_as {
    ($($shape:ty: $form:ty, |$saved:ident| $save:expr, |$loaded:ident| $load:expr;)*) => {$(
        impl Serialize for $shape {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $saved = self;
                $save.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $shape {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $loaded = <$form>::deserialize(deserializer)?;
                let shape: Result<Self, ShapeError> = $load;
                shape.map_err(Error::custom)
            }
        }
    )*};
}

stored_as! {
    ConvexPolygon: ConvexPolygonForm<'_>,
        |polygon| ConvexPolygonForm { vertices: Limited(polygon.numbered_vertices().collect()), radius: polygon.radius() },
        |form| {
            // The first that is listed is the one from which manifolds number its features.
            let mut vertices = Vec::new();
            ShapeError::read_ring(&mut vertices, 0, form.vertices.points())
                .map(|_| ConvexPolygon::from_vertices(vertices, form.radius))
        };
    Polygon: PolygonForm<'_>,
        |polygon| {
            let mut rings = polygon.rings().map(|ring| Limited(ring.into()));
            PolygonForm { outline: rings.next().unwrap_or_default(), holes: Limited(rings.collect()) }
        },
        |form| Polygon::with_holes(form.outline.points(), form.holes.0.iter().map(Ring::points));
    Polyline: PolylineForm<'_>,
        |line| PolylineForm { vertices: Limited(line.vertices().into()), closed: line.is_closed() },
        |form| match form.closed {
            true => Polyline::closed(form.vertices.points()),
            false => Polyline::new(form.vertices.points()),
        };
}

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
