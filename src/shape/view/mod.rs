//! How the queries see a shape.

mod composite_ref;
mod convex;
mod parts;
mod placed;
mod proxy;
mod shape_ref;
mod stretch;
mod union;

pub use composite_ref::CompositeRef;
pub use convex::{Bounds, Convex, edges};
pub use parts::{Part, PartId, Parts, Run};
pub use placed::Placed;
pub use proxy::{Proxy, with_proxies};
pub use shape_ref::{AsShape, Corners, Kind, ShapeRef, are_small_convex, small_pair, valid_pair};
pub use stretch::Stretch;
pub use union::{Children, Test, Union, Visit};
