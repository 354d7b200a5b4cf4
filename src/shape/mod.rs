//! The shapes as data: a file for each, and the views of them that the queries read.

mod aabb;
mod any;
#[cfg(feature = "approx")]
mod approx;
mod capsule;
mod circle;
mod compound;
mod convex;
mod convex_polygon;
mod curves;
mod error;
mod geometry;
pub mod grid;
pub mod hull;
pub mod mass;
#[cfg(feature = "serde")]
mod nested;
mod obb;
mod outline;
mod owned;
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
mod simplify;
mod stretch;
mod triangle;
mod union;
mod view;

pub use aabb::Aabb;
pub use any::Shape;
pub use capsule::Capsule;
pub use circle::Circle;
pub use compound::Compound;
pub use convex::{Convex, edges};
pub use convex_polygon::ConvexPolygon;
pub use error::{MAX_VERTICES, ShapeError};
pub use geometry::Geometry;
pub use grid::{Tile, TileGrid};
pub use hull::SmallHull;
pub use obb::Obb;
pub use outline::Outline;
pub use parts::{Bounds, OwnPart, Part, PartId, Parts, StoredPart};
pub use placed::Placed;
pub use point::{Point, point};
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use pose::Pose;
pub use proxy::{Proxy, with_proxies};
pub use segment::Segment;
pub use stretch::Stretch;
pub use triangle::Triangle;
pub use union::Union;
pub use view::{AsShape, Corners, Kind, ShapeRef, small_pair};
