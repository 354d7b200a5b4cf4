//! Questions about one pair of shapes. None allocates.
//!
//! The files named after the questions hold the docs and the dispatch. The work is done in three
//! tiers, each of which uses only those below it:
//!
//! | Tier | Knows |
//! |---|---|
//! | `composite` | many parts: traversal, the even-odd fill, crossings |
//! | `fast` | `f32` and closed forms, which give a sure answer or "unsure" |
//! | `convex` | one convex pair in general: exact overlap, separation, closest points, clipping, advancement |

mod cast;
pub mod composite;
mod contact;
mod contains;
pub mod convex;
mod distance;
mod fast;
mod intersects;
mod penetrates;
mod ray;
mod results;

pub use cast::{cast, raycast, sweep};
pub use contact::contact;
pub use contains::contains;
pub use distance::{closest_points, distance};
pub use intersects::intersects;
pub use penetrates::penetrates;
pub use ray::Ray;
pub use results::{Contact, Hit};
