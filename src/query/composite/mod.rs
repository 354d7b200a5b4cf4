//! Shapes of many parts: which parts matter, and what the whole has that no part shows.
//!
//! The blocked set is every move of `a` at which it penetrates the union of `b`'s parts. Its boundary is
//! the surface. `way_out` finds the nearest point of that, and `surface` its normals at a touch.

mod cast;
mod contact;
mod containment;
mod crossing;
mod distance;
mod features;
mod fill;
mod large;
mod manifold;
mod overlap;
mod push_out;
mod rounding;
mod seam;
mod surface;
mod touching;
mod traverse;
mod turning;
mod way_out;

pub use cast::first_impact;
pub use contact::{proxy_contact, shallow_way_out};
pub use containment::proxy_contains;
pub use distance::{proxy_closest_points, proxy_distance};
pub use large::contact as convex_contact;
pub use manifold::for_each_manifold;
pub use overlap::{proxies_intersect, proxies_penetrate};
pub use push_out::{MAX_PAIRS, push_out};
pub use rounding::{NARROWEST_WEDGE, round_exit};
pub use seam::{is_in_seam, penetrates_union};
pub use surface::{Cone, MOST_NOISES, SAME_ANGLE, Tolerance, Wall, is_open_towards};
pub use traverse::{PartPair, search_near, search_parts};
pub use turning::{first_near, hit_at, swept};
pub use way_out::{Exit, Limits, Shadow, WayOut};
