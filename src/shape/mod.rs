//! The shapes as data: a file for each. `view` is how the queries read them, `build` how the larger ones are
//! made, and `serde` how they are stored.

mod aabb;
mod any;
#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "approx")]
mod approx_composite;
mod build;
mod capsule;
mod circle;
mod compound;
mod convex_polygon;
mod error;
mod geometry;
pub mod grid;
pub mod mass;
pub mod measures;
mod obb;
mod owned;
mod point;
mod polygon;
mod polyline;
mod pose;
mod remap;
mod segment;
#[cfg(feature = "serde")]
mod serde;
mod triangle;
mod view;

pub use aabb::Aabb;
pub use any::Shape;
pub use build::{Outline, SmallHull, hull};
pub use build::{Style, curves};
pub use capsule::Capsule;
pub use circle::Circle;
pub use compound::Compound;
pub use convex_polygon::ConvexPolygon;
pub use error::{MAX_VERTICES, ShapeError};
pub use geometry::Geometry;
pub use grid::{Tile, TileGrid};
pub use obb::Obb;
pub use point::{Point, point};
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use pose::Pose;
pub use segment::Segment;
pub use triangle::Triangle;
pub use view::{
    AsShape, Bounds, CompositeRef, Convex, Corners, Kind, Part, PartId, Parts, Placed, Proxy, Run,
    ShapeRef, Stretch, Union, are_small_convex, edges, small_pair, valid_pair, with_proxies,
};
