//! Shapes of many parts: which parts matter, and what the whole has that no part shows.

mod cast;
mod concave;
mod contact;
mod containment;
mod crossing;
mod distance;
mod fill;
mod large;
mod normal_cone;
mod overlap;
mod traverse;

pub use cast::first_impact;
pub use contact::proxy_contact;
pub use containment::proxy_contains;
pub use distance::{proxy_closest_points, proxy_distance};
pub use overlap::{proxies_intersect, proxies_penetrate};
pub use traverse::{edge_number, off_edge, search_parts};
