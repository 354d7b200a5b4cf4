//! The inputs of the tests: seeded shapes, levels and characters, and short ways to write one by
//! hand.
//!
//! A seed must keep its meaning, since tests name seeds and count how many cases were of some sort.
//! A change to the order of the random draws gives every such test new cases.

pub mod cases;
pub mod literals;
pub mod shape_lists;
pub mod shrinking;

#[cfg_attr(not(feature = "composite"), path = "no_composite.rs")]
pub mod composite;

#[cfg(feature = "composite")]
pub mod composite_cases;
#[cfg(feature = "composite")]
pub mod levels;
#[cfg(feature = "composite")]
pub mod maps;

#[cfg(feature = "space")]
pub mod rig;
#[cfg(feature = "space")]
pub mod spaces;
#[cfg(feature = "space")]
pub mod stage;
