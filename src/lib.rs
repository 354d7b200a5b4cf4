#![no_std]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;
mod broad;
mod exact;
mod float;
mod motion;
mod query;
mod shape;
mod tree;
pub use broad::{
    CapacityError, Handle, InsertError, PairFinder, Space, pairs_between, pairs_within,
};
pub use glam;
pub use motion::{Moved, Response};
pub use query::{
    Contact, Hit, Ray, closest_points, contact, contains, distance, intersects, penetrates,
    raycast, sweep,
};
pub use shape::{
    Aabb, AsShape, Capsule, Circle, ConvexPolygon, Geometry, MAX_VERTICES, Obb, Point, Polygon,
    Polyline, Pose, Segment, Shape, ShapeError, ShapeRef, Triangle, point,
};
