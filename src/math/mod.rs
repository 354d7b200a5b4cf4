pub mod exact;
mod float;
mod list;
mod rect;

pub use float::{
    compare, greatest_lane, is_greater, lane_sum, lexical, max, min, offset, ordered, pow2,
    round_up, saturate, sorted, sqrt, sqrt_f32, taxicab, to_f32, to_positive_f32, ulp, unit,
    unit_clamp, unordered, widened,
};
pub use list::{Both, heap_sort, insertion_sort, ones};
pub use rect::Rect;
