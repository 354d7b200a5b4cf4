//! What the tests and the soak share. It holds no test of its own.
//!
//! - `oracles` find the true answer to a query, slowly and without the crate's algorithms.
//! - `generators` make the inputs: shapes, levels and characters.
//! - `laws` run a query on an input, and panic unless it agrees with an oracle or with brute force.

// Some helpers serve only a later layer's tests. The full build lints them all.
#![cfg_attr(not(feature = "space"), allow(dead_code))]

pub mod generators;
pub mod laws;
pub mod oracles;
