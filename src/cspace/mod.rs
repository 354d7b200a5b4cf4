//! A shape among many parts: casts, contacts and depenetration without ghost collisions.
//!
//! A level is made of convex parts, such as tiles and edges. Testing a moving shape, the *mover*,
//! against each part alone gives wrong answers: it stops at the internal edge between two flush
//! tiles, or is pushed out of one tile into the next. The right answers are about the union of the
//! parts, which is never stored.
//!
//! So this folder works in *configuration space*, the plane of all translations of the mover
//! (Lozano-Pérez, "Spatial Planning: A Configuration Space Approach", 1983). There the mover is a
//! point, and each pair of parts is a convex *obstacle*: the translations at which the two meet.
//!
//! ```text
//!          the level                        configuration space
//!
//!        +---+                                  * -->
//!        |box| -->                        +--------+---+--------+
//!     +--+---+-+--------+                 |        :   :        |
//!     |   A    :   B    |                 |   A    :   :   B    |    each tile grows by the
//!     +--------+--------+                 |        :   :        |    box, so the two overlap
//!                                         +--------+---+--------+
//! ```
//!
//! The *surface* is the boundary of the union of the obstacles, drawn solid. Every query is about a
//! point and that surface. A cast is a ray, a contact plane is a face of the surface at the point,
//! and the minimum translation leads to the nearest point that is outside every obstacle.
//!
//! An outline's parts are its edges, so a mover that is deep in a fill is inside no obstacle. Where
//! that matters, the fill is tested too.
//!
//! | File | Job |
//! |---|---|
//! | `obstacle.rs` | builds one obstacle, and measures a point or a ray against it |
//! | `gather.rs` | finds the obstacles near a point or along a ray, and caches them |
//! | `tolerances.rs` | every geometric tolerance of this folder, and a cast's slop |
//! | `internal_edges.rs` | tests for whether a fill or a neighbour covers a face |
//! | `cone.rs` | the directions that are blocked at a touch, which give the true contact planes |
//! | `cast.rs` | a straight move to the first hit, for movers and probes |
//! | `separating_axis.rs` | whether an obstacle that a cast touches is in its way |
//! | `depenetrate/` | the search for the minimum translation |
//! | `shallow/` | the proof that spares a shallow overlap that search |
//! | `sweep.rs`, `contact.rs`, `push_out.rs` | those public queries, for shapes of many parts |
//! | `manifold.rs` | the public `manifolds` query |
//!
//! A good order to read them in is `obstacle.rs`, `cone.rs`, `cast.rs` and `depenetrate/mod.rs`.

mod cast;
mod cone;
mod contact;
mod depenetrate;
mod gather;
mod internal_edges;
mod manifold;
mod obstacle;
mod push_out;
mod separating_axis;
mod shallow;
mod sweep;
mod tolerances;

pub use cast::{Cast, CastHit};
pub use cone::ContactPlane;
pub use contact::{contact, contact_within, is_free_at};
pub use depenetrate::DepenetrationSearch;
pub use gather::{CSpace, ObstacleBuffer, ObstacleCache};
pub use internal_edges::{is_in_fill, is_internal, is_outside_towards};
pub use manifold::{Manifold, ManifoldPoint, for_each_manifold};
pub use obstacle::CObstacle;
pub use push_out::{push_out, push_out_of_level};
pub use sweep::{cast, time_of_impact};
pub use tolerances::{MIN_CAST_LENGTH, SLOP_ULPS, Slop};
