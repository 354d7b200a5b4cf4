//! The oracle, the generators and the laws, written once for the tests and the soak.

pub mod cases;
pub mod configuration;
pub mod crowds;
pub mod dynamics;
pub mod excuses;
pub mod int;
pub mod laws;
pub mod levels;
pub mod model;
pub mod oracle;
pub mod paths;
pub mod player;
pub mod rooms;
pub mod seams;
pub mod sight;
pub mod surface;
pub mod unions;
