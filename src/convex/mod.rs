//! One convex pair in general: exact for a yes or no, and in `f64` for a measure.

mod cast;
mod clip;
mod contact;
mod contact_filter;
mod distance;
mod error_bounds;
mod lanes;
mod minkowski;
mod overlap;
mod overlap_filter;
mod push_out;
mod results;
#[cfg(test)]
mod tests;
mod turning;

pub use cast::{FilteredCast, Impact, any_cast, cast, cast_in_line};
pub use clip::{Facing, Feature, clip_points_within, facing_span, is_within};
pub use contact::{contact, contact_in_line, parts_contact};
pub use distance::{closest_points_exactly, distance_exactly, filter_closest_points, from_segment};
pub use minkowski::{Axis, ConvexPair, RELATIVE_ERROR, outward};
pub use overlap::{
    any_overlap, are_apart, contains, contains_by_boxes, contains_disc, cuts_disc, filter_distance,
    filter_intersects, filter_overlap, intersects_exactly, parts_penetrate, parts_within,
    penetrates_exactly, stay_apart,
};
pub use overlap_filter::are_valid_boxes;
pub use push_out::{Depenetration, NARROWEST_WEDGE, ShortestPush, push_out};
pub use results::{Contact, Hit};
pub use turning::{NEAR, Turn, sweep_turning, sweep_turning_from_afar, turning_hit};
