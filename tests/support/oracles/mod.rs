//! The true answers, by brute force on a shape's public fields: in whole numbers for a yes or no,
//! and in `f64` for a measure.
//!
//! `benches/peers` includes some of these files too. So they import only from `super`, and every
//! `cfg` is in this file.

pub mod exact;
pub mod int;
pub mod model;
pub mod tolerance;
pub mod turning;

#[cfg_attr(not(feature = "composite"), path = "no_composite.rs")]
pub mod composite;

#[cfg(feature = "space")]
pub mod cspace;
#[cfg(feature = "space")]
pub mod paths;
