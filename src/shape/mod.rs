//! The seven plain shapes, and the forms in which the queries read any shape.
//!
//! No query is written for a particular pair of types. A shape is first made into a view, and the
//! view of a small convex shape can then be made into a list of vertices with a radius:
//!
//! ```text
//!    Circle, Aabb, Polygon, ...    as_shape()     ShapeRef     convex()     Convex
//!    Shape, or a user's type     ------------->   any shape  ----------->   vertices and a radius
//! ```
//!
//! | File | Holds |
//! |---|---|
//! | `point`, `circle`, `segment`, `triangle`, `aabb`, `obb`, `capsule` | one plain shape each |
//! | `any` | [`Shape`], the enum of all shapes |
//! | `pose` | [`Pose`], a rotation and a translation |
//! | `view` | [`AsShape`] and [`ShapeRef`], through which a query receives a shape |
//! | `convex` | [`Convex`], the one form of every convex shape, [`Bounds`], and exact hulls |
//! | `geometry` | [`Geometry`], the public trait that moves and measures a shape |
//! | `mass` | the area, centre, inertia and bounding circle, for `Geometry` |
//! | `no_composite` | a stand-in for the composite shapes, in a build without them |
//! | `approx`, `serde` | the traits of those two crates |
//!
//! The five composite shapes are in `crate::composite`.

mod aabb;
mod any;
#[cfg(feature = "approx")]
pub mod approx;
mod capsule;
mod circle;
mod convex;
mod geometry;
mod mass;
#[cfg(not(feature = "composite"))]
mod no_composite;
mod obb;
mod point;
mod pose;
mod segment;
#[cfg(feature = "serde")]
mod serde;
mod triangle;
mod view;

pub use aabb::Aabb;
pub use any::Shape;
pub use capsule::Capsule;
pub use circle::Circle;
pub use convex::{
    Bounds, Convex, SmallHull, edges, hull_in_place, is_convex_ring, with_translated_hull,
};
pub(crate) use geometry::impl_geometry;
pub use geometry::{Geometry, Remap, add_convex_segments, add_segments, scale_radius};
pub use mass::{Mass, reach};
pub use obb::Obb;
pub use point::{Point, point};
pub use pose::{Pose, direction};
pub use segment::Segment;
pub use triangle::Triangle;
pub use view::{AsShape, Corners, Kind, ShapeRef, are_small_convex, filter_pair, valid_pair};
