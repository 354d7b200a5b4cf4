//! The oracle, the generators and the laws, written once for the tests and the soak.

pub mod generators;
pub mod laws;
pub mod oracles;
