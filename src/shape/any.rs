//! [`Shape`], the enum of every kind of shape.
//!
//! Nearly all that a `Shape` does is to match on its variant and pass the call on. One macro writes
//! the enum and all those matches from a single list of the shapes, which follows the macro.

use super::aabb::Aabb;
use super::capsule::Capsule;
use super::circle::Circle;
use super::geometry::{Geometry, Remap};
use super::obb::Obb;
use super::point::Point;
use super::pose::Pose;
use super::segment::Segment;
use super::triangle::Triangle;
use super::view::{AsShape, ShapeRef};
#[cfg(feature = "composite")]
use crate::composite::{Compound, ConvexPolygon, Polygon, Polyline, TileGrid};
use alloc::boxed::Box;

/// Defines [`Shape`], and every `impl` that has a case for each variant. Each entry is the name of
/// a shape, which is also the name of its variant, after an optional `#[cfg]`.
macro_rules! shape_enum {
    ($($(#[$gate:meta])? $name:ident),*) => {
        /// Any one shape, for lists that mix them.
        ///
        /// ```
        /// use graze2d::{Circle, Segment, Shape, pairs_within};
        ///
        /// let shapes: [Shape; 2] =
        ///     [Circle::new([0.0, 0.0], 1.0).into(), Segment::new([1.0, -5.0], [1.0, 5.0]).into()];
        /// assert_eq!(pairs_within(&shapes), [(0, 1)]);
        /// ```
        #[derive(Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        // With composites, loading must limit how deep compounds are nested, which a derive cannot
        // do. `crate::composite` then implements `Deserialize`.
        #[cfg_attr(all(feature = "serde", not(feature = "composite")), derive(serde::Deserialize))]
        #[non_exhaustive]
        pub enum Shape {
            $(
                $(#[$gate])?
                #[doc = concat!("See [`", stringify!($name), "`].")]
                $name($name),
            )*
        }

        $($(#[$gate])? impl From<$name> for Shape {
            #[inline]
            fn from(shape: $name) -> Self {
                Self::$name(shape)
            }
        })*

        // There is no blanket `impl` for `Box<T>`, as there is for `Rc<T>`. It would conflict with
        // one that a user has written for a `Box` of their own type.
        $($(#[$gate])? impl AsShape for Box<$name> {
            #[inline(always)]
            fn as_shape(&self) -> ShapeRef<'_> {
                (**self).as_shape()
            }
        })*

        #[cfg(feature = "approx")]
        impl super::approx::Numbers for Shape {
            fn all_close(&self, other: &Self, close: super::approx::Close<'_>) -> bool {
                match (self, other) {
                    $($(#[$gate])? (Self::$name(a), Self::$name(b)) => a.all_close(b, close),)*
                    _ => false,
                }
            }
        }

        // A derived `clone_from` would not reuse the memory of a composite.
        impl Clone for Shape {
            #[inline]
            fn clone(&self) -> Self {
                match self {
                    $($(#[$gate])? Self::$name(shape) => Self::$name(shape.clone()),)*
                }
            }

            fn clone_from(&mut self, source: &Self) {
                match (self, source) {
                    $($(#[$gate])? (Self::$name(own), Self::$name(source)) => {
                        own.clone_from(source)
                    })*
                    (own, _) => *own = source.clone(),
                }
            }
        }

        impl AsShape for Shape {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_shape(&self) -> ShapeRef<'_> {
                let view = match self {
                    $($(#[$gate])? Self::$name(shape) => shape.as_shape(),)*
                };
                // The kind is known only at run time, which tells a query not to inline itself.
                ShapeRef { is_dynamic: true, ..view }
            }
        }

        impl Remap for Shape {
            #[inline]
            fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
                match self {
                    $($(#[$gate])? Self::$name(shape) => {
                        shape.remapped(map, radius_factor).into()
                    })*
                }
            }
        }

        impl Geometry for Shape {
            type Transformed = Self;

            fn transformed(&self, pose: Pose) -> Self {
                match self {
                    $($(#[$gate])? Self::$name(shape) => shape.transformed(pose).into(),)*
                }
            }
        }
    };
}

// Binary formats store a variant's position, so new shapes go at the end.
shape_enum!(
    Point,
    Circle,
    Segment,
    Triangle,
    Aabb,
    Obb,
    Capsule,
    #[cfg(feature = "composite")]
    ConvexPolygon,
    #[cfg(feature = "composite")]
    Polygon,
    #[cfg(feature = "composite")]
    Polyline,
    #[cfg(feature = "composite")]
    Compound,
    #[cfg(feature = "composite")]
    TileGrid
);

impl Shape {
    /// Sets this shape to `source.transformed(pose)`. It reuses its own memory, so it does not
    /// allocate if it has been set from that source before.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        #[cfg(feature = "composite")]
        if self.set_transformed_in_place(source, pose) {
            return;
        }
        *self = source.transformed(pose);
    }
}

impl AsShape for Box<Shape> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        (**self).as_shape()
    }
}
