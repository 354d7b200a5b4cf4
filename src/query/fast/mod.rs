//! Answers in plain floats and closed forms, given only when rounding cannot have changed them.
//!
//! For an overlap, `Some(true)` means that the shapes penetrate and `Some(false)` that they are
//! apart. `None` is a touch, a near miss, an extreme scale or an invalid shape, and goes to the exact
//! code. Every test is written so that a NaN or an infinity fails it.

mod apart;
mod boundary;
mod bounds;
mod cast;
mod cast_closed;
mod children;
mod closed;
mod closest;
mod contact;
mod contact_boxes;
mod contact_closed;
mod contact_disc;
mod contact_points;
mod crossing;
mod disc;
mod edges;
mod faces;
mod lanes;
mod layout;
mod overlap;
mod separation;
mod verdict;
mod walk;

pub use apart::{are_apart, stay_apart};
pub use boundary::MAX_EDGES;
pub use bounds::AXIS_MARGIN;
pub use cast::{FastCast, cast_pair};
pub use cast_closed::{any_cast, cast};
pub use children::cast_children;
pub use closed::are_valid_boxes;
pub use closest::closest_points;
pub use contact::contact;
pub use contact_boxes::{box_contact, disc_box_contact};
pub use contact_closed::{disc_line_contact, discs_contact, segments_contact};
pub use lanes::parts_overlap;
pub use layout::Layout;
pub use overlap::{any_distance, any_overlap, closed_overlap, distance, intersects, overlap};
pub use walk::walk;

#[cfg(test)]
mod tests;
