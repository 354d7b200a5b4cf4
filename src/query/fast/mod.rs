//! Answers in plain floats and closed forms, given only when rounding cannot have changed them.
//!
//! For an overlap, `Some(true)` means that the shapes penetrate and `Some(false)` that they are
//! apart. `None` is a touch, a near miss, an extreme scale or an invalid shape, and goes to the exact
//! code. Every test is written so that a NaN or an infinity fails it.

mod bounds;
mod cast;
mod cast_closed;
mod children;
mod closed;
mod closest;
mod contact;
mod contact_boxes;
mod disc;
mod edges;
mod faces;
mod hull;
mod lanes;
mod overlap;
mod sized;
mod verdict;
mod walk;

pub use cast::{FastCast, cast_pair};
pub use cast_closed::cast;
pub use children::{any_cast, any_overlap, cast_children};
pub use closest::closest_points;
pub use contact::contact;
pub use contact_boxes::{box_contact, disc_box_contact};
pub use overlap::{distance, intersects, overlap};
pub use walk::walk;

#[cfg(test)]
mod tests;
