//! The test suite: a module for each query or law.

mod allocation;
mod character;
mod composite;
mod cspace;
mod determinism;
mod limits;
mod mover;
mod pairs;
mod query;
mod shape;
mod shrinking;
mod space;
mod storage;
mod support;
