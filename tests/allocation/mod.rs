//! What is promised not to allocate, and how much the rest may. There is a file for each layer.

mod query;

#[cfg(feature = "composite")]
mod composite;

#[cfg(feature = "pairs")]
mod pairs;

#[cfg(feature = "space")]
mod space;
