//! Shapes of many parts: which parts matter, and the exact answers that no one part shows.

#[cfg(feature = "approx")]
mod approx;
mod cast;
mod compound;
mod containment;
mod convex_polygon;
mod distance;
mod error;
mod fill;
mod grid;
mod outline;
mod overlap;
mod parts;
mod polygon;
mod proxy;
#[cfg(feature = "serde")]
mod serde;
mod traverse;
mod view;

pub use cast::{Swing, cast_children, sweep_turning, swept};
pub use compound::Compound;
pub use containment::contains;
pub use convex_polygon::ConvexPolygon;
pub use distance::{Hulls, closest_points, distance, hulls_axis, hulls_contact};
pub use error::{MAX_VERTICES, ShapeError};
pub use fill::Stretch;
pub use grid::{Tile, TileGrid, raycast_grid};
pub use outline::PlacedOutline;
pub use overlap::{
    intersects, is_enclosed, is_on_internal_edge, penetrates, penetrates_union, proxies_intersect,
    proxies_penetrate,
};
pub use parts::{CellRun, Part, PartId, Parts, Union};
pub use polygon::{Polygon, Polyline};
pub use proxy::{Proxy, with_proxies};
pub use traverse::{off_edge, padded_radius, search_near, search_parts};
pub use view::{CompositeRef, add_composite_lines, composite_mass, composite_reach};
