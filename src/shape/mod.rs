//! The shapes as data: a file for each, and the views of them that the queries read.

mod aabb;
mod any;
#[cfg(feature = "approx")]
mod approx;
mod capsule;
mod circle;
mod convex;
mod convex_polygon;
mod error;
mod geometry;
pub mod hull;
pub mod mass;
mod obb;
mod outline;
mod parts;
mod placed;
mod point;
mod polygon;
mod polyline;
mod pose;
mod proxy;
mod segment;
#[cfg(feature = "serde")]
mod serde;
mod stretch;
mod triangle;
mod view;

pub use aabb::Aabb;
pub use any::Shape;
pub use capsule::Capsule;
pub use circle::Circle;
pub use convex::{Convex, edges};
pub use convex_polygon::ConvexPolygon;
pub use error::{MAX_VERTICES, ShapeError};
pub use geometry::Geometry;
pub use obb::Obb;
pub use outline::Outline;
pub use parts::{Bounds, Part, PartId, Parts, StoredPart};
pub use placed::Placed;
pub use point::{Point, point};
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use pose::Pose;
pub use proxy::{Proxy, with_proxies};
pub use segment::Segment;
pub use stretch::Stretch;
pub use triangle::Triangle;
pub use view::{AsShape, Corners, Kind, ShapeRef, small_pair};
