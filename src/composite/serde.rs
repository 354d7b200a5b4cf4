//! The stored forms of [`ConvexPolygon`], [`Polygon`], [`Polyline`] and [`Compound`], and the
//! loading of a [`Shape`].
//!
//! Only what the user gave is stored. Loading goes through the constructors, which check the data
//! and rebuild the trees. The names and the order of the fields are part of the stored format.
//!
//! Derived code would read all of a file before any check ran. So that a bad file cannot exhaust
//! the memory or the stack, two things are written by hand:
//!
//! - A list of vertices is refused as soon as it is too long. See [`BoundedList`].
//! - A compound is refused as soon as it is nested too deep. A compound holds shapes, and a shape
//!   may be a compound, so [`ShapeSeed`] and [`CompoundSeed`] pass the depth to each other.

use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::error::{MAX_VERTICES, ShapeError};
use super::polygon::{Polygon, Polyline};
use crate::shape::{Point, Shape};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, EnumAccess, Error, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The stored form of a [`ConvexPolygon`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "ConvexPolygon", deny_unknown_fields)]
struct ConvexPolygonForm<'a> {
    /// The hull, from the vertex whose number is 0, so that the ids in manifolds survive a save.
    vertices: StoredRing<'a>,
    #[serde(default)]
    radius: f32,
}

impl Serialize for ConvexPolygon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let vertices = BoundedList(self.numbered_vertices().collect());
        ConvexPolygonForm { vertices, radius: self.radius() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ConvexPolygon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = ConvexPolygonForm::deserialize(deserializer)?;
        // `hull` makes the same checks, but would number the vertices afresh.
        let mut vertices = Vec::new();
        ShapeError::read_ring(&mut vertices, 0, form.vertices.points()).map_err(Error::custom)?;
        Ok(Self::from_vertices(vertices, form.radius))
    }
}

/// The stored form of a [`Polygon`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "Polygon", deny_unknown_fields)]
struct PolygonForm<'a> {
    outline: StoredRing<'a>,
    #[serde(default)]
    holes: BoundedList<'a, StoredRing<'a>>,
}

impl Serialize for Polygon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rings = self.rings().map(|ring| BoundedList(ring.into()));
        let outline = rings.next().unwrap_or_default();
        PolygonForm { outline, holes: BoundedList(rings.collect()) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Polygon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let PolygonForm { outline, holes: BoundedList(holes) } =
            PolygonForm::deserialize(deserializer)?;
        Self::with_holes(outline.points(), holes.iter().map(StoredRing::points))
            .map_err(Error::custom)
    }
}

/// The stored form of a [`Polyline`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "Polyline", deny_unknown_fields)]
struct PolylineForm<'a> {
    vertices: StoredRing<'a>,
    #[serde(default)]
    closed: bool,
}

impl Serialize for Polyline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let vertices = BoundedList(self.vertices().into());
        PolylineForm { vertices, closed: self.is_closed() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Polyline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = PolylineForm::deserialize(deserializer)?;
        let points = form.vertices.points();
        let polyline = if form.closed { Self::closed(points) } else { Self::new(points) };
        polyline.map_err(Error::custom)
    }
}

/// A list of vertices or of rings, which fails to load as soon as it holds more than
/// [`MAX_VERTICES`] vertices in all. It is stored as a plain list.
///
/// It borrows its items to save them, and owns them once loaded.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
struct BoundedList<'a, T: Clone>(Cow<'a, [T]>);

/// The vertices of one ring.
type StoredRing<'a> = BoundedList<'a, Point>;

impl StoredRing<'_> {
    fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().copied()
    }
}

/// An item of a [`BoundedList`].
trait VertexCount: Clone {
    /// Returns how much the item counts towards the limit on vertices.
    fn vertex_count(&self) -> usize;
}

impl VertexCount for Point {
    fn vertex_count(&self) -> usize {
        1
    }
}

impl VertexCount for StoredRing<'_> {
    /// An empty ring counts as one vertex, so that an endless list of them is refused too.
    fn vertex_count(&self) -> usize {
        self.0.len().max(1)
    }
}

impl<'de, T: VertexCount + Deserialize<'de>> Deserialize<'de> for BoundedList<'_, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = deserializer.deserialize_seq(BoundedListVisitor(PhantomData))?;
        Ok(Self(items.into()))
    }
}

/// Reads the items of a [`BoundedList`], and counts their vertices as it goes.
struct BoundedListVisitor<T>(PhantomData<T>);

impl<'de, T: VertexCount + Deserialize<'de>> Visitor<'de> for BoundedListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of vertices")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        let mut vertex_count = 0;
        while let Some(item) = items.next_element::<T>()? {
            vertex_count += item.vertex_count();
            if vertex_count > MAX_VERTICES {
                return Err(Error::custom(ShapeError::TooManyVertices));
            }
            list.push(item);
        }
        Ok(list)
    }
}

/// A compound is stored as the list of its children.
impl Serialize for Compound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.children().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Compound {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CompoundSeed { depth: 0 }.deserialize(deserializer)
    }
}

/// Loads a compound, unless it is nested too deep.
struct CompoundSeed {
    /// How many other compounds this one is inside.
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for CompoundSeed {
    type Value = Compound;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Compound, D::Error> {
        if self.depth == Compound::MAX_NESTING {
            return Err(Error::custom(ShapeError::NestedTooDeep));
        }
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for CompoundSeed {
    type Value = Compound;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of shapes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Compound, A::Error> {
        let mut children = Vec::new();
        while let Some(child) = items.next_element_seed(ShapeSeed { depth: self.depth + 1 })? {
            Compound::push_checked(&mut children, child).map_err(Error::custom)?;
        }
        Ok(Compound::of(children))
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ShapeSeed { depth: 0 }.deserialize(deserializer)
    }
}

/// Loads a [`Shape`] as derived code would, except that it passes the depth on to a compound.
struct ShapeSeed {
    /// How many compounds the shape is inside.
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for ShapeSeed {
    type Value = Shape;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Shape, D::Error> {
        deserializer.deserialize_enum("Shape", VARIANTS, self)
    }
}

/// The stored names of the variants of [`Shape`], in its order.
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

/// Implements [`Visitor`] for [`ShapeSeed`], given the variants of [`Shape`]. They must be in its
/// order, since binary formats store a variant's position.
macro_rules! load_by_variant {
    ($($name:ident),*) => {
        /// The tag that says which variant of [`Shape`] follows.
        #[derive(Deserialize)]
        #[serde(variant_identifier, rename_all = "snake_case")]
        enum ShapeTag { $($name),* }

        impl<'de> Visitor<'de> for ShapeSeed {
            type Value = Shape;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("enum Shape")
            }

            fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Shape, A::Error> {
                let (tag, value) = data.variant()?;
                if let ShapeTag::Compound = tag {
                    let seed = CompoundSeed { depth: self.depth };
                    return value.newtype_variant_seed(seed).map(Shape::Compound);
                }
                match tag {
                    $(ShapeTag::$name => value.newtype_variant().map(Shape::$name),)*
                }
            }
        }
    };
}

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
