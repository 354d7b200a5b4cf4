//! Inputs and textbook formulas, shared by `cargo bench` and the comparison with other libraries.

pub mod inputs;
pub mod textbook;
