//! The shapes as data: a file for each. `view` is how the queries read them, `build` how the larger ones are
//! made, and `serde` how they are stored.

mod aabb;
mod any;
#[cfg(feature = "approx")]
pub mod approx;
mod capsule;
mod circle;
mod convex;
mod geometry;
mod hull;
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
pub use convex::{Bounds, Convex, edges};
pub(crate) use geometry::turns_into_itself;
pub use geometry::{Geometry, Remap, add_convex_lines, add_lines, direction, scale_radius};
pub use hull::{SmallHull, hull_in_place, is_convex_ring, with_translated_hull};
pub use mass::{Mass, reach};
pub use obb::Obb;
pub use point::{Point, point};
pub use pose::Pose;
pub use segment::Segment;
pub use triangle::Triangle;
pub use view::{AsShape, Corners, Kind, ShapeRef, are_small_convex, small_pair, valid_pair};
