//! Many parts as one surface.
//!
//! The blocked set is every shift of a shape at which it penetrates a level, and its boundary is the surface. For one
//! part of each, that set is their Minkowski difference, a `obstacle`. `near` gathers the rings within reach, and from
//! then on the shape is a point:
//!
//! - a `cast` is a ray against rings, and `cone` gives the normals of the surface where it stops;
//! - the `way_out` is the nearest point outside them all, and `exit` rounds it to `f32`;
//! - `hidden` says which faces a fill or a neighbour covers, and `slop` which overlaps are mere rounding.
//!
//! `contact`, `push_out`, `sweep` and `manifold` are the queries on one pair that stand on these.

mod cast;
mod cone;
mod contact;
mod depenetrate;
mod gather;
mod internal_edges;
mod manifold;
mod obstacle;
mod sweep;
mod tolerances;

pub use cast::{Cast, CastHit, LEAST_STEP};
pub use cone::ContactPlane;
pub use contact::{contact, contact_within, is_free_at, push_out, push_out_of_level};
pub use depenetrate::DepenetrationSearch;
pub use gather::{CSpace, ObstacleBuffer, ObstacleCache};
pub use internal_edges::{is_internal, is_outside_towards};
pub use manifold::{Manifold, ManifoldPoint, for_each_manifold};
pub use obstacle::{CObstacle, Separation};
pub use sweep::{cast, time_of_impact};
pub use tolerances::{SLOP_ULPS, Slop};
