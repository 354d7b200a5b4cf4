//! The arithmetic that the rest of the crate is built on. Nothing here knows about shapes.
//!
//! The crate promises that every yes or no is exact, and that the same input gives the same output
//! on every platform. `exact` keeps the first promise, and `float` helps to keep the second.
//!
//! | File | Holds |
//! |---|---|
//! | `exact/` | exact predicates, such as which side of a line a point is on |
//! | `float` | minima, square roots, roundings and orders that are the same everywhere |
//! | `rect` | [`Rect`], the axis-aligned bounding box |
//! | `list` | sorts and other helpers that compile to less code than the standard ones |
//! | `inlining` | two wrappers that keep a closure's code out of its caller |

pub mod exact;
mod float;
mod inlining;
mod list;
mod rect;

pub use float::{
    compare, greatest_lane, is_greater, lane_sum, lexical, max, min, offset, ordered, pow2,
    round_up, saturate, sorted, sqrt, sqrt_f32, taxicab, to_f32, to_positive_f32, ulp, unit,
    unit_clamp, unordered, widened,
};
pub use inlining::{out_of_line, rarely};
pub use list::{Both, heap_sort, insertion_sort, ones, sort_indices};
pub use rect::Rect;
