//! Format 1 of the shapes that are more than their public fields. Only what the user gave is
//! stored, and loading goes through the constructors.

use crate::shape::{ConvexPolygon, MAX_VERTICES, Point, Polygon, Polyline, ShapeError};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{Error, SeqAccess, Visitor};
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
