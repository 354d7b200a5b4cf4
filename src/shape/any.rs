use super::remap::Remap;
use super::{
    Aabb, Capsule, Circle, Compound, ConvexPolygon, Obb, Point, Polygon, Polyline, Segment,
    TileGrid, Triangle,
};
use super::{AsShape, Geometry, Pose, ShapeRef};

/// Defines [`Shape`] and all that goes variant by variant.
macro_rules! shape_enum {
    ($($name:ident),*) => {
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
        #[non_exhaustive]
        pub enum Shape {
            $(#[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)*
        }

        #[cfg(feature = "serde")]
        super::serde::nested::load_by_variant!($($name),*);

        $(impl From<$name> for Shape {
            #[inline]
            fn from(shape: $name) -> Self {
                Self::$name(shape)
            }
        })*

        impl Clone for Shape {
            #[inline]
            fn clone(&self) -> Self {
                match self {
                    $(Self::$name(shape) => Self::$name(shape.clone()),)*
                }
            }

            fn clone_from(&mut self, source: &Self) {
                match (self, source) {
                    $((Self::$name(own), Self::$name(source)) => own.clone_from(source),)*
                    (own, _) => *own = source.clone(),
                }
            }
        }

        impl AsShape for Shape {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_shape(&self) -> ShapeRef<'_> {
                let view = match self {
                    $(Self::$name(shape) => shape.as_shape(),)*
                };
                ShapeRef { is_dynamic: true, ..view }
            }
        }

        impl Remap for Shape {
            #[inline]
            fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
                match self {
                    $(Self::$name(shape) => shape.remapped(map, radius_factor).into(),)*
                }
            }
        }

        impl Geometry for Shape {
            type Transformed = Self;

            #[inline]
            fn transformed(&self, pose: Pose) -> Self {
                match self {
                    $(Self::$name(shape) => shape.transformed(pose).into(),)*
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
    ConvexPolygon,
    Polygon,
    Polyline,
    Compound,
    TileGrid
);

impl Shape {
    /// Becomes `source.transformed(pose)`, without allocating if it has been so before.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        match (self, source) {
            (Self::ConvexPolygon(own), Self::ConvexPolygon(source)) => {
                own.set_transformed(source, pose)
            }
            (Self::Polygon(own), Self::Polygon(source)) => own.set_transformed(source, pose),
            (Self::Polyline(own), Self::Polyline(source)) => own.set_transformed(source, pose),
            (Self::Compound(own), Self::Compound(source)) => own.set_transformed(source, pose),
            (Self::Compound(own), Self::TileGrid(source)) => source.transform_into(own, pose),
            (own, _) => *own = source.transformed(pose),
        }
    }
}
