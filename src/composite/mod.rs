//! The five composite shapes, the interface to their parts, and the queries on them that need no
//! surface normal.
//!
//! `convex/` can answer any query on two small convex shapes. A composite shape is therefore taken
//! apart into small convex *parts*: the edges of an outline, or the children or cells of a union. A
//! tree or a grid finds the few pairs of parts that matter, and `convex/` answers for each pair.
//! Most of the code here is for what no single pair shows, such as a point that is deep inside a
//! polygon, or a line that lies between two flush tiles.
//!
//! The shapes:
//!
//! | File | Holds |
//! |---|---|
//! | `convex_polygon.rs` | [`ConvexPolygon`] |
//! | `large_hulls.rs` | the tree of a convex polygon of many vertices, and its contact with another |
//! | `polygon.rs` | [`Polygon`] and [`Polyline`], and how to simplify one |
//! | `outline.rs` | rings of vertices with their edges in a tree, which those three are built on |
//! | `compound.rs` | [`Compound`] |
//! | `grid/` | [`TileGrid`] |
//! | `error.rs` | [`ShapeError`], and the limits on size |
//! | `serde.rs`, `approx.rs` | the traits of those two crates |
//!
//! The interface that the queries here and all the upper layers use. Read `proxy.rs` first.
//!
//! | File | Holds |
//! |---|---|
//! | `view.rs` | how a view borrows a composite shape, and how it becomes a proxy |
//! | `proxy.rs` | [`Proxy`]: any one shape, as convex, an outline or a union |
//! | `parts.rs` | [`Part`], and the trait [`Parts`] |
//! | `part_pairs.rs` | the searches for pairs of parts, one from each of two shapes |
//! | `union.rs` | [`Union`]: a compound or a grid, as a list of children |
//! | `union_algorithms.rs` | what only a union needs, which is linked only if there is one |
//! | `callbacks.rs` | the closures that those searches take |
//!
//! The queries:
//!
//! | File | Answers |
//! |---|---|
//! | `overlap.rs` | `intersects` and `penetrates` |
//! | `containment.rs` | `contains` |
//! | `distance.rs` | `distance` and `closest_points` |
//! | `cast.rs` | a cast at a union, in the common case where one child decides it |
//! | `turning.rs` | `sweep_turning` |
//!
//! The exact tests behind `penetrates` and `contains`:
//!
//! | File | Tells |
//! |---|---|
//! | `fill.rs` | which side of a line is in a shape's fill |
//! | `internal_edges.rs` | whether a point or a line lies between shapes that adjoin |

#[cfg(feature = "approx")]
mod approx;
mod callbacks;
mod cast;
mod compound;
mod containment;
mod convex_polygon;
mod distance;
mod error;
mod fill;
mod grid;
mod internal_edges;
mod large_hulls;
mod outline;
mod overlap;
mod part_pairs;
mod parts;
mod polygon;
mod proxy;
#[cfg(feature = "serde")]
mod serde;
mod turning;
mod union;
mod union_algorithms;
mod view;

pub use callbacks::{PairTest, PartVisit, ShapeTest};
pub use compound::Compound;
pub use containment::contains;
pub use convex_polygon::ConvexPolygon;
pub use distance::{closest_points, distance};
pub use error::{MAX_VERTICES, ShapeError};
pub use fill::{Stretch, for_each_edge_with_fill};
pub use grid::{Tile, TileGrid, try_raycast_grid};
pub use internal_edges::{is_enclosed, is_on_internal_edge};
pub use large_hulls::{HullPair, hulls_axis, large_hull_contact};
pub use outline::PlacedOutline;
pub use overlap::{
    SolidLevel, intersects, penetrates, penetrates_union, proxies_intersect, proxies_penetrate,
};
pub use part_pairs::{padded_radius, search_near, search_parts, try_search_near, try_search_parts};
pub use parts::{
    CellRun, Part, PartId, Parts, any_part_near, for_each_part_near, squared_distance_to_edge,
};
pub use polygon::{Polygon, Polyline};
pub use proxy::{Proxy, with_proxies};
pub use turning::{TurningSweep, sweep_turning, turning_search_bounds};
pub use union::Union;
pub use view::{CompositeRef, add_composite_segments, composite_mass, composite_reach};
