//! One convex pair in general: exact for a yes or no, and in `f64` for a measure.

mod advance;
pub mod clip;
mod closest;
mod contact;
mod contains;
mod exit;
mod gjk;
pub mod overlap;
mod pair;
mod push_out;
mod turn;

pub use advance::{Impact, cast, cast_in_line};
pub use closest::{closest_points_exactly, crossing, distance_exactly, from_segment};
pub use contact::{contact, contact_in_line, parts_contact};
pub use contains::{contains, contains_by_boxes, contains_disc, cuts_disc};
pub use exit::{Exit, NARROWEST_WEDGE};
pub use pair::{Axis, NOISE, Pair, outward};
pub use push_out::{ShortestPush, push_out};
pub use turn::{NEAR, Turn, sweep_turning, sweep_turning_from_afar, turning_hit};
