//! Shapes of many parts: which parts matter, and the exact answers that no one part shows.

mod containment;
mod crossing;
mod distance;
mod fill;
pub mod large;
mod overlap;
mod seam;
mod traverse;
mod turning;
mod union_boundary;

pub use containment::contains;
pub use distance::{closest_points, distance};
pub use large::Hulls;
pub use overlap::{intersects, penetrates, penetrates_union, proxies_intersect, proxies_penetrate};
pub use seam::{is_enclosed, is_in_seam};
pub use traverse::{off_edge, padded_radius, search_near, search_parts};
pub use turning::{Swing, sweep_turning, swept};
