//! One convex pair in general: exact for a yes or no, and in `f64` for a measure.

mod advance;
pub mod clip;
mod closest;
mod gjk;
pub mod overlap;
mod pair;
mod turn;

pub use advance::Impact;
pub use closest::{crossing, from_segment};
pub use pair::{Axis, NOISE, Pair, outward};
pub use turn::{Approach, NEAR, Turn};
