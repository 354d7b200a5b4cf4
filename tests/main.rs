//! The test suite. Its folders mirror those of `src/`, and each is built only with the feature that
//! it tests. A few more cut across the layers.
//!
//! `support/` holds the oracles, the generators and the laws, which the tests and `soak.rs` share.
//! `alike/` is run from `src/work/tests.rs`, where the work of a query can be counted. A law's
//! number is the one that it has in `docs/guarantees.md`.

mod support;

// The core.
mod query;
mod shape;

#[cfg(feature = "composite")]
mod composite;
#[cfg(feature = "composite")]
mod cspace;

#[cfg(feature = "pairs")]
mod pairs;

#[cfg(feature = "space")]
mod character;
#[cfg(feature = "space")]
mod mover;
#[cfg(feature = "space")]
mod space;

// Across the layers.
mod allocation;
mod storage;

#[cfg(feature = "space")]
mod determinism;
#[cfg(feature = "space")]
mod limits;

#[cfg(feature = "composite")]
mod shrinking;
