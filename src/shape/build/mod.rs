//! Making a shape: hulls, indexed outlines, simpler ones, and curves as lines.

pub mod curves;
pub mod hull;
mod outline;
mod simplify;

pub use hull::SmallHull;
pub use outline::{Outline, Style};
