//! Every query on two small convex shapes.
//!
//! Each shape is a *core*, which is the hull of at most 16 vertices, and a radius around that. The
//! first shape of a query is `a`, or "own", and the second is `b`, or "other". A query has three
//! stages, and its file gives them in this order:
//!
//! 1. The **entry points** choose the code for the two kinds of shape. Most are inlined, so that on
//!    concrete types the choice folds away. Those named `any_*` are one shared copy for all kinds.
//! 2. The **floating-point filter** computes the result in plain floats, with an error bound. It
//!    gives a sure result, or says that it is unsure: near a touch or a tie, at an extreme scale,
//!    and for a shape that may be invalid.
//! 3. The **exact fallback** runs only if the filter is unsure. It checks that the shapes are
//!    valid, decides yes or no with the exact signs of `math::exact`, and measures in `f64`.
//!
//! | Query | File |
//! |---|---|
//! | `intersects`, `penetrates` | [`overlap`], with its filters in [`overlap_filter`] and [`box_filter`] |
//! | `contains` | [`overlap`] |
//! | `distance`, `closest_points` | [`distance`] |
//! | `contact` | [`contact`](mod@contact) |
//! | `sweep`, `raycast` | [`cast`](mod@cast) |
//! | `sweep_turning` | [`turning`] |
//! | `push_out` | [`push_out`](mod@push_out), which has no filter |
//!
//! | Shared file | Holds |
//! |---|---|
//! | [`results`] | the public [`Contact`] and [`Hit`] |
//! | [`minkowski`] | [`ConvexPair`], the separating axis of any pair in `f64`, and a ray's entry |
//! | [`clip`] | the contact points of any pair in `f64`, given the normal |
//! | [`lanes`] | a core's edges in SIMD lanes, for the filters |
//! | [`faces`] | the separating axis test in those lanes, for contacts and closest points |
//! | [`error_bounds`] | the filters' error bounds, each with its derivation |
//! | `tests` | a search for the worst error of each bounded computation |
//!
//! # Speed
//!
//! The filters are bound by latency and by mispredicted branches, which explains these habits. The
//! compiler may undo any of them after a harmless edit, so time every change.
//!
//! - A choice that depends on the geometry is made with lanes, `&` and `|`, an index into a short
//!   array, or `select_unpredictable`, and not with a branch.
//! - Shapes stay in registers for as long as possible. Passing a reference to a function that is
//!   not inlined would put the shape in memory on *every* path. So such a call gets a copy that is
//!   made on its own path: `&a.spilled()`, or `&{ a }`. An exact fallback takes the user's own
//!   shapes as `&dyn AsShape`, and makes the views again.
//! - Lengths are left squared, and heights are left multiplied by an edge's length, so that a
//!   branch does not wait for a square root or a division.
//! - `cfg_attr(not(debug_assertions), inline(always))` marks a long function, which would bloat a
//!   debug build if it were inlined there too.

mod box_filter;
mod cast;
mod clip;
mod contact;
mod distance;
mod error_bounds;
mod faces;
mod lanes;
mod minkowski;
mod overlap;
mod overlap_filter;
mod push_out;
mod results;
#[cfg(test)]
mod tests;
mod turning;

pub use cast::{FilteredCast, Impact, any_cast, cast, cast_inlined};
pub use clip::{Facing, FacingEdge, clip_points_within, facing_span, is_within};
pub use contact::{contact, contact_inlined, parts_contact};
pub use distance::{
    any_distance, closest_points_exactly, distance_exactly, filter_closest_points, filter_distance,
    offset_from_segment,
};
pub use error_bounds::ENTRY_ERROR_BOUNDS;
pub use minkowski::{
    Axis, ConvexPair, MinkowskiDifference, RELATIVE_ERROR, RayEntry, Separation, outward,
};
pub use overlap::{
    any_are_apart, any_overlap, are_apart, are_discs, contains, contains_by_boxes, contains_disc,
    cuts_disc, filter_intersects, filter_overlap, intersects_exactly, parts_penetrate,
    parts_within, penetrates_exactly, stay_apart,
};
pub use overlap_filter::boxes_intersect;
pub use push_out::{Depenetration, NARROWEST_WEDGE, ShortestPush, push_out};
pub use results::{Contact, Hit};
pub use turning::{TURNING_NEAR, Turn, sweep_turning, sweep_turning_from_afar, turning_hit};
